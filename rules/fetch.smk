# A login node has no GPU, and conda would refuse to install CUDA builds there.
if plan.machine.uses_gpu:
    os.environ.setdefault("CONDA_OVERRIDE_CUDA", "12.9")


onstart:
    internals.drop_default_rate_limit(workflow)
    outputs = internals.files_to_be_made(workflow)
    if any(path.endswith("weights.safetensors") for path in outputs):
        logger.warning(describe(outputs, stale=outputs))
    if count := earlier_models.keep(outputs):
        logger.warning(
            f"To make again: {count} finished model(s). "
            f"Any that comes out differently is kept in {earlier_models.folder}."
        )
    for path in map(Path, outputs):
        if path.parent.name in ("tables", "figures"):
            mark_superseded(path)


onsuccess:
    tell_of_earlier_models()


onerror:
    tell_of_earlier_models()


rule check:
    """Say what is missing, what would make a job fail, and what training will cost."""
    log:
        paths.log("check"),
    localrule: True
    run:
        check_experiment(log[0])


rule fetch:
    """Get all that needs a network, so that compute nodes can do without."""
    input:
        data=lambda job: [
            plan.files.download_path(file.name)
            for file in plan.files.needed_downloads(plan.corpora)
        ],
        tools=lambda job: [fetched(plan, tool) for tool in needed_tools()],


rule fetch_tool:
    """Load a tool once in its own environment, which puts its model in the caches."""
    output:
        fetched(plan),
    log:
        paths.log("fetch.{tool}"),
    benchmark:
        paths.benchmark("fetch.{tool}")
    localrule: True
    conda:
        lambda job: environment(plan, needed_tools()[job.tool].environment)
    threads: 1
    resources:
        **needs.small,
    params:
        tool=lambda job: asdict(needed_tools()[job.tool]),
    script:
        "../workflow_scripts/fetch_tool.py"
