rule table:
    input:
        lambda job: TABLES[job.table].needs(plan),
    output:
        **paths.table(),
    log:
        paths.log("{table}"),
    benchmark:
        paths.benchmark("{table}")
    conda:
        plan.environment()
    threads: 1
    resources:
        **needs.small,
    params:
        # A table describes its experiment, and is cheap to make again.
        experiment=lambda job: plan.experiment.model_dump(),
    script:
        "../workflow_scripts/table.py"


rule figure:
    input:
        lambda job: FIGURES[job.figure].needs(plan),
    output:
        **paths.figure(),
    log:
        paths.log("{figure}"),
    benchmark:
        paths.benchmark("{figure}")
    conda:
        plan.environment()
    threads: 1
    resources:
        **needs.small,
    params:
        experiment=lambda job: plan.experiment.model_dump(),
    script:
        "../workflow_scripts/figure.py"


rule page:
    input:
        lambda job: report_files(plan),
    output:
        html=paths.report(),
    log:
        paths.log("report"),
    benchmark:
        paths.benchmark("report")
    conda:
        plan.environment()
    threads: 1
    resources:
        **needs.corpus,
    script:
        "../workflow_scripts/report.py"
