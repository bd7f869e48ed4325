rule train:
    """Train one run, from its checkpoint if it has one."""
    input:
        unpack(inputs.training_files),
        # A test sentence that is too long is refused when it is encoded.
        awaited=ancient(paths.text(split="test")),
    output:
        paths.weights(),
    log:
        paths.log("{corpus}/{run}/train"),
    benchmark:
        paths.benchmark("{corpus}/{run}/train")
    # The longest jobs go first, and the short ones fill the gaps.
    priority: 1
    conda:
        inputs.environment
    threads: needs.training_threads
    resources:
        **needs.training,
    params:
        recipe=inputs.recipe,
    script:
        "../workflow_scripts/train.py"


rule package:
    """Gather all that translating needs in a model folder."""
    input:
        unpack(inputs.package_files),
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
        card=inputs.card,
    script:
        "../workflow_scripts/package.py"
