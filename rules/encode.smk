rule learn_subwords:
    """Learn a corpus's subwords and casing from its training set."""
    input:
        src=paths.tokens(split="train", side="src"),
        tgt=paths.tokens(split="train", side="tgt"),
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
        inputs.backbone_files,
    output:
        subwords=paths.subwords(),
        weights=paths.imported(),
    log:
        paths.log("{corpus}/convert_backbone"),
    benchmark:
        paths.benchmark("{corpus}/convert_backbone")
    wildcard_constraints:
        corpus=inputs.corpora_with("backbone"),
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    params:
        backbone=inputs.backbone,
    script:
        "../workflow_scripts/convert_backbone.py"


rule encode:
    """Turn the words of a split into arrays of subwords."""
    input:
        src=paths.tokens(side="src"),
        tgt=paths.tokens(side="tgt"),
        subwords=paths.subwords(),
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
        shards=inputs.shards,
        subwords=paths.subwords(),
    output:
        directory(paths.mentions(kind="{kind}")),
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
        reach=inputs.reach,
        limits=inputs.mention_limits,
        wordnet=inputs.wordnet,
    script:
        "../workflow_scripts/locate_mentions.py"


rule mark_cases:
    """Mark the subwords of the training set's cases."""
    input:
        documents=paths.documents(split="train"),
        tokens=paths.tokens(split="train", side="tgt"),
        subwords=paths.subwords(),
        word_list=inputs.word_list,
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
        finder=inputs.finder,
    script:
        "../workflow_scripts/mark_cases.py"
