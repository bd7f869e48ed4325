rule resolve:
    """Count how many of the annotator's links a coreference head finds on validation."""
    input:
        weights=of_run(runs.weights),
        subwords=paths.subwords(),
        text=paths.text(split="valid"),
        mentions=lambda job: runs.mentions(plan, run_of(job), "valid"),
        stale=receipts.check("resolve"),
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
        recipe=of_run(runs.recipe),
    script:
        "../workflow_scripts/resolve.py"
