rule score:
    input:
        translations=paths.translations(),
        documents=paths.documents(split="test"),
    output:
        paths.counts(),
    log:
        paths.log("{corpus}/{run}/score.{metric}"),
    wildcard_constraints:
        metric="|".join(wiring.metrics(contrastive=False)),
    conda:
        lambda job: plan.environment(job.metric)
    params:
        scoring=wiring.scoring,
    script:
        "../workflow_scripts/score.py"


rule contrast:
    input:
        unpack(wiring.contrast_files),
    output:
        paths.counts(),
    log:
        paths.log("{corpus}/{run}/contrast.{metric}"),
    wildcard_constraints:
        metric="|".join(wiring.metrics(contrastive=True)),
    conda:
        plan.environment()
    threads: plan.machine.model_threads(workflow.cores)
    params:
        recipe=wiring.recipe,
        length_penalty=lambda job: plan.settings(job.corpus).decoding.length_penalty,
    script:
        "../workflow_scripts/contrast.py"
