rule train:
    """Train one run, from its checkpoint if it has one."""
    input:
        unpack(of_run(runs.training_data)),
        subwords=paths.subwords(),
        start=of_run(runs.start),
        # A test sentence that is too long is refused when it is encoded.
        awaited=ancient(paths.text(split="test")),
        stale=receipts.check("train"),
    output:
        paths.weights(),
    log:
        paths.log("{corpus}/{run}/train"),
    benchmark:
        paths.benchmark("{corpus}/{run}/train")
    # The longest jobs go first, and the short ones fill the gaps.
    priority: 1
    conda:
        run_environment
    threads: needs.training_threads
    resources:
        **needs.training,
    params:
        recipe=of_run(runs.recipe),
    script:
        "../workflow_scripts/train.py"


rule package:
    """Gather all that translating needs in a model folder."""
    input:
        unpack(of_run(runs.packaged_files)),
        subwords=paths.subwords(),
        stale=receipts.check("package"),
    output:
        directory(paths.model()),
    log:
        paths.log("{corpus}/{run}/package"),
    benchmark:
        paths.benchmark("{corpus}/{run}/package")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.small,
    params:
        card=of_run(runs.model_card),
    script:
        "../workflow_scripts/package.py"
