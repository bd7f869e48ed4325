from anaphor.analysis.contrast import check_languages
from anaphor.analysis.sampling import sample_rows
from anaphor.corpus.suites.contrastive import read_suite
from anaphor.corpus.suites.stored import write_candidates
from anaphor.corpus.synthetic.suite import generate_suite
from anaphor.experiment.schema import language_pair
from anaphor.stages.cases import Finder, case_suite
from anaphor.stages.job import job

with job(snakemake):
    files, settings = list(snakemake.input.files), snakemake.params.generating
    if "finder" in settings:
        examples = case_suite(files[0], Finder(**settings["finder"]))
    elif files:
        suite = read_suite(files)
        languages = language_pair(snakemake.wildcards.corpus)
        check_languages([example.generative for example in suite], *languages)
        examples = [suite[row] for row in sample_rows(len(suite), settings.get("sample"))]
    else:
        examples = generate_suite(suite=snakemake.wildcards.suite, **settings)
    write_candidates(examples, snakemake.output.documents, snakemake.output.answers)
