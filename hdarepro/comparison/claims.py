"""A config's claims, judged from its stored trials."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from hdarepro.analysis.pairing import MCNEMAR, T_TEST, Splits, single_run_p
from hdarepro.analysis.statistics import LEVEL, Effect, decide, judge
from hdarepro.analysis.summary import Scores, headings
from hdarepro.arrays import Floats
from hdarepro.comparison.runs import is_recovered, settings_name
from hdarepro.config.fields import Task
from hdarepro.papers.library import block_of, papers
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
_WORST_FIRST = "not supported", "inconclusive", "supported", "descriptive"


COLUMNS = [
    *("experiment", "supporting", "paper", "variant", "claim", "claim_verdict", "test", "tasks"),
    *("against", "effect", "low", "high", "p", "published_effect", "verdict", "settings"),
]
FOR_THE_VIEWS = ["number", "stated", "of", "about", "is_recovered", "is_changed", "favour"]

Row = dict[str, Any]


class Comparison(NamedTuple):
    """The claim's method against one other column, variant or round, before it is tested."""

    against: str
    differences: Floats | None  # by split; None where cells are missing
    published: float | None = None
    single_run_p: float | None = None


Evidence = tuple[Splits, list[Comparison]]


def claims_of(result: Result) -> list[Row]:
    """Judge each claim in every variant that has its method: a row for each comparison."""
    rows = []
    for number, claim in enumerate(result.manifest.config.claims):
        variants = {v.label: v for v in result.manifest.variants if claim.method in v.spec.methods}
        places = [[variant] for variant in variants.values()]
        if claim.across:
            is_whole = set(claim.across) <= set(variants)
            places = [[variants[name] for name in claim.across]] if is_whole else []
        for place in places:
            rows += [row | {"number": number} for row in _judged(result, claim, place)]
    return rows


def _judged(result: Result, claim: StoredClaim, variants: list[StoredVariant]) -> Iterator[Row]:
    first, columns = variants[0], [claim.method, *(claim.beats or claim.matches or [])]
    if claim.across:
        splits, comparisons = _across_variants(result, claim, variants)
    else:
        splits, comparisons = _within_variant(result, claim, first)
    is_changed = any(result.manifest.changed_keys(each.label, columns) for each in variants)
    block, recovered = block_of(first.spec.reproduces), is_recovered(result, first)
    candidates = [block.paper] if block else papers().values()
    paper = next((paper.id for paper in candidates if claim.statement in paper.keys.claims), None)

    test, outcomes = None, [{"verdict": "not judged"}] * len(comparisons)
    if is_changed and paper:
        verdict = "not judged: changed protocol"
    elif not splits.tasks:
        verdict = "not judged: only fallback rows"
    elif any(comparison.differences is None for comparison in comparisons):
        verdict = "not judged: cells are missing"
    else:
        test, outcomes = _tested(claim, splits, comparisons)
        verdict = min((outcome["verdict"] for outcome in outcomes), key=_WORST_FIRST.index)
    for comparison, outcome in zip(comparisons, outcomes, strict=True):
        effect = np.nan if comparison.differences is None else comparison.differences.mean()
        yield outcome | {
            "experiment": result.name,
            "supporting": result.manifest.config.supporting,
            "paper": paper,
            "variant": "" if claim.across else first.label,
            "claim": claim.statement or _statement(result, claim),
            "claim_verdict": verdict,
            "test": test,
            "tasks": len(splits.tasks),
            "against": comparison.against,
            "effect": effect,
            # Under a changed protocol, the published effect belongs to another experiment.
            "published_effect": None if is_changed else comparison.published,
            "settings": settings_name(recovered, is_changed) if block or paper or recovered else "",
            "stated": claim,
            "of": block,
            "about": block.paper.id if block else paper,
            "is_recovered": recovered,
            "is_changed": is_changed,
            "favour": effect if claim.beats else -abs(effect),  # how far it is on the claim's side
        }


