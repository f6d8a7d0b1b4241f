"""A config's claims, judged from its stored trials."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hdarepro.analysis.agreement import changed_keys
from hdarepro.analysis.headings import headings
from hdarepro.analysis.statistics import LEVEL, Effect, judge
from hdarepro.analysis.summary import Scores
from hdarepro.arrays import Floats
from hdarepro.config.fields import Task
from hdarepro.papers.published import published_block, published_id
from hdarepro.results.manifest import StoredClaim, StoredVariant
from hdarepro.results.stored import JOB, Result

RULE = (
    "An effect is the mean paired difference of each trial's block mean, in points, on the rows "
    "without fallback; the published effect is taken from the same rows. p is from a two-sided "
    "paired t-test, with Holm's correction within the claim: against zero for 'beats', and against "
    f"the nearer margin for 'within'. Below {LEVEL:g}, a comparison is supported or not supported, "
    "by its direction; otherwise it is inconclusive. A claim is supported if all its comparisons "
    f"are, and not supported if any is not. The {1 - LEVEL:.0%} interval is uncorrected, and "
    "covers the choice of split on this data set, no more. Single runs are descriptive."
)
_WORST_FIRST = "not supported", "inconclusive", "supported"


@dataclass(frozen=True)
class Comparison:
    against: str
    differences: Floats | None  # by trial; None where cells are missing
    published: float | None = None
    effect: Effect | None = None
    p: float | None = None
    verdict: str = "not judged"

    @property
    def mean(self) -> float | None:
        return None if self.differences is None else float(self.differences.mean())


@dataclass(frozen=True)
class Judgement:
    statement: str
    variant: str
    n_tasks: int
    comparisons: list[Comparison]
    verdict: str
    weakest: Comparison  # the worst verdict, and within it the least favourable effect


def judge_claims(result: Result) -> list[Judgement]:
    found = []
    for claim in result.manifest.config.claims:
        variants = [v for v in result.manifest.variants if claim.method in v.spec.methods]
        if claim.across:
            by_label = {variant.label: variant for variant in variants}
            if set(claim.across) <= set(by_label):
                found.append(_across(result, claim, [by_label[name] for name in claim.across]))
        else:
            found += [_within_variant(result, claim, variant) for variant in variants]
    return found


def _within_variant(result: Result, claim: StoredClaim, variant: StoredVariant) -> Judgement:
    scores = Scores(result.jobs(variant), "accuracy")
    tasks = [task for task in variant.spec.tasks if task not in scores.fallback_tasks]
    others = claim.beats or claim.matches or []
    if claim.rounds:
        early, late = (
            _after_round(result, variant, number).block_means(claim.method, tasks)
            for number in claim.rounds
        )
        comparisons = [Comparison(f"round {claim.rounds[1]}", _minus(early, late))]
    else:
        comparisons = list(_against_columns(result, claim.method, others, variant, scores, tasks))
    changed = changed_keys(result, variant, [claim.method, *others])
    return _judged(result, claim, variant.label, tasks, comparisons, bool(changed))


def _against_columns(
    result: Result,
    method: str,
    others: list[str],
    variant: StoredVariant,
    scores: Scores,
    tasks: list[Task],
) -> Iterator[Comparison]:
    own, published = scores.block_means(method, tasks), _published_mean(variant, method, tasks)
    for other in others:
        theirs = _published_mean(variant, other, tasks)
        yield Comparison(
            headings(result.manifest).get(other, other),
            _minus(own, scores.block_means(other, tasks)),
            None if published is None or theirs is None else published - theirs,
        )


def _across(result: Result, claim: StoredClaim, variants: list[StoredVariant]) -> Judgement:
    scores = [Scores(result.jobs(variant), "accuracy") for variant in variants]
    fallback = set().union(*(each.fallback_tasks for each in scores))
    tasks = [task for task in variants[0].spec.tasks if task not in fallback]
    first, *rest = (each.block_means(claim.method, tasks) for each in scores)
    comparisons = [
        Comparison(f"{variant.label} against {variants[0].label}", _minus(means, first))
        for variant, means in zip(variants[1:], rest, strict=True)
    ]
    changed = any(changed_keys(result, variant, [claim.method]) for variant in variants)
    return _judged(result, claim, "", tasks, comparisons, changed)


def _judged(
    result: Result,
    claim: StoredClaim,
    variant: str,
    tasks: list[Task],
    comparisons: list[Comparison],
    changed: bool,
) -> Judgement:
    differences = [c.differences for c in comparisons if c.differences is not None]
    if changed:
        verdict = "not judged: changed protocol"
    elif len(differences) < len(comparisons):
        verdict = "not judged: cells are missing" if tasks else "not judged: only fallback rows"
    elif len(differences[0]) == 1:
        verdict = "descriptive"
        comparisons = [replace(comparison, verdict=verdict) for comparison in comparisons]
    else:
        effects = list(map(Effect.of, differences))
        outcomes = judge(effects, None if claim.beats else claim.within)
        comparisons = [
            replace(comparison, effect=effect, p=p, verdict=outcome)
            for comparison, effect, (p, outcome) in zip(comparisons, effects, outcomes, strict=True)
        ]
        verdict = min((outcome for _, outcome in outcomes), key=_WORST_FIRST.index)
    deciding = [each for each in comparisons if each.verdict == verdict] or comparisons
    weakest = min(deciding, key=lambda comparison: _favour(claim, comparison.mean))
    return Judgement(_statement(result, claim), variant, len(tasks), comparisons, verdict, weakest)


def _favour(claim: StoredClaim, effect: float | None) -> float:
    if effect is None:
        return -np.inf
    return effect if claim.beats else -abs(effect)


def _statement(result: Result, claim: StoredClaim) -> str:
    names = headings(result.manifest)
    others = ", ".join(names.get(other, other) for other in claim.beats or claim.matches or [])
    margin = f"within {claim.within:g} point{'s' * (claim.within != 1)}"
    if claim.rounds:
        words = f"after round {claim.rounds[0]} is {margin} of round {claim.rounds[1]}"
    elif claim.across:
        words = f"stays {margin} across {'; '.join(claim.across)}"
    else:
        words = f"beats {others}" if claim.beats else f"is {margin} of {others}"
    return claim.statement or f"{names[claim.method]} {words}"


def _after_round(result: Result, variant: StoredVariant, number: int) -> Scores:
    rows = result.diagnostics
    rows = rows[(rows.metric == "accuracy") & (rows.step == number)]
    return Scores(result.jobs(variant).merge(rows, how="left", on=list(JOB)), "value")


def _published_mean(variant: StoredVariant, method: str, tasks: list[Task]) -> float | None:
    spec = variant.spec
    if spec.reproduces is None or method not in spec.methods or not tasks:
        return None
    block, name = published_block(spec.reproduces), published_id(method, spec.methods[method])
    if any((task, name) not in block for task in tasks):
        return None
    return float(np.mean([block[task, name].mean for task in tasks]))


def _minus(first: Floats | None, second: Floats | None) -> Floats | None:
    if first is None or second is None or len(first) != len(second):
        return None
    return first - second
