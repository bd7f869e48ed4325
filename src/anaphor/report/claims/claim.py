"""A claim of a paper, and what an experiment finds about it."""

from __future__ import annotations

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
from anaphor.report.published.papers import Paper, PublishedTable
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
    comparable: bool
    is_built: bool = True

    @classmethod
    def unbuilt(cls, claim: Claim) -> Finding:
        """Stand in for the finding on a claim whose target has not been built."""
        return cls(claim, {}, comparable=False, is_built=False)

    @property
    def outcome(self) -> str:
        """The verdict in a word, or else why there is none."""
        if self.measured:
            return self.verdict.value
        return "withheld" if self.withheld else "not computed"

    @property
    def verdicts(self) -> list[Verdict]:
        return [check.verdict for checks in self.checks.values() for check in checks]

    @property
    def verdict(self) -> Verdict:
        return all_of(self.verdicts)

    @property
    def measured(self) -> bool:
        """Whether any check has an estimate."""
        return any(check.estimate for checks in self.checks.values() for check in checks)

    @property
    def withheld(self) -> bool:
        """Whether warnings are why no check has an estimate."""
        checks = (check for each in self.checks.values() for check in each)
        return not self.measured and any(check.withheld for check in checks)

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
        checks = [check for each in self.checks.values() for check in each]
        kinds = [check.outcome for check in checks]
        tally = ", ".join(f"{kinds.count(kind)} {kind}" for kind in dict.fromkeys(kinds))
        return f"Checks: {tally}."


def examine(claim: Claim, plan: Plan, paper: Paper) -> Finding:
    """Make a claim's checks on the table or figure that it rests on, which must be built."""
    records = read_records(files_of(plan, claim.target)["csv"])
    published = paper.tables.get(claim.target, PublishedTable())
    corpora = [
        corpus
        for corpus in dict.fromkeys(record["corpus"] for record in records)
        if any(fnmatchcase(corpus, pattern) for pattern in claim.applies_to)
        and not any(fnmatchcase(corpus, pattern) for pattern in claim.but_not)
    ]
    comparable = all(each in corpora and is_as_published(plan, each) for each in claim.corpora)
    checks, test = {}, RANDOMISATION if claim.target in OF_WONG else BOOTSTRAP
    for corpus in claim.corpora if comparable else corpora:
        own = [record for record in records if record["corpus"] == corpus]
        evidence = Evidence(plan, corpus, own, published, claim.setting_label, test)
        checks[corpus] = [*claim.checks(evidence)]
    return Finding(claim, checks, comparable)
