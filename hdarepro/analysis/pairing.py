"""The paired difference of two columns, and the test that their trials allow."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from hdarepro.analysis.statistics import Effect, holm, mcnemar_p
from hdarepro.analysis.summary import Scores
from hdarepro.arrays import Floats
from hdarepro.config.fields import Task
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result
from hdarepro.results.tables import unpack_hits

T_TEST, MCNEMAR = "paired t-test", "exact McNemar test"


class PairedTest(NamedTuple):
    """The mean difference of two columns, and the outcome of its test."""

    mean: float
    p: float  # two-sided, against zero
    name: str


@dataclass(frozen=True)
class Splits:
    """Which trials of some tasks hold the same rows. Those are one run, however many there are."""

    tasks: list[Task]
    groups: list[int]  # for each trial, its split's number from 0

    @classmethod
    def of(
        cls, result: Result, variants: Sequence[StoredVariant], tasks: Sequence[Task]
    ) -> "Splits":
        """Group the trials that hold the same rows in all these variants and tasks.

        Beside tasks whose rows are drawn anew, one with a single split is left out: its difference
        would count as the same finding once for each trial.
        """
        same_as = {
            task: [_rows_of(result.splits, variant, task).same_as.tolist() for variant in variants]
            for task in tasks
        }
        drawn = [task for task in tasks if any(len(set(each)) > 1 for each in same_as[task])]
        kept = drawn or list(tasks)
        columns = [each for task in kept for each in same_as[task]]
        by_trial = list(zip(*columns, strict=False))
        distinct = list(dict.fromkeys(by_trial))
        return cls(kept, [distinct.index(split) for split in by_trial])

    @property
    def count(self) -> int:
        return len(set(self.groups))

    def differences(self, first: Floats | None, second: Floats | None) -> Floats | None:
        """Return each split's mean difference of two columns. None where scores are missing."""
        if first is None or second is None or not len(first) == len(second) == len(self.groups):
            return None
        return np.bincount(self.groups, first - second) / np.bincount(self.groups)


def differences(
    result: Result, variant: StoredVariant, metric: str, against: str, tasks: Sequence[Task]
) -> dict[str, PairedTest]:
    """Test each other column that has jobs against one, with Holm's correction across them."""
    jobs = result.jobs(variant)
    jobs = jobs[jobs.set_index(["source", "target"]).index.isin(list(map(tuple, tasks)))]
    tests = {}
    for method in variant.spec.methods:
        if method != against:
            pair = replace(result, trials=jobs[jobs.method.isin([method, against])])  # quicker
            if test := paired_test(pair, variant, method, against, tasks, metric):
                tests[method] = test
    corrected = holm([test.p for test in tests.values()])
    return {name: tests[name]._replace(p=p) for name, p in zip(tests, corrected, strict=True)}


def paired_test(
    result: Result,
    variant: StoredVariant,
    method: str,
    other: str,
    tasks: Sequence[Task],
    metric: str | None = None,
) -> PairedTest | None:
    """Test `method` less `other` over these tasks. None without scores, or a test that applies."""
    metric = metric or variant.spec.metric
    scores, splits = Scores(result.jobs(variant), metric), Splits.of(result, [variant], tasks)
    differences = splits.differences(
        scores.block_means(method, splits.tasks), scores.block_means(other, splits.tasks)
    )
    if differences is None:
        return None
    if splits.count > 1:
        effect = Effect.of(differences)
        return PairedTest(effect.mean, effect.p_against(0), T_TEST)
    p = single_run_p(result, variant, method, other, splits.tasks, metric)
    return None if p is None else PairedTest(float(differences[0]), p, MCNEMAR)


def single_run_p(
    result: Result,
    variant: StoredVariant,
    method: str,
    other: str,
    tasks: Sequence[Task],
    metric: str,
) -> float | None:
    """Return McNemar's p for two columns on one split.

    It is None without stored hits, or for a metric that is no sum over the test rows.
    """
    if metric not in ("accuracy", "balanced_accuracy"):
        return None
    # Tasks with one target share its test rows, and each row counts once.
    leads: dict[tuple[str, str], list[Floats]] = defaultdict(list)
    for task in tasks:
        hits = _rows_of(result.hits, variant, task)
        if not {method, other} <= set(hits.method):
            return None
        listed = _rows_of(result.splits, variant, task).class_sizes.iloc[0]
        sizes = np.array(json.loads(listed))
        weights = np.full(sizes.sum(), 1 / sizes.sum())
        if metric == "balanced_accuracy":
            weights = np.repeat(1 / (len(sizes) * sizes), sizes)
        own, theirs = (_share_right(hits, name, len(weights)) for name in (method, other))
        leads[task.target, listed].append(weights * (own - theirs))
    return mcnemar_p(np.concatenate([np.sum(each, axis=0) for each in leads.values()]))


def _share_right(hits: pd.DataFrame, method: str, n_test: int) -> Floats:
    """Return, for each test row, the share of the method's trials that got it right."""
    by_trial = [unpack_hits(text, n_test) for text in hits.hits[hits.method == method]]
    return np.mean(by_trial, axis=0)


def _rows_of(table: pd.DataFrame, variant: StoredVariant, task: Task) -> pd.DataFrame:
    is_task = (table.source == task.source) & (table.target == task.target)
    return table[is_task & (table.variant == variant.label)]
