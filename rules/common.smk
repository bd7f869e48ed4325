@cache
def needed_tools():
    return tools(plan, target_files(plan, EVERYTHING))


def describe(files, stale=()):
    return preflight(plan, files, internals.uses_conda(workflow), stale)


def tell_of_earlier_models():
    for news in earlier_models.settle():
        logger.warning(news)


def conda_environments():
    files = (environment(plan, tool.environment) for tool in needed_tools().values())
    files = files if internals.uses_conda(workflow) else ()
    return {file: internals.built_environment(workflow, file) for file in files}


def check_experiment(log):
    found = [*find_faults(plan, conda_environments())]
    print(report := f"{describe(target_files(plan, EVERYTHING))}\n{describe_faults(found)}")
    Path(log).write_text(f"{report}\n", "utf-8")
    if any(isinstance(each, AnaphorError) for each in found):
        raise WorkflowError(f"`check` found faults: see {log}")
