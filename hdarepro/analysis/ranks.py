"""Mean ranks over tasks, with the tests of Friedman and Nemenyi (Demšar, JMLR 2006)."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from hdarepro.analysis.headings import headings
from hdarepro.analysis.statistics import LEVEL
from hdarepro.analysis.summary import Scores
from hdarepro.errors import InputError
from hdarepro.results.stored import Result


@dataclass(frozen=True)
class Ranking:
    ranks: pd.DataFrame  # a row for each task and a column for each method; 1 is the best
    metrics: list[str]
    notes: list[str]  # what was left out or merged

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
        """The longest runs of methods not told apart; one of all, unless Friedman's p is low."""
        if self.p >= LEVEL:
            return [list(self.means.index)]
        groups: list[list[str]] = []
        for mean in self.means:
            near = list(self.means.index[self.means.between(mean, mean + self.critical_difference)])
            if len(near) > 1 and not (groups and near[-1] == groups[-1][-1]):
                groups.append(near)
        return groups

    def findings(self) -> str:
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

    A method that lacks a task is left out or, with `keep_methods`, that task is.
    """
    means, notes = _means(results, metric), []
    if oracles := list(means.method[means.is_oracle].unique()):
        notes.append(f"Left out, as tuned on the test labels: {', '.join(oracles)}.")
    means = means[~means.is_oracle]
    by_task = means.groupby(["task", "method"], sort=False).score
    if by_task.size().max() > 1:
        notes.append("A task that was run several times counts once, with the mean of its runs.")
    scores = by_task.agg(lambda runs: runs.mean(skipna=False)).unstack()
    scores = scores.reindex(columns=means.method.unique())
    complete = scores.dropna(axis="index" if keep_methods else "columns")
    if lacking := [name for name in scores.columns if name not in complete.columns]:
        notes.append(f"Left out, for want of a score in every task: {', '.join(lacking)}.")
    if n_lacking := len(scores) - len(complete):
        notes.append(f"Left out, for want of a score of every method: {n_lacking} of the tasks.")
    if min(complete.shape) < 2:
        raise InputError(
            "ranks need two or more methods with scores on the same two or more tasks; "
            "choose the experiments, or name the methods"
        )
    ranks = complete.round(6).rank(axis="columns", ascending=False)  # round-off breaks no tie
    return Ranking(ranks, list(means.metric.unique()), notes)


def _means(results: Sequence[Result], chosen_metric: str | None) -> pd.DataFrame:
    """A row for each cell. A higher `score` is a better one."""
    rows = []
    for result in results:
        names = headings(result.manifest)
        for variant in result.manifest.variants:
            spec = variant.spec
            metric = chosen_metric or spec.metric
            scores = Scores(result.jobs(variant), metric)
            data = spec.dataset, spec.source.features, spec.target.features, metric
            for task in spec.tasks:
                for method, column in spec.methods.items():
                    summary = scores.summary(method, [task])
                    mean = summary.mean if summary else np.nan
                    score = -mean if metric == "divergence" else mean
                    key = json.dumps([*data, *task], sort_keys=True)
                    rows.append((key, names[method], metric, column.is_oracle, score))
    return pd.DataFrame(rows, columns=["task", "method", "metric", "is_oracle", "score"])
