rule train_s2e:
    input:
        unpack(wiring.s2e_files),
    output:
        directory(paths.s2e()),
    log:
        paths.log("train_s2e"),
    benchmark:
        paths.benchmark("train_s2e")
    conda:
        plan.environment()
    threads: needs.threads_alone
    resources:
        **needs.inference,
    params:
        settings=lambda job: asdict(plan.experiment.s2e.settings),
    script:
        "../workflow_scripts/train_s2e.py"


rule annotate:
    input:
        tokens=paths.tokens(side="src"),
        annotator=lambda job: plan.annotator_files(job.corpus),
    output:
        paths.clusters(),
    log:
        paths.log("{corpus}/annotate.{split}.{back}-{ahead}.{shard}"),
    benchmark:
        paths.benchmark("{corpus}/annotate.{split}.{back}-{ahead}.{shard}")
    conda:
        lambda job: plan.environment(plan.annotation(job.corpus).annotator)
    threads: 1
    resources:
        **needs.annotation,
    params:
        annotating=wiring.annotating,
        reach=wiring.reach,
    script:
        "../workflow_scripts/annotate.py"
