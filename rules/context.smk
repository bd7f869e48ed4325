rule probe_context:
    """Probe a trained run's model folder on a sample of a split."""
    input:
        unpack(of_run(runs.stored_clusters, "split")),
        model=lambda job: paths.model(job.corpus, run_of(job).searched.name),
        documents=paths.documents(),
        stale=receipts.check("probe_context"),
    output:
        paths.probed(),
    log:
        paths.log("{corpus}/{run}/probe_context.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/probe_context.{split}")
    conda:
        environment(plan)
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        options=lambda job: plan.languages(job.corpus) | plan.runs.folder_options(run_of(job)),
    script:
        "../workflow_scripts/probe_context.py"
