rule download:
    """Get a published file from the mirror or its address, and check its checksum."""
    input:
        stale=receipts.check("download"),
    output:
        # Not deleted first: another experiment may have fetched it meanwhile, and be reading it.
        update(plan.files.download_path()),
    log:
        plan.files.download_path("logs/{name}.log"),
    benchmark:
        plan.files.download_path("logs/{name}.tsv")
    localrule: True  # compute nodes may have no network
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.small,
    params:
        download=lambda job: asdict(plan.files.downloads[job.name]),
    script:
        "../workflow_scripts/download.py"


rule read:
    """Read a split, whatever its format, as documents; or generate a synthetic one."""
    input:
        source=lambda job: plan.files.source_files(job.corpus, job.split),
        beside=lambda job: plan.files.files_beside(job.corpus, job.split),
        # An external test set loses the documents that a model has seen.
        seen=branch(
            lambda job: job.split == "external",
            [paths.documents(split="train"), paths.documents(split="valid")],
        ),
        stale=receipts.check("read"),
    output:
        paths.documents(),
    log:
        paths.log("{corpus}/read.{split}"),
    benchmark:
        paths.benchmark("{corpus}/read.{split}")
    wildcard_constraints:
        split="|".join(READ_SPLITS),
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    params:
        reading=of_corpus(corpora.reading, "split"),
    script:
        "../workflow_scripts/read.py"


rule read_suite:
    """Read or make a contrastive suite, as a split of candidates and a file of answers."""
    input:
        files=of_corpus(corpora.suite_files, "suite"),
        stale=receipts.check("read_suite"),
    output:
        documents=paths.documents(split=suite_split()),
        answers=paths.answers(),
    log:
        paths.log("{corpus}/read_suite.{suite}"),
    benchmark:
        paths.benchmark("{corpus}/read_suite.{suite}")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.small,
    params:
        generating=of_corpus(corpora.suite_settings, "suite"),
    script:
        "../workflow_scripts/read_suite.py"


rule overlap:
    """Count a split's sentences that also occur in training."""
    input:
        documents=paths.documents(),
        training=paths.documents(split="train"),
        stale=receipts.check("overlap"),
    output:
        paths.overlap(),
    log:
        paths.log("{corpus}/overlap.{split}"),
    benchmark:
        paths.benchmark("{corpus}/overlap.{split}")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.small,
    script:
        "../workflow_scripts/overlap.py"


rule tokenize:
    """Split one side of a split into words that keep their character offsets."""
    input:
        paths.documents(),
        stale=receipts.check("tokenize"),
    output:
        paths.tokens(),
    log:
        paths.log("{corpus}/tokenize.{split}.{side}"),
    benchmark:
        paths.benchmark("{corpus}/tokenize.{split}.{side}")
    conda:
        lambda job: environment(plan, plan.tokenizer(job.corpus, job.side))
    threads: 1
    resources:
        **needs.corpus,
    params:
        lang=lambda job: plan.lang(job.corpus, job.side),
        tokenizer=lambda job: plan.tokenizer(job.corpus, job.side),
    script:
        "../workflow_scripts/tokenize_side.py"
