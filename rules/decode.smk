rule decode:
    input:
        unpack(wiring.decoding_files),
    output:
        paths.nbest(),
    log:
        paths.log("{corpus}/{run}/decode.{split}"),
    conda:
        lambda job: plan.environment(wiring.engine(job))
    threads: plan.machine.model_threads(workflow.cores)
    params:
        recipe=wiring.recipe,
        decoding=wiring.decoding,
    script:
        "../workflow_scripts/decode.py"


rule tune_beta:
    input:
        nbest=paths.nbest(split="valid"),
        documents=paths.documents(split="valid"),
    output:
        paths.beta(),
    log:
        paths.log("{corpus}/{run}/tune_beta"),
    conda:
        plan.environment()
    params:
        scoring=wiring.scoring,
    script:
        "../workflow_scripts/tune_beta.py"


rule pick_translations:
    input:
        unpack(wiring.translation_files),
    output:
        paths.translations(split="{split}"),
    log:
        paths.log("{corpus}/{run}/pick_translations.{split}"),
    conda:
        plan.environment()
    script:
        "../workflow_scripts/pick_translations.py"
