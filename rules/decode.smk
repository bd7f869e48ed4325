rule decode:
    input:
        unpack(wiring.decoding_files),
    output:
        paths.nbest(),
    log:
        paths.log("{corpus}/{run}/decode.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/decode.{split}")
    conda:
        lambda job: plan.environment(wiring.engine(job))
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        recipe=wiring.recipe,
        decoding=wiring.decoding,
    script:
        "../workflow_scripts/decode.py"


rule tune_beta:
    input:
        unpack(wiring.beta_files),
    output:
        paths.beta(),
    log:
        paths.log("{corpus}/{run}/tune_beta"),
    benchmark:
        paths.benchmark("{corpus}/{run}/tune_beta")
    conda:
        plan.environment()
    threads: 1
    resources:
        **needs.small,
    params:
        scoring=wiring.scoring,
        recipe=wiring.recipe,
    script:
        "../workflow_scripts/tune_beta.py"


rule pick_translations:
    input:
        unpack(wiring.translation_files),
    output:
        paths.translations(split="{split}"),
    log:
        paths.log("{corpus}/{run}/pick_translations.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/pick_translations.{split}")
    conda:
        plan.environment()
    threads: 1
    resources:
        **needs.small,
    script:
        "../workflow_scripts/pick_translations.py"
