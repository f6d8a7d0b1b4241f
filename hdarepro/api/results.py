"""Opening stored results, and choosing among them."""

import logging
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

import pandas as pd

from hdarepro.analysis.summary import Scores, quotation, quoted_summary
from hdarepro.comparison.runs import paper_order
from hdarepro.config.fields import Task, parse_task
from hdarepro.errors import InputError, check_known, located
from hdarepro.names import METRICS
from hdarepro.reports.formats import render
from hdarepro.reports.tables.accuracy import result_tables
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import PARTIAL, Result, load_results

log = logging.getLogger(__name__)

GivenResult = Result | str | PathLike[str]
GivenResults = GivenResult | Sequence[GivenResult]
Names = str | Sequence[str] | None  # a list, or text with commas


class RunResult(Result):
    """One experiment's result, as `run` and `load` return it. Printing it shows its tables.

    Attributes
    ----------
    trials : DataFrame
        A row for each method in each trial of each task, with its scores in percent.
    diagnostics : DataFrame
        What the methods reported as they ran, such as the score after each round.
    manifest : Manifest
        The config, the parameters, the data's checksums and the versions that were used.
    folder : Path or None
        Where it is stored.

    Examples
    --------
    >>> import hdarepro
    >>> result = hdarepro.run("quickstart", trials=2, methods=["svm"], jobs=1)
    >>> result.trials.trial.unique().tolist()
    [1, 2]
    """

    @classmethod
    def of(cls, result: Result) -> Self:
        """Return a stored result as a `RunResult`, which shares its tables."""
        return cls(**vars(result))

    def summary(self, metric: str | None = None) -> pd.DataFrame:
        """Return a row for each variant, task and method, with its mean over the trials.

        Parameters
        ----------
        metric : str, default=None
            accuracy, balanced_accuracy, macro_f1 or divergence. By default each variant's own.

        Returns
        -------
        DataFrame
            `mean` and `std`, the sample standard deviation, are NaN where a trial has no score,
            since the trials that are left would flatter the method. `count` trials have a score,
            and `failed` trials failed. `fallback` marks stand-in data. `quoted` names the source
            of a value that was not computed here, and is empty otherwise.

        Examples
        --------
        >>> import hdarepro
        >>> result = hdarepro.run("quickstart", trials=2, methods=["svm"], jobs=1)
        >>> result.summary().loc[0, ["method", "count", "failed"]].to_dict()
        {'method': 'svm', 'count': 2, 'failed': 0}
        """
        rows: list[dict[str, Any]] = []
        for variant in self.manifest.variants:
            name = check_known("metric", metric or variant.spec.metric, METRICS)
            rows += self._summary_rows(variant, name)
        return pd.DataFrame(rows).astype({"mean": float, "std": float})

    def _summary_rows(self, variant: StoredVariant, metric: str) -> Iterator[dict[str, Any]]:
        jobs = self.jobs(variant)
        scores = Scores(jobs, metric)
        for task in variant.spec.tasks:
            of_task = jobs[(jobs.source == task.source) & (jobs.target == task.target)]
            for method in variant.spec.methods:
                own, found = of_task[of_task.method == method], scores.summary(method, [task])
                quoted = quotation(self, variant, method)
                if quoted and metric == variant.spec.metric:
                    found = quoted_summary(quoted, [task])
                yield task._asdict() | {
                    "variant": variant.label,
                    "method": method,
                    "metric": metric,
                    "mean": found.mean if found else None,
                    "std": found.std if found else None,
                    "count": own[metric].count(),
                    "failed": own.status.eq("failed").sum(),
                    "fallback": own.fallback.any(),
                    "quoted": quoted.source if quoted else "",
                }

    def __repr__(self) -> str:
        return render(result_tables(self), "text")

    def _repr_html_(self) -> str:
        return render(result_tables(self), "html")


def load(folder: str | PathLike[str]) -> RunResult:
    """Open the result that `run` stored in a folder.

    Parameters
    ----------
    folder : str or path
        One experiment's folder, such as results/quickstart.

    Returns
    -------
    RunResult

    Examples
    --------
    >>> import hdarepro
    >>> _ = hdarepro.run("quickstart", out="results", trials=1, methods=["svm"], jobs=1)
    >>> hdarepro.load("results/quickstart").trials.method.unique().tolist()
    ['svm']
    """
    first, *others = load_results(Path(folder))
    if others:
        raise InputError(f"{folder} holds several results; name one, such as {first.folder}")
    return RunResult.of(first)


def gather(
    given: GivenResults, supporting: bool = True, quick_tries: bool = False
) -> tuple[list[Result], list[Result]]:
    """Open the given results. Return those to show, and those that were left out.

    They come as given, and those of one folder in the papers' order. Without `supporting`, only
    those at a folder's top are shown, and no supporting run, unless it has no others. NAME.partial
    is taken only with `quick_tries`, or by its name. A damaged folder among others costs a warning.
    """
    shown: list[Result] = []
    left_out: list[Result] = []
    for item in [given] if isinstance(given, Result | str | PathLike) else given:
        if isinstance(item, Result):
            shown.append(item)
            continue
        found = load_results(Path(item), lambda error: log.warning("warning: %s", error))
        found = [each for each in found if quick_tries or not each.name.endswith(PARTIAL)] or found
        shows_all = supporting or not any(_is_main(result, Path(item)) for result in found)
        for result in sorted(found, key=paper_order):
            (shown if shows_all or _is_main(result, Path(item)) else left_out).append(result)
    if not shown:
        raise InputError("no result was given")
    distinct = {_identity(result): result for result in shown}
    return list(distinct.values()), [each for each in left_out if _identity(each) not in distinct]


def listed(names: Names) -> list[str] | None:
    """Return names as a list, also where they are one text with commas."""
    if isinstance(names, str):
        return [name.strip() for name in names.split(",")]
    return None if names is None else list(names)


def listed_tasks(tasks: Names) -> list[Task] | None:
    """Return the tasks that texts such as "amazon:dslr" name."""
    with located("tasks", ValueError):
        return [parse_task(text) for text in listed(tasks) or ()] or None


def listed_variants(variants: str | Sequence[str] | None) -> list[str] | None:
    """Return variants' labels as a list. One text is one label, since a label may hold commas."""
    return listed([variants] if isinstance(variants, str) else variants)


def _is_main(result: Result, folder: Path) -> bool:
    is_on_top = result.folder is not None and result.folder.parent == folder.expanduser()
    return is_on_top and not result.manifest.config.supporting


def _identity(result: Result) -> Path | int:
    return result.folder.resolve() if result.folder else id(result)
