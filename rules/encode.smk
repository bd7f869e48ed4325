rule learn_subwords:
    """Learn a corpus's subwords and casing from its training set."""
    input:
        src=paths.tokens(split="train", side="src"),
        tgt=paths.tokens(split="train", side="tgt"),
        stale=receipts.check("learn_subwords"),
    output:
        paths.subwords(),
    log:
        paths.log("{corpus}/learn_subwords"),
    benchmark:
        paths.benchmark("{corpus}/learn_subwords")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    params:
        settings=lambda job: asdict(plan.settings(job.corpus).subwords),
    script:
        "../workflow_scripts/learn_subwords.py"


# A backbone brings its own subwords, and the weights to start from.
ruleorder: convert_backbone > learn_subwords


rule convert_backbone:
    """Convert a pretrained model into our subwords and weights."""
    input:
        folder=lambda job: plan.files.members(plan.files.backbone(job.corpus)),
        stale=receipts.check("convert_backbone"),
    output:
        subwords=paths.subwords(),
        weights=paths.imported(),
    log:
        paths.log("{corpus}/convert_backbone"),
    benchmark:
        paths.benchmark("{corpus}/convert_backbone")
    wildcard_constraints:
        corpus=corpora.with_setting(plan, "backbone"),
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    params:
        backbone=lambda job: {"name": plan.files.backbone(job.corpus), **plan.languages(job.corpus)},
    script:
        "../workflow_scripts/convert_backbone.py"


rule encode:
    """Turn the words of a split into arrays of subwords."""
    input:
        src=paths.tokens(side="src"),
        tgt=paths.tokens(side="tgt"),
        subwords=paths.subwords(),
        stale=receipts.check("encode"),
    output:
        directory(paths.text()),
    log:
        paths.log("{corpus}/encode.{split}"),
    benchmark:
        paths.benchmark("{corpus}/encode.{split}")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    params:
        read_from=lambda job: {"files": plan.files.source_files(job.corpus, job.split)},
    script:
        "../workflow_scripts/encode.py"


rule locate_mentions:
    """Turn a split's clusters from spans of words into spans of subwords."""
    input:
        tokens=paths.tokens(side="src"),
        shards=lambda job: plan.cluster_shards(
            job.corpus, job.split, WindowSettings(**corpora.reach(job.back, job.ahead))
        ),
        subwords=paths.subwords(),
        stale=receipts.check("locate_mentions"),
    output:
        directory(paths.in_windows("{kind}")),
    log:
        paths.log("{corpus}/locate_{kind}.{split}.{back}-{ahead}"),
    benchmark:
        paths.benchmark("{corpus}/locate_{kind}.{split}.{back}-{ahead}")
    wildcard_constraints:
        kind="mentions|cohesion",
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    params:
        reach=lambda job: corpora.reach(job.back, job.ahead),
        limits=of_corpus(corpora.mention_limits),
        # Cohesion chains are found again once WordNet has been installed.
        wordnet=lambda job: job.kind == "cohesion" and has_wordnet(),
    script:
        "../workflow_scripts/locate_mentions.py"


rule mark_cases:
    """Mark the subwords of the training set's cases."""
    input:
        documents=paths.documents(split="train"),
        tokens=paths.tokens(split="train", side="tgt"),
        subwords=paths.subwords(),
        word_list=of_corpus(corpora.word_list),
        stale=receipts.check("mark_cases"),
    output:
        directory(paths.cases()),
    log:
        paths.log("{corpus}/mark_cases"),
    benchmark:
        paths.benchmark("{corpus}/mark_cases")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    params:
        finder=of_corpus(corpora.case_finder),
    script:
        "../workflow_scripts/mark_cases.py"
