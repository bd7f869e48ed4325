rule import_checkpoint:
    input:
        unpack(wiring.fairseq_files),
        subwords=paths.subwords(),
    output:
        paths.imported(),
    log:
        paths.log("{corpus}/import_checkpoint"),
    benchmark:
        paths.benchmark("{corpus}/import_checkpoint")
    wildcard_constraints:
        corpus=wiring.corpora_with("fairseq_start"),
    conda:
        plan.environment()
    threads: 1
    resources:
        **needs.corpus,
    params:
        model=lambda job: asdict(plan.settings(job.corpus).model),
    script:
        "../workflow_scripts/import_checkpoint.py"
