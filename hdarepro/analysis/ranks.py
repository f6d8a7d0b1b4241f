"""Mean ranks over tasks, with the tests of Friedman and Nemenyi (Demšar, JMLR 2006)."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from hdarepro.analysis.narrowing import with_only
from hdarepro.analysis.statistics import LEVEL
from hdarepro.analysis.summary import Scores, headings
from hdarepro.config.fields import Task, pool_members
from hdarepro.datasets.catalogue import dataset_files, find_dataset
from hdarepro.datasets.files.spec import IN_MEMORY
from hdarepro.errors import InputError
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result

# The keys of a spec that decide which rows every method gets, and how they are prepared.
_SAMPLING: dict[str, Any] = {
    "source": {"per_class"},
    "target": {"labeled_per_class", "subset", "test_fraction"},
    **dict.fromkeys(("classes", "splits", "divergence_sizes"), True),
}
_PREPROCESSING = {"source": {"preprocess", "preprocess_each"}, "target": {"preprocess"}}
_MAX_NAMED = 4  # runs in a note


@dataclass(frozen=True)
class Ranking:
    """The methods' ranks in each task, and what follows from them."""

    ranks: pd.DataFrame  # a row for each task and a column for each method; 1 is the best
    metrics: list[str]
    notes: list[str]  # what was left out or merged
    results: list[Result] = field(default_factory=list)  # cut down to the variants that count

    @cached_property
    def means(self) -> "pd.Series[float]":
        """Each method's mean rank, the best first."""
        return self.ranks.mean().sort_values(kind="stable")

    @cached_property
    def statistic(self) -> float:
        """Friedman's χ², corrected for ties."""
        n_methods = len(self.means)
        centred = self.ranks.to_numpy() - (n_methods + 1) / 2
        total = np.sum(centred**2)
        return float((n_methods - 1) * np.sum(centred.sum(axis=0) ** 2) / total) if total else 0.0

    @property
    def p(self) -> float:
        return float(chdtrc(len(self.means) - 1, self.statistic))

    @cached_property
    def critical_difference(self) -> float:
        """Nemenyi's: two mean ranks that are further apart differ significantly."""
        from scipy.stats import studentized_range  # slow to import

        n_tasks, n_methods = self.ranks.shape
        q = studentized_range.ppf(1 - LEVEL, n_methods, np.inf)
        return float(q * np.sqrt(n_methods * (n_methods + 1) / (12 * n_tasks)))

    def groups(self) -> list[list[str]]:
        """Return the longest runs of methods that are not told apart, the best first.

        All the methods are one run unless Friedman's test finds a difference.
        """
        if self.p >= LEVEL:
            return [list(self.means.index)]
        groups: list[list[str]] = []
        for mean in self.means:
            near = list(self.means.index[self.means.between(mean, mean + self.critical_difference)])
            if len(near) > 1 and not (groups and near[-1] == groups[-1][-1]):
                groups.append(near)
        return groups

    def findings(self) -> str:
        """Return the outcome of both tests, as sentences."""
        n_tasks, n_methods = self.ranks.shape
        p = "p < 0.001" if self.p < 0.001 else f"p = {self.p:.3f}"
        return (
            f"Friedman's test over {n_tasks} tasks: χ²({n_methods - 1}) = {self.statistic:.1f}, "
            f"{p}. Nemenyi's critical difference at {LEVEL:.0%} is {self.critical_difference:.2f}. "
            "Both take tasks to be independent, which those that share a domain are not."
        )


def rank_methods(
    results: Sequence[Result], metric: str | None = None, keep_methods: bool = False
) -> Ranking:
    """Rank the methods' mean scores in each task.

    A task counts once, however many variants hold it. A method that lacks a task is left out or,
    with `keep_methods`, that task is.
    """
    cells = pd.DataFrame(_cells(results, metric))
    notes = [
        f"Left out where {reason}: {', '.join(group.method.unique())}."
        for reason, group in cells[cells.unranked != ""].groupby("unranked")
    ]
    cells, repeats = _first_settings(cells[cells.unranked == ""])
    if not repeats.empty:
        notes.append(_note_on_repeats(cells, repeats))
    by_task = cells.groupby(["task", "method"], sort=False).score
    if by_task.size().max() > 1:
        notes.append("Runs with the same settings count once, with their mean.")
    scores = by_task.agg(lambda runs: runs.mean(skipna=False)).unstack()
    scores = scores.reindex(columns=cells.method.unique())
    complete = scores.dropna(axis="index" if keep_methods else "columns")
    if lacking := [name for name in scores.columns if name not in complete.columns]:
        notes.append(f"Left out, for want of a score in every task: {', '.join(lacking)}.")
    if n_lacking := len(scores) - len(complete):
        notes.append(f"Left out, for want of a score of every method: {n_lacking} of the tasks.")
    if min(complete.shape) < 2:
        raise InputError(
            "ranks need two or more methods with scores on the same two or more tasks; "
            f"choose the experiments, or name the methods. {''.join(notes[:1])}".strip()
        )
    ranks = complete.round(6).rank(axis="columns", ascending=False)  # round-off breaks no tie
    counted = cells[cells.task.isin(complete.index) & cells.method.isin(complete.columns)]
    return Ranking(ranks, list(counted.metric.unique()), notes, _parts(results, counted))


