rule prepare_metric:
    input:
        paths.documents(split="train"),
    output:
        directory(paths.prepared_metric()),
    log:
        paths.log("{corpus}/prepare_metric.{metric}"),
    # A metric that cannot be had should be known before any training.
    priority: 2
    conda:
        lambda job: plan.environment(job.metric)
    params:
        measuring=wiring.measuring,
        seed=lambda job: plan.settings(job.corpus).seed,
        attempt=wiring.attempt,
    script:
        "../workflow_scripts/prepare_metric.py"


rule score:
    input:
        translations=paths.translations(split="{split}"),
        documents=paths.documents(),
        prepared=wiring.prepared_metric,
    output:
        paths.counts(split="{split}"),
    log:
        paths.log("{corpus}/{run}/score.{split}.{metric}"),
    conda:
        lambda job: plan.environment(job.metric)
    params:
        measuring=wiring.measuring,
    script:
        "../workflow_scripts/score.py"


rule contrast:
    input:
        unpack(wiring.contrast_files),
    output:
        paths.suite_counts(),
    log:
        paths.log("{corpus}/{run}/contrast.{suite}"),
    conda:
        plan.environment()
    threads: plan.machine.model_threads(workflow.cores)
    params:
        recipe=wiring.recipe,
        decoding=wiring.contrasting,
    script:
        "../workflow_scripts/contrast.py"
