rule probe_context:
    input:
        unpack(wiring.searching_files),
    output:
        **paths.probed(),
    log:
        paths.log("{corpus}/{run}/probe_context.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/probe_context.{split}")
    conda:
        lambda job: plan.environment(wiring.engine(job))
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        recipe=wiring.recipe,
        decoding=wiring.decoding,
    script:
        "../workflow_scripts/probe_context.py"