def _first_settings(cells: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split the cells into those that count and those that repeat a task with other settings.

    The first run of a task fixes how its rows are drawn, and a method's first run on such rows
    fixes its settings. A sweep comes after every other run.
    """
    cells = cells.sort_values("is_swept", kind="stable")
    kept = cells[cells.sampling == cells.groupby("task").sampling.transform("first")]
    kept = kept[kept.settings == kept.groupby(["task", "method"]).settings.transform("first")]
    return kept, cells.drop(index=kept.index)


def _note_on_repeats(cells: pd.DataFrame, repeats: pd.DataFrame) -> str:
    first_runs = cells[cells.task.isin(repeats.task)].drop_duplicates("task").run
    return (
        f"A task counts once, as it was first run ({_listing(first_runs)}). "
        f"Left out, where they repeat it with other settings: {_listing(repeats.run)}."
    )


def _listing(runs: "pd.Series[str]") -> str:
    names = list(runs.unique())
    more = f"; and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else ""
    return "; ".join(names[:_MAX_NAMED]) + more


def _parts(results: Sequence[Result], cells: pd.DataFrame) -> list[Result]:
    """Return the results with only the variants that these cells come from."""
    parts = []
    for place, result in enumerate(results):
        labels = set(cells.variant[cells.place == place])
        if variants := [each for each in result.manifest.variants if each.label in labels]:
            parts.append(with_only(result, variants))
    return parts


def _cells(results: Sequence[Result], metric: str | None) -> Iterator[dict[str, Any]]:
    """Yield every cell of the results, with the run that it belongs to."""
    for place, result in enumerate(results):
        for variant in result.manifest.variants:
            run = {
                "place": place,
                "variant": variant.label,
                "run": ", ".join(filter(None, [result.name, variant.label])),
                "is_swept": bool(variant.point),
            }
            for cell in _cells_of(result, variant, metric or variant.spec.metric):
                yield run | cell


def _cells_of(result: Result, variant: StoredVariant, metric: str) -> Iterator[dict[str, Any]]:
    """Yield a variant's cells. A higher `score` is a better one.

    `task`, `sampling` and `settings` are texts that are equal for the same data, the same way of
    drawing rows, and the same method.
    """
    spec, names = variant.spec, headings(result.manifest)
    scores = Scores(result.jobs(variant), metric)
    sampling = spec.model_dump(include=_SAMPLING)
    preprocessing = spec.model_dump(include=_PREPROCESSING)
    with_defaults = result.manifest.parameters.get(variant.label, {})
    for task in spec.tasks:
        for method, column in spec.methods.items():
            summary = scores.summary(method, [task])
            mean = summary.mean if summary else np.nan
            settings = column.model_dump(exclude={"label", "latex", "note", "published_as"})
            settings["use"] = column.use or method
            settings["params"] = with_defaults.get(method, {}) | column.params
            unranked = "tuned on the test labels" if column.is_oracle else ""
            yield {
                "task": _as_text(_data_of(result, variant, task), task, metric),
                "sampling": _as_text(sampling, task in scores.fallback_tasks),
                "settings": _as_text(settings, preprocessing),
                "method": names[method],
                "metric": metric,
                "unranked": "quoted" if column.quoted else unranked,
                "score": -mean if metric == "divergence" else mean,
            }


def _data_of(result: Result, variant: StoredVariant, task: Task) -> Any:
    """Return what tells a task's data from other data whose domains have the same names."""
    spec, manifest = variant.spec, result.manifest
    if isinstance(spec.dataset, str):
        known = find_dataset(spec.dataset) if spec.dataset in dataset_files() else None
        only_type = next(iter(known.features)) if known else None  # where a config names none
        return spec.dataset, spec.source.features or only_type, spec.target.features or only_type
    domains = spec.dataset["domains"]
    found: dict[str, Any] = {}
    for side in task:
        for name in pool_members(side, domains):
            keys = domains.get(name, {})
            if keys == IN_MEMORY:
                # Without a digest, each such result is taken for other data.
                digests = manifest.domain_digests.get(variant.label, {})
                found[name] = digests.get(name, str(result.folder or id(result)))
            else:  # the reader's keys, with a file's checksum in place of its path
                found[name] = {key: manifest.data.get(str(v), v) for key, v in keys.items()}
    return found


def _as_text(*values: Any) -> str:
    return json.dumps(values, sort_keys=True)
