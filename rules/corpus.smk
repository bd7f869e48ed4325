rule download:
    output:
        plan.download_path(),
    log:
        plan.download_path("logs/{name}.log"),
    benchmark:
        plan.download_path("logs/{name}.tsv")
    localrule: True  # compute nodes may have no network
    conda:
        plan.environment()
    threads: 1
    resources:
        **needs.small,
    params:
        download=lambda job: asdict(plan.downloads[job.name]),
    script:
        "../workflow_scripts/download.py"


rule read:
    input:
        source=lambda job: plan.source_files(job.corpus, job.split),
        seen=wiring.seen_documents,
    output:
        paths.documents(),
    log:
        paths.log("{corpus}/read.{split}"),
    benchmark:
        paths.benchmark("{corpus}/read.{split}")
    wildcard_constraints:
        split="|".join(READ_SPLITS),
    conda:
        plan.environment()
    threads: 1
    resources:
        **needs.corpus,
    params:
        reading=wiring.reading,
    script:
        "../workflow_scripts/read.py"


rule read_suite:
    input:
        wiring.suite_files,
    output:
        documents=paths.documents(split=suite_split()),
        answers=paths.answers(),
    log:
        paths.log("{corpus}/read_suite.{suite}"),
    benchmark:
        paths.benchmark("{corpus}/read_suite.{suite}")
    conda:
        plan.environment()
    threads: 1
    resources:
        **needs.small,
    params:
        generating=wiring.suite,
    script:
        "../workflow_scripts/read_suite.py"


rule overlap:
    input:
        documents=paths.documents(),
        training=paths.documents(split="train"),
    output:
        paths.overlap(),
    log:
        paths.log("{corpus}/overlap.{split}"),
    benchmark:
        paths.benchmark("{corpus}/overlap.{split}")
    conda:
        plan.environment()
    threads: 1
    resources:
        **needs.small,
    script:
        "../workflow_scripts/overlap.py"


rule tokenize:
    input:
        paths.documents(),
    output:
        paths.tokens(),
    log:
        paths.log("{corpus}/tokenize.{split}.{side}"),
    benchmark:
        paths.benchmark("{corpus}/tokenize.{split}.{side}")
    conda:
        lambda job: plan.environment(plan.tokenizer(job.corpus, job.side))
    threads: 1
    resources:
        **needs.corpus,
    params:
        lang=lambda job: plan.lang(job.corpus, job.side),
        tokenizer=lambda job: plan.tokenizer(job.corpus, job.side),
    script:
        "../workflow_scripts/tokenize_side.py"
