from anaphor.planning.rule_inputs import run_of


rule decode:
    """Search a split with a trained model, and write its N-best lists."""
    input:
        unpack(inputs.decoding_files),
    output:
        paths.nbest(),
    log:
        paths.log("{corpus}/{run}/decode.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/decode.{split}")
    conda:
        inputs.environment
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        recipe=inputs.recipe,
        decoding=inputs.decoding,
    script:
        "../workflow_scripts/decode.py"


rule tune_beta:
    """Choose β, the weight of the coreference head's score, on held-out data."""
    input:
        unpack(inputs.beta_files),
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
        scoring=inputs.scoring,
        recipe=inputs.recipe,
    script:
        "../workflow_scripts/tune_beta.py"


rule pick_translations:
    """Take the best of each N-best list, reranked if the system has a β."""
    input:
        unpack(inputs.translation_files),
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
    output:
        paths.translations(split="{split}"),
    log:
        paths.log("{corpus}/{run}/translate_on_backbone.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/translate_on_backbone.{split}")
    wildcard_constraints:
        corpus=inputs.corpora_with("translates_by_folder"),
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
        corpus=inputs.corpora_with("backbone"),
        run=r"pretrained(\+[^/]+)?",
