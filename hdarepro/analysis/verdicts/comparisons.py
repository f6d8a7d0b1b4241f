"""The differences that a claim rests on, before they are judged."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hdarepro.analysis.headings import headings
from hdarepro.analysis.pairing import Splits, single_run_p
from hdarepro.analysis.statistics import Effect
from hdarepro.analysis.summary import Scores
from hdarepro.analysis.verdicts.blocks import block_of
from hdarepro.arrays import Floats
from hdarepro.config.fields import Task
from hdarepro.papers.library import published_id
from hdarepro.results.manifest import StoredClaim, StoredVariant
from hdarepro.results.stored import JOB, Result


@dataclass(frozen=True)
class Comparison:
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
    splits: Splits
    comparisons: list[Comparison]


def within_variant(result: Result, claim: StoredClaim, variant: StoredVariant) -> Evidence:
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


def across_variants(result: Result, claim: StoredClaim, variants: list[StoredVariant]) -> Evidence:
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
    if columns[0] == columns[1] or any((t, c) not in block.values for t in tasks for c in columns):
        return None
    means = [np.mean([block.values[task, column].mean for task in tasks]) for column in columns]
    return float(means[0] - means[1])
