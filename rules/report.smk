rule table:
    input:
        lambda job: TABLES[job.table].needs(plan),
    output:
        **paths.table(),
    log:
        paths.log("{table}"),
    conda:
        plan.environment()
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
    conda:
        plan.environment()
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
    conda:
        plan.environment()
    script:
        "../workflow_scripts/report.py"
