"""A config's claims, judged from its stored trials."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hdarepro.analysis.headings import headings
from hdarepro.analysis.pairing import MCNEMAR, T_TEST, Splits, single_run_p
from hdarepro.analysis.statistics import LEVEL, Effect, decide, judge
from hdarepro.analysis.summary import Scores
from hdarepro.analysis.verdicts.blocks import block_of, changed_keys
from hdarepro.arrays import Floats
from hdarepro.config.fields import Task
from hdarepro.papers.folder import Paper
from hdarepro.papers.library import papers, published_id
from hdarepro.results.manifest import StoredClaim, StoredVariant
from hdarepro.results.stored import Result
from hdarepro.results.tables import JOB

RULE = (
    "An effect is the mean paired difference of each trial's block mean, in points, on the tasks "
    "without stand-in data; the published effect is from the same tasks. p is from a two-sided "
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
class Comparison:
    """The claim's method against one other column, variant or round."""

    against: str
    differences: Floats | None  # by split; None where cells are missing
    published: float | None = None
    effect: Effect | None = None
    p: float | None = None
    verdict: str = "not judged"

    @property
    def mean(self) -> float | None:
        return None if self.differences is None else float(self.differences.mean())


class Evidence(NamedTuple):
    """A claim's comparisons before they are tested, and the splits that they are paired on."""

    splits: Splits
    comparisons: list[Comparison]


@dataclass(frozen=True)
class Judgement:
    """The verdict on one claim in one variant, with the comparisons that it rests on."""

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
        return min(deciding or self.comparisons, key=self.favour)

    def favour(self, comparison: Comparison) -> float:
        """How far a comparison is on the side of the claim."""
        if comparison.mean is None:
            return -np.inf
        return comparison.mean if self.claim.beats else -abs(comparison.mean)


def judge_claims(result: Result) -> list[Judgement]:
    """Judge each claim of the config in every variant that has its method."""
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
        evidence = _across_variants(result, claim, variants)
    else:
        evidence = _within_variant(result, claim, variants[0])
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


def _within_variant(result: Result, claim: StoredClaim, variant: StoredVariant) -> Evidence:
    metric = variant.spec.metric
    scores = Scores(result.jobs(variant), metric)
    full = [task for task in variant.spec.tasks if task not in scores.fallback_tasks]
    splits = Splits.of(result, [variant], full)
    tasks = splits.tasks
    if claim.rounds:
        early, late = (
            _after_round(result, variant, number).block_means(claim.method, tasks)
            for number in claim.rounds
        )
        against = f"round {claim.rounds[1]}"
        return Evidence(splits, [Comparison(against, splits.differences(early, late))])

    comparisons, names = [], headings(result.manifest)
    for other in claim.beats or claim.matches or []:
        # A lower HΔH is the better one, and an effect is positive where the claim holds.
        first, second = (other, claim.method) if metric == "divergence" else (claim.method, other)
        differences = splits.differences(
            scores.block_means(first, tasks), scores.block_means(second, tasks)
        )
        p = None
        if claim.beats and splits.count == 1:
            p = single_run_p(result, variant, first, second, tasks, metric)
        published = _published_effect(variant, first, second, tasks)
        comparisons.append(Comparison(names.get(other, other), differences, published, p=p))
    return Evidence(splits, comparisons)


def _across_variants(result: Result, claim: StoredClaim, variants: list[StoredVariant]) -> Evidence:
    scores = [Scores(result.jobs(variant), variants[0].spec.metric) for variant in variants]
    fallback = set().union(*(each.fallback_tasks for each in scores))
    full = [task for task in variants[0].spec.tasks if task not in fallback]
    splits = Splits.of(result, variants, full)
    first, *rest = (each.block_means(claim.method, splits.tasks) for each in scores)
    comparisons = [
        Comparison(f"{variant.label} against {variants[0].label}", splits.differences(means, first))
        for variant, means in zip(variants[1:], rest, strict=True)
    ]
    return Evidence(splits, comparisons)


def _after_round(result: Result, variant: StoredVariant, number: int) -> Scores:
    metric = "accuracy" if variant.spec.metric == "divergence" else variant.spec.metric
    rows = result.diagnostics
    rows = rows[(rows.metric == metric) & (rows.step == number)]
    return Scores(result.jobs(variant).merge(rows, how="left", on=list(JOB)), "value")


def _published_effect(
    variant: StoredVariant, first: str, second: str, tasks: list[Task]
) -> float | None:
    block, methods = block_of(variant), variant.spec.methods
    if block is None or not tasks or not {first, second} <= set(methods):
        return None
    columns = [published_id(name, methods[name]) for name in (first, second)]
    is_printed = all((task, column) in block.values for task in tasks for column in columns)
    if columns[0] == columns[1] or not is_printed:
        return None
    means = [np.mean([block.values[task, column].mean for task in tasks]) for column in columns]
    return float(means[0] - means[1])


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
