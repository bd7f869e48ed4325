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
