def run_of(job):
    return Run.parse(job.corpus, job.run)


def of_run(function, *wildcards):
    """Make an input function of one that takes the plan, a run, and these further wildcards."""
    return lambda job: function(plan, run_of(job), *(job[name] for name in wildcards))


def of_corpus(function, *wildcards):
    """Make an input function of one that takes the plan, a corpus, and these further wildcards."""
    return lambda job: function(plan, job.corpus, *(job[name] for name in wildcards))


def run_environment(job):
    return environment(plan, plan.runs.row(run_of(job)).environment)


@cache
def needed_tools():
    return tools(plan, target_files(plan, EVERYTHING))
