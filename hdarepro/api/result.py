"""A result as a notebook shows it."""

from typing import Self

import pandas as pd

from hdarepro.reports.accuracy import result_tables
from hdarepro.reports.formats import render
from hdarepro.results.stored import Result


class RunResult(Result):
    """A result that can summarise and show itself."""

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(**vars(result))

    def summary(self, metric: str | None = None) -> pd.DataFrame:
        """The mean and sample standard deviation over trials, for each task and method."""
        keys = ["source", "target", "variant", "method"]
        scores = self.trials.groupby(keys, sort=False)[metric or self.manifest.config.metric]
        return scores.agg(["mean", "std", "count"]).reset_index()

    def __repr__(self) -> str:
        return render(result_tables(self), "text")
