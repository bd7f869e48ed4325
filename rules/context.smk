rule probe_context:
    """Score and translate a sample of sentences without their context, and with another's."""
    input:
        unpack(inputs.searching_files),
    output:
        **paths.probed(),
    log:
        paths.log("{corpus}/{run}/probe_context.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/probe_context.{split}")
    conda:
        inputs.environment
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        recipe=inputs.recipe,
        decoding=inputs.decoding,
    script:
        "../workflow_scripts/probe_context.py"
