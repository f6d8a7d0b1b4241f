"""A result as a notebook shows it."""

from typing import Self

import numpy as np
import pandas as pd

from hdarepro.analysis.summary import Scores
from hdarepro.errors import check_known
from hdarepro.reports.accuracy import result_tables
from hdarepro.reports.formats import render
from hdarepro.results.stored import METRICS, Result

_SUMMARY = "source target variant method metric mean std count failed fallback"


class RunResult(Result):
    """A result that can summarise and show itself."""

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(**vars(result))

    def summary(self, metric: str | None = None) -> pd.DataFrame:
        """A row for each task, variant and method, with the `mean` and `std` over its trials.

        `std` is the sample standard deviation. Both are NaN where a trial has no score, since the
        trials that are left would flatter the method. `count` trials have a score, `failed` trials
        failed, and `fallback` marks stand-in data. `metric` is by default each variant's own.
        """
        rows = []
        for variant in self.manifest.variants:
            name = check_known("metric", metric or variant.spec.metric, METRICS)
            scores = Scores(self.jobs(variant), name)
            cells = self.jobs(variant).groupby(["source", "target", "method"])
            for task in variant.spec.tasks:
                for method in variant.spec.methods:
                    jobs, found = cells.get_group((*task, method)), scores.summary(method, [task])
                    mean, std = (found.mean, found.std) if found else (np.nan, np.nan)
                    counts = jobs[name].count(), jobs.status.eq("failed").sum()
                    cell = *task, variant.label, method, name
                    rows.append((*cell, mean, std, *counts, task in scores.fallback_tasks))
        return pd.DataFrame(rows, columns=_SUMMARY.split()).astype({"mean": float, "std": float})

    def __repr__(self) -> str:
        return render(result_tables(self), "text")

    def _repr_html_(self) -> str:
        return render(result_tables(self), "html")
