WITH_MODEL = "|".join(map(re.escape, plan.files.metrics_with_model))


rule prepare_metric:
    """Fetch or learn what a metric needs, once for each corpus."""
    input:
        inputs.metric_documents,
        model=inputs.metric_model,
    output:
        directory(paths.prepared_metric()),
    log:
        paths.log("{corpus}/prepare_metric.{metric}"),
    benchmark:
        paths.benchmark("{corpus}/prepare_metric.{metric}")
    # A metric that cannot be had should be known before any training.
    priority: 2
    conda:
        lambda job: environment(plan, METRICS[job.metric].environment)
    threads: 1
    resources:
        **needs.preparation,
    params:
        measuring=inputs.measuring,
        seed=lambda job: plan.settings(job.corpus).seed,
        attempt=inputs.attempt,
    script:
        "../workflow_scripts/prepare_metric.py"


rule score:
    """Count a metric's statistics for each sentence of a run's translations."""
    input:
        translations=paths.translations(split="{split}"),
        documents=paths.documents(),
        prepared=inputs.prepared_metric,
        words=inputs.word_list,
        model=inputs.metric_model,
    output:
        paths.counts(split="{split}"),
    log:
        paths.log("{corpus}/{run}/score.{split}.{metric}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/score.{split}.{metric}")
    wildcard_constraints:
        metric=f"(?!({WITH_MODEL})[.])[^/]+",
    conda:
        lambda job: environment(plan, METRICS[job.metric].environment)
    threads: 1
    resources:
        **needs.small,
    params:
        measuring=inputs.measuring,
    script:
        "../workflow_scripts/score.py"


# The same, with the resources of a job that runs a model.
use rule score as score_with_model with:
    wildcard_constraints:
        metric=WITH_MODEL,
    threads: needs.threads
    resources:
        **needs.inference,


rule contrast:
    """Score a contrastive suite's candidates with a trained model."""
    input:
        unpack(inputs.contrast_files),
    output:
        counts=paths.suite_counts(),
        terms=paths.suite_terms(),
    log:
        paths.log("{corpus}/{run}/contrast.{suite}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/contrast.{suite}")
    conda:
        environment(plan)
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        recipe=inputs.recipe,
        decoding=inputs.contrasting,
    script:
        "../workflow_scripts/contrast.py"
