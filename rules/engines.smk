# A row that is a user's engine reads documents, and needs no subwords and no training.
ruleorder: translate_with_engine > pick_translations
ruleorder: read_output > pick_translations
ruleorder: contrast_with_engine > contrast
ruleorder: probe_engine > probe_context


rule translate_with_engine:
    """Translate a split with a user's engine."""
    input:
        documents=paths.documents(),
        engine=of_run(engines.engine_files),
        stale=receipts.check("translate_with_engine"),
    output:
        paths.translations(split="{split}"),
    log:
        paths.log("{corpus}/{run}/translate_with_engine.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/translate_with_engine.{split}")
    wildcard_constraints:
        run=engines.engine_rows(plan),
    conda:
        run_environment
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        opening=of_run(engines.engine_options),
    script:
        "../workflow_scripts/run_engine.py"


rule contrast_with_engine:
    """Score a contrastive suite with a user's engine."""
    input:
        documents=paths.documents(split=suite_split()),
        answers=paths.answers(),
        engine=of_run(engines.engine_files),
        stale=receipts.check("contrast_with_engine"),
    output:
        paths.suite_counts(),
    log:
        paths.log("{corpus}/{run}/contrast_with_engine.{suite}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/contrast_with_engine.{suite}")
    wildcard_constraints:
        run=engines.engine_rows(plan),
    conda:
        run_environment
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        opening=of_run(engines.engine_options),
    script:
        "../workflow_scripts/run_engine.py"


rule probe_engine:
    """Probe a user's engine on a sample of a split."""
    input:
        documents=paths.documents(),
        engine=of_run(engines.engine_files),
        stale=receipts.check("probe_engine"),
    output:
        paths.probed(),
    log:
        paths.log("{corpus}/{run}/probe_engine.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/probe_engine.{split}")
    wildcard_constraints:
        run=engines.engine_rows(plan),
    conda:
        run_environment
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        opening=of_run(engines.engine_options),
    script:
        "../workflow_scripts/run_engine.py"


rule read_output:
    """Fit translations that were made elsewhere to the test set's lines."""
    input:
        file=lambda job: plan.files.source_files(job.corpus, job.run),
        documents=paths.documents(split="test"),
        stale=receipts.check("read_output"),
    output:
        paths.translations(),
    log:
        paths.log("{corpus}/{run}/read_output"),
    benchmark:
        paths.benchmark("{corpus}/{run}/read_output")
    wildcard_constraints:
        run=re.escape(OUTPUT) + OUTPUT_NAME,
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.small,
    params:
        lang=lambda job: plan.lang(job.corpus, "tgt"),
    script:
        "../workflow_scripts/read_output.py"
