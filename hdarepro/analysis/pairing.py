"""The paired difference of two columns, and the test that their trials allow."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from hdarepro.analysis.statistics import Effect, holm, mcnemar_p
from hdarepro.analysis.summary import Scores
from hdarepro.arrays import Floats
from hdarepro.config.fields import Task
from hdarepro.results.stored import Result
from hdarepro.results.tables import unpack_hits

T_TEST, MCNEMAR = "paired t-test", "exact McNemar test"
# The keys of a spec that decide which rows are tested.
_TEST_ROWS: dict[str, Any] = dict.fromkeys(("dataset", "seed", "classes", "splits"), True) | {
    "target": {"features", "labeled_per_class", "subset", "test_fraction"}
}

Column = tuple[str, str]  # a variant's label and a method's id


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
    def of(cls, result: Result, variants: Sequence[str], tasks: Sequence[Task]) -> "Splits":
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
    result: Result, reference: Column, others: Sequence[Column], tasks: Sequence[Task], metric: str
) -> dict[Column, PairedTest]:
    """Test each of the others that has scores against one column, with Holm's correction."""
    found = {c: paired_test(result, c, reference, tasks, metric) for c in others if c != reference}
    tests = {column: test for column, test in found.items() if test}
    corrected = holm([test.p for test in tests.values()])
    return {name: tests[name]._replace(p=p) for name, p in zip(tests, corrected, strict=True)}


def paired_test(
    result: Result, one: Column, other: Column, tasks: Sequence[Task], metric: str
) -> PairedTest | None:
    """Test one column less another on these tasks. None without scores or a fitting test."""
    splits, trials, means = Splits.of(result, [one[0], other[0]], tasks), result.trials, []
    for label, method in (one, other):
        is_own = (trials.variant == label) & (trials.method == method)
        jobs = trials[is_own & trials.target.isin([task.target for task in tasks])]
        means.append(Scores(jobs, metric).block_means(method, splits.tasks))
    if (differences := splits.differences(*means)) is None:
        return None
    if splits.count > 1:
        effect = Effect.of(differences)
        return PairedTest(effect.mean, effect.p_against(0), T_TEST)
    p = single_run_p(result, one, other, splits.tasks, metric)
    return None if p is None else PairedTest(float(differences[0]), p, MCNEMAR)


def single_run_p(
    result: Result, one: Column, other: Column, tasks: Sequence[Task], metric: str
) -> float | None:
    """Return McNemar's p for two columns on one split.

    It is None without stored hits, on other test rows, or for a metric that is no sum over them.
    """
    specs = {variant.label: variant.spec for variant in result.manifest.variants}
    ours, theirs = (specs[label].model_dump(include=_TEST_ROWS) for label, _ in (one, other))
    if metric not in ("accuracy", "balanced_accuracy") or ours != theirs:
        return None
    # Tasks with one target share its test rows, and each row counts once.
    leads: dict[tuple[str, str], list[Floats]] = defaultdict(list)
    for task in tasks:
        hits = [_hits_of(result, column, task) for column in (one, other)]
        if not all(hits):
            return None
        listed = _rows_of(result.splits, one[0], task).class_sizes.iloc[0]
        sizes = np.array(json.loads(listed))
        weights = np.full(sizes.sum(), 1 / sizes.sum())
        if metric == "balanced_accuracy":
            weights = np.repeat(1 / (len(sizes) * sizes), sizes)
        first, second = (_share_right(each, len(weights)) for each in hits)
        leads[task.target, listed].append(weights * (first - second))
    return mcnemar_p(np.concatenate([np.sum(each, axis=0) for each in leads.values()]))


def _hits_of(result: Result, column: Column, task: Task) -> list[str]:
    hits = _rows_of(result.hits, column[0], task)
    return hits.hits[hits.method == column[1]].tolist()


def _share_right(hits: list[str], n_test: int) -> Floats:
    """Return, for each test row, the share of these trials that got it right."""
    return np.mean([unpack_hits(text, n_test) for text in hits], axis=0)


def _rows_of(table: pd.DataFrame, variant: str, task: Task) -> pd.DataFrame:
    is_task = (table.source == task.source) & (table.target == task.target)
    return table[is_task & (table.variant == variant)]
