"""Means over trials and tasks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from hdarepro.arrays import Floats
from hdarepro.config.fields import Task


class Summary(NamedTuple):
    mean: float
    std: float | None  # the sample standard deviation; None for a single run
    n: int

    @classmethod
    def of(cls, values: Floats) -> "Summary":
        std = float(np.std(values, ddof=1)) if len(values) > 1 else None
        return cls(float(np.mean(values)), std, len(values))


class Scores:
    """One metric of one variant's cells. A cell that has no score is NaN, and spoils its means."""

    def __init__(self, cells: pd.DataFrame, metric: str) -> None:
        self._values: dict[tuple[str, Task], Floats] = {}
        self._statuses: dict[tuple[str, Task], list[str]] = {}
        self.fallback_tasks: set[Task] = set()
        for (method, source, target), group in cells.groupby(["method", "source", "target"]):
            key = str(method), Task(str(source), str(target))
            self._values[key] = group[metric].to_numpy(float)
            self._statuses[key] = group.status.tolist()
            if group.fallback.any():
                self.fallback_tasks.add(key[1])

    def block_means(self, method: str, tasks: Sequence[Task]) -> Floats | None:
        """Each trial's mean over the tasks; None unless every one of those cells has a score."""
        if not tasks or any((method, task) not in self._values for task in tasks):
            return None
        means = np.mean([self._values[method, task] for task in tasks], axis=0)
        return None if np.isnan(means).any() else means

    def summary(self, method: str, tasks: Sequence[Task]) -> Summary | None:
        means = self.block_means(method, tasks)
        return None if means is None else Summary.of(means)

    def why_missing(self, method: str, tasks: Sequence[Task]) -> str:
        statuses = [status for task in tasks for status in self._statuses.get((method, task), [])]
        if "failed" in statuses:
            return f"{statuses.count('failed')} of {len(statuses)} failed"
        return "n/a" if "not_applicable" in statuses else "–"
