rule download:
    output:
        plan.download_path(),
    log:
        plan.download_path("logs/{name}.log"),
    conda:
        plan.environment()
    params:
        download=lambda job: asdict(plan.downloads[job.name]),
    script:
        "../workflow_scripts/download.py"


rule read:
    input:
        lambda job: plan.source_files(job.corpus, job.split),
    output:
        paths.documents(),
    log:
        paths.log("{corpus}/read.{split}"),
    wildcard_constraints:
        split="|".join(SPLITS),
    conda:
        plan.environment()
    params:
        reading=wiring.reading,
    script:
        "../workflow_scripts/read.py"


rule generate_suite:
    output:
        documents=paths.documents(split=SUITE),
        answers=paths.answers(),
    log:
        paths.log("{corpus}/generate_suite"),
    conda:
        plan.environment()
    params:
        suite=wiring.suite,
    script:
        "../workflow_scripts/generate_suite.py"


rule tokenize:
    input:
        paths.documents(),
    output:
        paths.tokens(),
    log:
        paths.log("{corpus}/tokenize.{split}.{side}"),
    conda:
        lambda job: plan.environment(plan.tokenizer(job.corpus, job.side))
    params:
        lang=lambda job: plan.lang(job.corpus, job.side),
        tokenizer=lambda job: plan.tokenizer(job.corpus, job.side),
    script:
        "../workflow_scripts/tokenize_side.py"
