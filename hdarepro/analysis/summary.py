"""What a result's columns are called, and their means over trials and tasks."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from hdarepro.arrays import Floats
from hdarepro.config.fields import REST, Task, pool_members
from hdarepro.datasets.catalogue import dataset_files, find_dataset
from hdarepro.results.manifest import Manifest, Quotation, StoredSpec, StoredVariant
from hdarepro.results.stored import Result


def headings(manifest: Manifest) -> dict[str, str]:
    """Return each column's heading, by its id. Columns that would share one also show their ids."""
    labels = {
        name: column.label or manifest.headings.get(name, name)
        for variant in manifest.variants
        for name, column in variant.spec.methods.items()
    }
    uses = Counter(labels.values())
    return {name: text if uses[text] == 1 else f"{text} ({name})" for name, text in labels.items()}


class Summary(NamedTuple):
    """The mean of some trials' scores."""

    mean: float
    std: float | None  # the sample standard deviation; None for a single run
    n: int

    @classmethod
    def of(cls, values: Floats) -> "Summary":
        std = float(np.std(values, ddof=1)) if len(values) > 1 else None
        return cls(float(np.mean(values)), std, len(values))


class Scores:
    """One metric of one variant's jobs. A job without a score withholds every mean it is in."""

    def __init__(self, jobs: pd.DataFrame, metric: str) -> None:
        values, statuses = jobs[metric].to_numpy(float), jobs.status.to_numpy()
        groups: Any = jobs.groupby(["method", "source", "target"]).indices
        rows = {(method, Task(*task)): at for (method, *task), at in groups.items()}
        self._values: dict[tuple[str, Task], Floats] = {key: values[at] for key, at in rows.items()}
        self._statuses = {key: statuses[at].tolist() for key, at in rows.items()}
        stand_ins = jobs[jobs.fallback]
        self.fallback_tasks = set(map(Task, stand_ins.source, stand_ins.target))

    def block_means(self, method: str, tasks: Sequence[Task]) -> Floats | None:
        """Return each trial's mean over the tasks, or None if one of those jobs has no score."""
        if not tasks or any((method, task) not in self._values for task in tasks):
            return None
        means = np.mean([self._values[method, task] for task in tasks], axis=0)
        return None if np.isnan(means).any() else means

    def summary(self, method: str, tasks: Sequence[Task]) -> Summary | None:
        """Return the mean and spread over the trials of `block_means`."""
        means = self.block_means(method, tasks)
        return None if means is None else Summary.of(means)

    def why_missing(self, method: str, tasks: Sequence[Task]) -> str:
        """Return what a table shows in place of a mean that is withheld."""
        statuses = [status for task in tasks for status in self._statuses.get((method, task), [])]
        if "failed" in statuses:
            return f"{statuses.count('failed')} of {len(statuses)} failed"
        return "n/a" if "not_applicable" in statuses else "–"


def quotation(result: Result, variant: StoredVariant, method: str) -> Quotation | None:
    """Return a quoted column's values and source, or None for a column that was computed."""
    return result.manifest.quoted.get(variant.label, {}).get(method)


def quoted_summary(quoted: Quotation, tasks: Sequence[Task]) -> Summary | None:
    """Return a task's quoted value, or the mean of several. None if one of them is not quoted."""
    if any(task not in quoted.scores for task in tasks):
        return None
    scores = [quoted.scores[task] for task in tasks]
    std = scores[0].std if len(scores) == 1 else None
    return Summary(float(np.mean([score.mean for score in scores])), std, 0)


def job_seconds(result: Result, variants: Sequence[StoredVariant], method: str) -> float | None:
    """Return the mean time of a method's jobs in these variants, if each has a time and a score."""
    run_here = [v.label for v in variants if method in v.spec.methods]
    jobs = result.trials[(result.trials.method == method) & result.trials.variant.isin(run_here)]
    totals = [result.manifest.variant_seconds.get(label, {}).get(method, 0) for label in run_here]
    if jobs.empty or not all(totals) or (jobs.status != "ok").any():
        return None
    return sum(totals) / len(jobs)


def shown_task(spec: StoredSpec, task: Task) -> Task:
    """Return a task as tables name it: rest → a, if its source pools all the other domains."""
    members = pool_members(task.source, domains := spec.own_domains)
    if len(members) > 1 and isinstance(spec.dataset, str) and spec.dataset in dataset_files():
        types = find_dataset(spec.dataset).domains
        domains = types.get(spec.source.features or "", next(iter(types.values())))
    is_rest = len(members) > 1 and {*members, task.target} == {*domains, task.target}
    return Task(REST, task.target) if is_rest and REST not in domains else task
