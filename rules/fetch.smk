# A login node has no GPU, and conda would refuse to install CUDA builds there.
if plan.machine.uses_gpu:
    os.environ.setdefault("CONDA_OVERRIDE_CUDA", "12.9")


rule check:
    """Say what is missing, what would make a job fail, and what training will cost."""
    log:
        paths.log("check"),
    localrule: True
    run:
        if not check_experiment(plan, uses_conda, log[0]):
            raise WorkflowError(f"`check` found faults: see {log[0]}")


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
    input:
        stale=receipts.check("fetch_tool"),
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
        uses_conda=lambda job: uses_conda,
    script:
        "../workflow_scripts/fetch_tool.py"
