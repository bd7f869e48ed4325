@cache
def needed_tools():
    return tools(plan, target_files(plan, EVERYTHING))


def describe(files):
    methods = {method.name for method in workflow.deployment_settings.deployment_method}
    return preflight(plan, files, uses_conda="CONDA" in methods)
