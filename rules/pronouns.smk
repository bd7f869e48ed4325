rule find_pronouns:
    """Find where each pronoun of a split's English side is resolved."""
    input:
        tokens=lambda job: pronoun_inputs.english_tokens(plan, job.corpus, job.split),
        annotator=lambda job: plan.files.annotator_files(job.corpus),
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
        revision=inputs.annotator_revision,
    script:
        "../workflow_scripts/find_pronouns.py"


rule cataphora_suite:
    """Cut out the held-out sentences with a pronoun that the next sentence resolves."""
    input:
        unpack(lambda job: pronoun_inputs.suite_files(plan, job.corpus)),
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
        suite=lambda job: pronoun_inputs.suite_settings(plan, job.corpus),
    script:
        "../workflow_scripts/cataphora_suite.py"
