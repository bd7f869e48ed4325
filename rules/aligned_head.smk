rule make_negatives:
    """Copy each reference that translates a linked pronoun, with that pronoun made wrong."""
    input:
        src=paths.tokens(side="src"),
        tgt=paths.tokens(side="tgt"),
        mentions=paths.in_windows("mentions"),
        subwords=paths.subwords(),
        table=lambda job: plan.files.agreement_table(job.corpus),
        stale=receipts.check("make_negatives"),
    output:
        directory(paths.in_windows("negatives")),
    log:
        paths.log("{corpus}/make_negatives.{split}.{back}-{ahead}"),
    benchmark:
        paths.benchmark("{corpus}/make_negatives.{split}.{back}-{ahead}")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    params:
        ordinary=lambda job: bool(plan.settings(job.corpus).negatives.ordinary),
    script:
        "../workflow_scripts/make_negatives.py"


rule collect_phrases:
    """Collect noun phrases whose determiner shows their gender, for the aligned head."""
    input:
        tokens=lambda job: [
            paths.tokens(job.corpus, split, "tgt")
            for split in corpora.with_extra(plan, job.corpus, "train")
        ],
        subwords=paths.subwords(),
        table=lambda job: plan.files.agreement_table(job.corpus),
        stale=receipts.check("collect_phrases"),
    output:
        directory(paths.phrases()),
    log:
        paths.log("{corpus}/collect_phrases"),
    benchmark:
        paths.benchmark("{corpus}/collect_phrases")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    script:
        "../workflow_scripts/collect_phrases.py"


rule word_pairs:
    """Note which words a frozen translator aligns with each mention, in references and negatives."""
    input:
        unpack(of_run(runs.with_negatives, "split")),
        weights=of_run(runs.weights),
        subwords=paths.subwords(),
        stale=receipts.check("word_pairs"),
    output:
        paths.pairs(),
    log:
        paths.log("{corpus}/{run}/word_pairs.{split}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/word_pairs.{split}")
    conda:
        environment(plan)
    threads: needs.threads
    resources:
        **needs.inference,
    params:
        recipe=of_run(runs.recipe),
    script:
        "../workflow_scripts/word_pairs.py"


rule swap_antecedents:
    """Score a suite again with another example's antecedent: the aligned head's control."""
    input:
        weights=of_run(runs.weights),
        subwords=paths.subwords(),
        terms=paths.suite_terms(),
        answers=paths.answers(),
        stale=receipts.check("swap_antecedents"),
    output:
        paths.suite_controls(),
    log:
        paths.log("{corpus}/{run}/swap_antecedents.{suite}"),
    benchmark:
        paths.benchmark("{corpus}/{run}/swap_antecedents.{suite}")
    conda:
        environment(plan)
    threads: 1
    resources:
        **needs.corpus,
    params:
        recipe=of_run(runs.recipe),
    script:
        "../workflow_scripts/swap_antecedents.py"
