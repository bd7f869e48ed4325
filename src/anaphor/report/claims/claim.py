"""A claim of a paper, and what an experiment finds about it."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from anaphor.analysis.verdict import BOOTSTRAP, RANDOMISATION
from anaphor.planning.plan import Plan
from anaphor.planning.targets import files_of
from anaphor.report.claims.evidence import Check, Evidence
from anaphor.report.claims.rules import Verdict, all_of
from anaphor.report.csv_files import read_records
from anaphor.report.provenance import is_as_published
from anaphor.report.published.papers import published_table
from anaphor.report.targets import OF_WONG


@dataclass(frozen=True)
class Claim:
    """`checks` is made on each corpus of `target` whose id fits `applies_to` and not `but_not`.

    `corpora` are those that the paper made the claim on, by their ids in its experiment.
    """

    text: str
    where: str
    target: str
    corpora: Sequence[str]
    checks: Callable[[Evidence], Iterable[Check]]
    applies_to: Sequence[str] = ("*",)
    setting_label: str = "{}"
    note: str = ""
    but_not: Sequence[str] = ()


@dataclass(frozen=True)
class Finding:
    """`checks` has those of each corpus."""

    claim: Claim
    checks: Mapping[str, Sequence[Check]]
    comparable: bool = False
    is_built: bool = True

    @property
    def verdicts(self) -> Counter[Verdict]:
        """How many checks have each."""
        return Counter(check.verdict for checks in self.checks.values() for check in checks)

    @property
    def verdict(self) -> Verdict:
        return all_of(self.verdicts)

    @property
    def measured(self) -> bool:
        """Whether any check has an estimate."""
        return self.verdict not in (Verdict.WITHHELD, Verdict.NOT_COMPUTED)

    @property
    def reason(self) -> str:
        """A sentence that counts the checks by outcome, or says why there are none."""
        claim = self.claim
        if not self.is_built:
            return f"Not computed: {claim.target} has not been built."
        if not self.checks:
            like = "but those " if claim.but_not else ""
            ids = " or ".join(claim.but_not or claim.applies_to)
            return f"Not computed: {claim.target} covers no corpus {like}named like {ids}."
        tally = ", ".join(f"{count} {verdict.value}" for verdict, count in self.verdicts.items())
        return f"Checks: {tally}."


def examine(claim: Claim, plan: Plan) -> Finding:
    """Make a claim's checks on the table or figure that it rests on, which must be built."""
    records = read_records(files_of(plan, claim.target)["csv"])
    corpora = [
        corpus
        for corpus in dict.fromkeys(record["corpus"] for record in records)
        if any(fnmatchcase(corpus, pattern) for pattern in claim.applies_to)
        and not any(fnmatchcase(corpus, pattern) for pattern in claim.but_not)
    ]
    comparable = all(name in corpora and is_as_published(plan, name) for name in claim.corpora)
    checks, test = {}, RANDOMISATION if claim.target in OF_WONG else BOOTSTRAP
    for corpus in claim.corpora if comparable else corpora:
        rows = [record for record in records if record["corpus"] == corpus]
        evidence = Evidence(
            plan, corpus, rows, published_table(claim.target), claim.setting_label, test
        )
        checks[corpus] = [*claim.checks(evidence)]
    return Finding(claim, checks, comparable)
