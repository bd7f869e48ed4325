@cache
def needed_tools():
    return tools(plan, target_files(plan, EVERYTHING))


def describe(files):
    methods = {method.name for method in workflow.deployment_settings.deployment_method}
    return preflight(plan, files, uses_conda="CONDA" in methods)


def drop_default_rate_limit():
    """Under a limit, each job that ends makes Snakemake 9 plan once more every second for as long
    as others wait, until planning fills a core. We never come near its default of 100 jobs a second.
    """
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None
