rule find_pronouns:
    """Find where each pronoun of a split's English side is resolved."""
    input:
        tokens=of_corpus(pronouns.english_tokens, "split"),
        annotator=lambda job: plan.files.annotator_files(job.corpus),
        stale=receipts.check("find_pronouns"),
    output:
        paths.pronouns(),
    log:
        paths.log("{corpus}/find_pronouns.{split}"),
    benchmark:
        paths.benchmark("{corpus}/find_pronouns.{split}")
    conda:
        lambda job: environment(plan, plan.files.annotation(job.corpus).annotator)
    threads: 1
    resources:
        **needs.annotation,
    params:
        annotator=lambda job: plan.files.annotation(job.corpus).annotator,
        path=lambda job: plan.files.annotation(job.corpus).path,
        revision=of_corpus(corpora.annotator_revision),
        version=2,  # of the file, so that an older one is made again
    script:
        "../workflow_scripts/find_pronouns.py"


rule cataphora_suite:
    """Cut out the held-out sentences with a pronoun that the next sentence resolves."""
    input:
        unpack(of_corpus(pronouns.suite_files)),
        stale=receipts.check("cataphora_suite"),
    output:
        documents=paths.documents(split="cataphora"),
        subsets=paths.subsets(),
        export=f"{paths.root}/suites/{{corpus}}/cataphora.jsonl",
    log:
        paths.log("{corpus}/cataphora_suite"),
    benchmark:
        paths.benchmark("{corpus}/cataphora_suite")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    params:
        suite=of_corpus(pronouns.suite_settings),
    script:
        "../workflow_scripts/cataphora_suite.py"
