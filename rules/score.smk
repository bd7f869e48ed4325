WITH_MODEL = "|".join(map(re.escape, plan.files.metrics_with_model))
attempt_of = cache(next_attempt)  # as it was before this run


rule prepare_metric:
    """Fetch or learn what a metric needs, once for each corpus."""
    input:
        documents=of_corpus(metrics.learned_from),
        model=lambda job: metrics.local_model(plan, job.metric),
        stale=receipts.check("prepare_metric"),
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
        measuring=of_corpus(metrics.measuring, "metric"),
        seed=lambda job: plan.settings(job.corpus).seed,
        # It grows while the metric cannot be prepared, so that each run tries anew.
        attempt=lambda job: attempt_of(paths.prepared_metric(job.corpus, job.metric)),
    script:
        "../workflow_scripts/prepare_metric.py"


rule score:
    """Count a metric's statistics for each sentence of a run's translations."""
    input:
        translations=paths.translations(split="{split}"),
        documents=paths.documents(),
        prepared=branch(lambda job: METRICS[job.metric].prepare, paths.prepared_metric()),
        words=of_corpus(corpora.word_list),
        model=lambda job: metrics.local_model(plan, job.metric),
        stale=receipts.check("score"),
    output:
        paths.counts(),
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
        measuring=of_corpus(metrics.measuring, "metric"),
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
        unpack(of_run(runs.suite_data, "suite")),
        beta=of_run(runs.beta),
        answers=paths.answers(),
        stale=receipts.check("contrast"),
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
        recipe=of_run(runs.recipe),
        decoding=of_run(runs.suite_settings),
    script:
        "../workflow_scripts/contrast.py"
