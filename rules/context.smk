rule probe_context:
    """Probe a trained run's model folder on a sample of a split."""
    input:
        unpack(inputs.probe_files),
    output:
        paths.probed(),
    log:
        paths.log("{corpus}/{run}/probe_context.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/probe_context.{split}")
    conda:
        environment(plan)
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        options=inputs.probing,
    script:
        "../workflow_scripts/probe_context.py"
