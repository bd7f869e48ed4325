rule resolve:
    """Count how many of the annotator's links a coreference head finds on validation."""
    input:
        unpack(
            lambda job: inputs.inference_files(plan.runs.named(job.corpus, job.run), "valid", True)
        ),
    output:
        paths.resolved(),
    log:
        paths.log("{corpus}/{run}/resolve"),
    benchmark:
        paths.benchmark("{corpus}/{run}/resolve")
    conda:
        environment(plan)
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        recipe=inputs.recipe,
    script:
        "../workflow_scripts/resolve.py"
