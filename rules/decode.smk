rule decode:
    """Search a split with a trained model, and write its N-best lists."""
    input:
        unpack(of_run(runs.search_data, "split")),
        weights=of_run(runs.weights),
        subwords=paths.subwords(),
        stale=receipts.check("decode"),
    output:
        paths.nbest(),
    log:
        paths.log("{corpus}/{run}/decode.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/decode.{split}")
    conda:
        run_environment
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        recipe=of_run(runs.recipe),
        decoding=lambda job: asdict(plan.runs.decoding(run_of(job))),
    script:
        "../workflow_scripts/decode.py"


rule tune_beta:
    """Choose β, the weight of the coreference head's score, on held-out data."""
    input:
        unpack(of_run(runs.beta_data)),
        stale=receipts.check("tune_beta"),
    output:
        paths.beta(),
    log:
        paths.log("{corpus}/{run}/tune_beta"),
    benchmark:
        paths.benchmark("{corpus}/{run}/tune_beta")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.small,
    params:
        scoring=of_corpus(metrics.scoring),
        recipe=of_run(runs.recipe),
    script:
        "../workflow_scripts/tune_beta.py"


rule pick_translations:
    """Take the best of each N-best list, reranked if the system has a β."""
    input:
        nbest=lambda job: paths.nbest(job.corpus, run_of(job).searched.name, job.split),
        beta=of_run(runs.beta),
        stale=receipts.check("pick_translations"),
    output:
        paths.translations(split="{split}"),
    log:
        paths.log("{corpus}/{run}/pick_translations.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/pick_translations.{split}")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.small,
    script:
        "../workflow_scripts/pick_translations.py"


# Only an engine carries text past what a pretrained vocabulary lacks, so on a backbone a run's
# translations are those of its model folder.
ruleorder:
    translate_with_engine
    > read_output
    > translate_pretrained
    > translate_on_backbone
    > pick_translations


rule translate_on_backbone:
    """Translate a split with a run's model folder, as `anaphor translate` does."""
    input:
        model=lambda job: paths.model(job.corpus, run_of(job).searched.name),
        documents=paths.documents(),
        stale=receipts.check("translate_on_backbone"),
    output:
        paths.translations(split="{split}"),
    log:
        paths.log("{corpus}/{run}/translate_on_backbone.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/translate_on_backbone.{split}")
    wildcard_constraints:
        corpus=corpora.with_setting(plan, "translates_by_folder"),
    conda:
        environment(plan)
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        options=lambda job: plan.runs.folder_options(run_of(job)),
    script:
        "../workflow_scripts/translate_on_backbone.py"


# It needs no annotator, whichever the corpus has.
use rule translate_on_backbone as translate_pretrained with:
    wildcard_constraints:
        corpus=corpora.with_setting(plan, "backbone"),
        run=r"pretrained(\+[^/]+)?",