def _within_variant(result: Result, claim: StoredClaim, variant: StoredVariant) -> Evidence:
    metric = variant.spec.metric
    scores = Scores(result.jobs(variant), metric)
    full = [task for task in variant.spec.tasks if task not in scores.fallback_tasks]
    splits = Splits.of(result, [variant.label], full)
    tasks = splits.tasks
    if claim.rounds:
        early, late = (
            _after_round(result, variant, number).block_means(claim.method, tasks)
            for number in claim.rounds
        )
        against = f"round {claim.rounds[1]}"
        return splits, [Comparison(against, splits.differences(early, late))]

    comparisons, names = [], headings(result.manifest)
    for other in claim.beats or claim.matches or []:
        # A lower HΔH is the better one, and an effect is positive where the claim holds.
        first, second = (other, claim.method) if metric == "divergence" else (claim.method, other)
        differences = splits.differences(
            scores.block_means(first, tasks), scores.block_means(second, tasks)
        )
        p = None
        if claim.beats and splits.count == 1:
            p = single_run_p(result, (variant.label, first), (variant.label, second), tasks, metric)
        published = _published_effect(variant, first, second, tasks)
        comparisons.append(Comparison(names.get(other, other), differences, published, p))
    return splits, comparisons


def _across_variants(result: Result, claim: StoredClaim, variants: list[StoredVariant]) -> Evidence:
    scores = [Scores(result.jobs(variant), variants[0].spec.metric) for variant in variants]
    fallback = set().union(*(each.fallback_tasks for each in scores))
    full = [task for task in variants[0].spec.tasks if task not in fallback]
    splits = Splits.of(result, [variant.label for variant in variants], full)
    first, *rest = (each.block_means(claim.method, splits.tasks) for each in scores)
    comparisons = [
        Comparison(f"{variant.label} against {variants[0].label}", splits.differences(means, first))
        for variant, means in zip(variants[1:], rest, strict=True)
    ]
    return splits, comparisons


def _after_round(result: Result, variant: StoredVariant, number: int) -> Scores:
    metric = "accuracy" if variant.spec.metric == "divergence" else variant.spec.metric
    rows = result.diagnostics
    rows = rows[(rows.metric == metric) & (rows.step == number)]
    return Scores(result.jobs(variant).merge(rows, how="left", on=list(JOB)), "value")


def _published_effect(
    variant: StoredVariant, first: str, second: str, tasks: list[Task]
) -> float | None:
    block, methods = block_of(variant.spec.reproduces), variant.spec.methods
    if block is None or not tasks or not {first, second} <= set(methods):
        return None
    columns = [methods[name].published_as or name for name in (first, second)]
    is_printed = all((task, column) in block.values for task in tasks for column in columns)
    if columns[0] == columns[1] or not is_printed:
        return None
    means = [np.mean([block.values[task, column].mean for task in tasks]) for column in columns]
    return float(means[0] - means[1])


def _tested(
    claim: StoredClaim, splits: Splits, comparisons: list[Comparison]
) -> tuple[str | None, list[Row]]:
    """The name of the test that applies, if one does, and each comparison's outcome."""
    differences = [np.asarray(comparison.differences) for comparison in comparisons]
    if splits.count > 1:
        effects = list(map(Effect.of, differences))
        outcomes = judge(effects, None if claim.beats else claim.within)
        return T_TEST, [
            {"low": effect.interval[0], "high": effect.interval[1], "p": p, "verdict": verdict}
            for effect, (p, verdict) in zip(effects, outcomes, strict=True)
        ]
    p_values = [each.single_run_p for each in comparisons if each.single_run_p is not None]
    if len(p_values) < len(comparisons):
        return None, [{"verdict": "descriptive"}] * len(comparisons)
    tests = [(p, each.mean() > 0) for p, each in zip(p_values, differences, strict=True)]
    return MCNEMAR, [{"p": p, "verdict": verdict} for p, verdict in decide(tests)]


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
