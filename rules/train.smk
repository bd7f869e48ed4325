rule train:
    input:
        unpack(wiring.training_files),
    output:
        paths.weights(),
    log:
        paths.log("{corpus}/{run}/train"),
    benchmark:
        paths.benchmark("{corpus}/{run}/train")
    # The longest jobs go first, and the short ones fill the gaps.
    priority: 1
    conda:
        lambda job: plan.environment(wiring.engine(job))
    threads: needs.training_threads
    resources:
        **needs.training,
    params:
        recipe=wiring.recipe,
    script:
        "../workflow_scripts/train.py"


rule package:
    input:
        unpack(wiring.package_files),
    output:
        directory(paths.model()),
    log:
        paths.log("{corpus}/{run}/package"),
    benchmark:
        paths.benchmark("{corpus}/{run}/package")
    conda:
        plan.environment()
    threads: 1
    resources:
        **needs.small,
    params:
        card=wiring.card,
    script:
        "../workflow_scripts/package.py"
