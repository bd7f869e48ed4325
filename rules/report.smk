rule table:
    """Write a table as CSV, Markdown and LaTeX."""
    input:
        lambda job: target_needs(plan, job.table),
        stale=receipts.check("table"),
    output:
        **paths.table(),
    log:
        paths.log("{table}"),
    benchmark:
        paths.benchmark("{table}")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.small,
    params:
        # A table describes its experiment, and is cheap to make again.
        experiment=lambda job: plan.experiment.model_dump(),
    script:
        "../workflow_scripts/build_target.py"


rule figure:
    """Draw a figure as PDF and PNG, with its data as CSV."""
    input:
        lambda job: target_needs(plan, job.figure),
        stale=receipts.check("figure"),
    output:
        **paths.figure(),
    log:
        paths.log("{figure}"),
    benchmark:
        paths.benchmark("{figure}")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.small,
    params:
        experiment=lambda job: plan.experiment.model_dump(),
    script:
        "../workflow_scripts/build_target.py"


rule page:
    """Gather the tables and figures in one page."""
    input:
        lambda job: page_needs(plan, job.page, workflow.dag_settings.targets),
        stale=receipts.check("page"),
    output:
        **paths.page(),
    log:
        paths.log("{page}"),
    benchmark:
        paths.benchmark("{page}")
    wildcard_constraints:
        page="[a-z-]+",
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    script:
        "../workflow_scripts/build_target.py"
