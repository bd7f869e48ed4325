rule import_checkpoint:
    """Convert a user's fairseq checkpoint into weights to start from."""
    input:
        unpack(inputs.fairseq_files),
        subwords=paths.subwords(),
    output:
        paths.imported(),
    log:
        paths.log("{corpus}/import_checkpoint"),
    benchmark:
        paths.benchmark("{corpus}/import_checkpoint")
    wildcard_constraints:
        corpus=inputs.corpora_with("fairseq_start"),
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    params:
        model=lambda job: asdict(plan.settings(job.corpus).model),
    script:
        "../workflow_scripts/import_checkpoint.py"
