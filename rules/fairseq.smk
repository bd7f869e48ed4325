rule import_checkpoint:
    """Convert a user's fairseq checkpoint into weights to start from."""
    input:
        unpack(of_corpus(corpora.fairseq_files)),
        subwords=paths.subwords(),
        stale=receipts.check("import_checkpoint"),
    output:
        paths.imported(),
    log:
        paths.log("{corpus}/import_checkpoint"),
    benchmark:
        paths.benchmark("{corpus}/import_checkpoint")
    wildcard_constraints:
        corpus=corpora.with_setting(plan, "fairseq_start"),
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    params:
        model=lambda job: asdict(plan.settings(job.corpus).model),
    script:
        "../workflow_scripts/import_checkpoint.py"
