"""A config's claims, judged from its stored trials."""

from dataclasses import dataclass, replace

import numpy as np

from hdarepro.analysis.headings import headings
from hdarepro.analysis.pairing import MCNEMAR, T_TEST
from hdarepro.analysis.statistics import LEVEL, Effect, decide, judge
from hdarepro.analysis.verdicts.blocks import block_of, changed_keys
from hdarepro.analysis.verdicts.comparisons import (
    Comparison,
    Evidence,
    across_variants,
    within_variant,
)
from hdarepro.papers.folder import Paper
from hdarepro.papers.library import papers
from hdarepro.results.manifest import StoredClaim, StoredVariant
from hdarepro.results.stored import Result

RULE = (
    "An effect is the mean paired difference of each trial's block mean, in points, on the rows "
    "without fallback; the published effect is taken from the same rows. p is from a two-sided "
    "paired t-test, with Holm's correction within the claim: against zero for 'beats', and against "
    f"the nearer margin for 'within'. Below {LEVEL:g}, a comparison is supported or not supported, "
    "by its direction; otherwise it is inconclusive. A claim is supported if all its comparisons "
    f"are, and not supported if any is not. The {1 - LEVEL:.0%} interval is uncorrected, and "
    "covers the choice of split on this data set, no more."
)
SINGLE_RUN_RULE = (
    "Trials that hold the same rows are one run, judged by an exact McNemar test. It covers the "
    "draw of test rows for these fitted models, and no other training rows or seeds."
)
_WORST_FIRST = "not supported", "inconclusive", "supported"


@dataclass(frozen=True)
class Judgement:
    claim: StoredClaim
    statement: str
    paper: Paper | None  # whose claim it is; None for a user's own
    variant: str
    n_tasks: int
    comparisons: list[Comparison]
    test: str | None
    is_changed: bool  # it did not run as the reference config of its block has it
    verdict: str

    @property
    def weakest(self) -> Comparison:
        """The comparison with the worst verdict, and among those the least favourable effect."""
        deciding = [each for each in self.comparisons if each.verdict == self.verdict]
        return min(deciding or self.comparisons, key=self._favour)

    def _favour(self, comparison: Comparison) -> float:
        if comparison.mean is None:
            return -np.inf
        return comparison.mean if self.claim.beats else -abs(comparison.mean)


def judge_claims(result: Result) -> list[Judgement]:
    found = []
    for claim in result.manifest.config.claims:
        variants = {v.label: v for v in result.manifest.variants if claim.method in v.spec.methods}
        if not claim.across:
            found += [_judged(result, claim, [variant]) for variant in variants.values()]
        elif set(claim.across) <= set(variants):
            found.append(_judged(result, claim, [variants[name] for name in claim.across]))
    return found


def _judged(result: Result, claim: StoredClaim, variants: list[StoredVariant]) -> Judgement:
    if claim.across:
        evidence = across_variants(result, claim, variants)
    else:
        evidence = within_variant(result, claim, variants[0])
    columns = [claim.method, *(claim.beats or claim.matches or [])]
    is_changed = any(changed_keys(result, variant, columns) for variant in variants)
    paper, comparisons, test = _paper_of(claim, variants[0]), evidence.comparisons, None
    if is_changed:  # the published effect belongs to another experiment
        comparisons = [replace(comparison, published=None) for comparison in comparisons]

    if is_changed and paper:
        verdict = "not judged: changed protocol"
    elif not evidence.splits.tasks:
        verdict = "not judged: only fallback rows"
    elif any(comparison.differences is None for comparison in comparisons):
        verdict = "not judged: cells are missing"
    else:
        test, comparisons = _tested(claim, evidence._replace(comparisons=comparisons))
        verdicts = [comparison.verdict for comparison in comparisons]
        verdict = min(verdicts, key=_WORST_FIRST.index) if test else "descriptive"
    return Judgement(
        claim=claim,
        statement=claim.statement or _statement(result, claim),
        paper=paper,
        variant="" if claim.across else variants[0].label,
        n_tasks=len(evidence.splits.tasks),
        comparisons=comparisons,
        test=test,
        is_changed=is_changed,
        verdict=verdict,
    )


def _tested(claim: StoredClaim, evidence: Evidence) -> tuple[str | None, list[Comparison]]:
    """The name of the test that applies, if one does, and the comparisons with its outcomes."""
    comparisons = evidence.comparisons
    if evidence.splits.count > 1:
        effects = [Effect.of(np.asarray(comparison.differences)) for comparison in comparisons]
        outcomes = judge(effects, None if claim.beats else claim.within)
        return T_TEST, [
            replace(comparison, effect=effect, p=p, verdict=verdict)
            for comparison, effect, (p, verdict) in zip(comparisons, effects, outcomes, strict=True)
        ]
    tests = [(each.p, (each.mean or 0) > 0) for each in comparisons if each.p is not None]
    if len(tests) < len(comparisons):
        return None, [replace(each, p=None, verdict="descriptive") for each in comparisons]
    return MCNEMAR, [
        replace(comparison, p=p, verdict=verdict)
        for comparison, (p, verdict) in zip(comparisons, decide(tests), strict=True)
    ]


def _paper_of(claim: StoredClaim, variant: StoredVariant) -> Paper | None:
    block = block_of(variant)
    candidates = [block.paper] if block else papers().values()
    return next((paper for paper in candidates if claim.statement in paper.keys.claims), None)


def _statement(result: Result, claim: StoredClaim) -> str:
    names = headings(result.manifest)
    others = ", ".join(names.get(other, other) for other in claim.beats or claim.matches or [])
    margin = "within 1 point" if claim.within == 1 else f"within {claim.within:g} points"
    if claim.rounds:
        words = f"after round {claim.rounds[0]} is {margin} of round {claim.rounds[1]}"
    elif claim.across:
        words = f"stays {margin} across {'; '.join(claim.across)}"
    else:
        words = f"beats {others}" if claim.beats else f"is {margin} of {others}"
    return f"{names[claim.method]} {words}"
