rule resolve:
    input:
        unpack(lambda job: wiring.inference_files(plan.run(job.corpus, job.run), "valid", True)),
    output:
        paths.resolved(),
    log:
        paths.log("{corpus}/{run}/resolve"),
    benchmark:
        paths.benchmark("{corpus}/{run}/resolve")
    conda:
        plan.environment()
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        recipe=wiring.recipe,
    script:
        "../workflow_scripts/resolve.py"
