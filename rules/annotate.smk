rule train_s2e:
    """Train the s2e coreference annotator on CoNLL files."""
    input:
        unpack(lambda job: corpora.s2e_files(plan)),
        stale=receipts.check("train_s2e"),
    output:
        directory(paths.s2e()),
    log:
        paths.log("train_s2e"),
    benchmark:
        paths.benchmark("train_s2e")
    conda:
        environment(plan)
    threads: needs.threads_alone
    resources:
        **needs.inference,
    params:
        settings=lambda job: asdict(plan.experiment.s2e.settings),
    script:
        "../workflow_scripts/train_s2e.py"


rule annotate:
    """Find the coreference clusters of every window in one shard of a split's source."""
    input:
        tokens=paths.tokens(side="src"),
        annotator=lambda job: plan.files.annotator_files(job.corpus),
        stale=receipts.check("annotate"),
    output:
        paths.in_windows("clusters.{shard}.jsonl"),
    log:
        paths.log("{corpus}/annotate.{split}.{back}-{ahead}.{shard}"),
    benchmark:
        paths.benchmark("{corpus}/annotate.{split}.{back}-{ahead}.{shard}")
    conda:
        lambda job: environment(plan, plan.files.annotation(job.corpus).annotator)
    threads: 1
    resources:
        **needs.annotation,
    params:
        annotating=of_corpus(corpora.annotating, "split"),
        reach=lambda job: corpora.reach(job.back, job.ahead),
    script:
        "../workflow_scripts/annotate.py"
