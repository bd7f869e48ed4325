# A row that is a user's engine reads documents, and needs no subwords and no training.
ruleorder: translate_with_engine > pick_translations
ruleorder: contrast_with_engine > contrast


rule translate_with_engine:
    """Translate a split with a user's engine."""
    input:
        documents=paths.documents(),
        module=inputs.engine_module,
    output:
        paths.translations(split="{split}"),
    log:
        paths.log("{corpus}/{run}/translate_with_engine.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/translate_with_engine.{split}")
    wildcard_constraints:
        run=inputs.engine_rows(),
    conda:
        inputs.environment
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        languages=lambda job: inputs.languages(job.corpus),
    script:
        "../workflow_scripts/run_engine.py"


rule contrast_with_engine:
    """Score a contrastive suite with a user's engine."""
    input:
        documents=paths.documents(split=suite_split()),
        answers=paths.answers(),
        module=inputs.engine_module,
    output:
        paths.suite_counts(),
    log:
        paths.log("{corpus}/{run}/contrast_with_engine.{suite}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/contrast_with_engine.{suite}")
    wildcard_constraints:
        run=inputs.engine_rows(),
    conda:
        inputs.environment
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        languages=lambda job: inputs.languages(job.corpus),
    script:
        "../workflow_scripts/run_engine.py"
