"""Opening stored results, and making tables of them."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from hdarepro.analysis.narrowing import narrowed
from hdarepro.analysis.ranks import rank_methods
from hdarepro.analysis.summary import Scores
from hdarepro.analysis.verdicts.blocks import paper_order
from hdarepro.config.fields import Task, parse_task
from hdarepro.errors import InputError, check_known, located
from hdarepro.reports.formats import FORMATS, remark, render
from hdarepro.reports.formats.latex import label_for
from hdarepro.reports.tables.accuracy import result_tables
from hdarepro.reports.tables.arranging import stacked, transposed
from hdarepro.reports.tables.leaderboard import leaderboard_table, time_table
from hdarepro.reports.tables.ranking import rank_table
from hdarepro.reports.tables.table import READING, Table, marked
from hdarepro.results.stored import METRICS, Result, holds_result, load_results

log = logging.getLogger(__name__)

GivenResults = Result | str | PathLike[str] | Sequence[Result | str | PathLike[str]]
Names = str | Sequence[str] | None  # a list, or text with commas


def load(folder: str | PathLike[str]) -> "RunResult":
    """The result that `run` stored in this folder, such as results/quickstart."""
    first, *others = load_results(Path(folder).expanduser())
    if others:
        raise InputError(f"{folder} holds several results; name one, such as {first.folder}")
    return RunResult.of(first)


def gather(given: GivenResults, supporting: bool = True) -> tuple[list[Result], list[Result]]:
    """The results to show, as given and then in the papers' order, and those left out.

    Without `supporting`, a folder's supporting runs are left out, unless it has no others. One that
    is named itself is always shown. A damaged folder among others costs a warning.
    """
    shown: list[Result] = []
    left_out: list[Result] = []
    for item in [given] if isinstance(given, Result | str | PathLike) else given:
        if isinstance(item, Result):
            shown.append(item)
            continue
        path = Path(item).expanduser()
        found = load_results(path, on_damaged=lambda error: log.warning("warning: %s", error))
        found = found if holds_result(path) else sorted(found, key=paper_order)
        is_filtered = not supporting and not all(r.manifest.config.supporting for r in found)
        for result in found:
            is_left_out = is_filtered and result.manifest.config.supporting
            (left_out if is_left_out else shown).append(result)
    if not shown:
        raise InputError("no result was given")
    distinct = {r.folder.resolve() if r.folder else id(r): r for r in shown}
    missed = [r for r in left_out if r.folder and r.folder.resolve() not in distinct]
    return list(distinct.values()), missed


def listed(names: Names) -> list[str] | None:
    if isinstance(names, str):
        return [name.strip() for name in names.split(",")]
    return None if names is None else list(names)


def listed_tasks(tasks: Names) -> list[Task] | None:
    with located("tasks", ValueError):
        return [parse_task(text) for text in listed(tasks) or ()] or None


VIEWS = "scores", "summary", "ranks", "time"


def table(
    results: GivenResults,
    format: str = "text",
    *,
    show: str = "scores",
    metric: str | None = None,
    methods: Names = None,
    tasks: Names = None,
    variants: str | Sequence[str] | None = None,
    supporting: bool = False,
    against: str | None = None,
    time: bool = False,
    blocks: bool = False,
    transpose: bool = False,
    caption: str | None = None,
    label: str | None = None,
    cite: bool = False,
    terminal: bool = False,
) -> str:
    """The tables of some results, as text.

    Parameters
    ----------
    results : a result, a result's folder, a folder of results, or a list of these.
    format : text, markdown, latex, csv or html.
    show : `scores` by task; a `summary` of benchmark by method; mean `ranks`; or `time`.
    metric : the score to show. Default: each experiment's own.
    methods, tasks, variants : show only these. The columns take the order of `methods`.
    supporting : also show a folder's supporting runs. CSV of scores always has them.
    against : a column's id. Scores that differ significantly from it are marked.
    time : add a row with each method's seconds.
    blocks : set all the tables in one.
    transpose : make the methods rows.
    caption, label : the title, and LaTeX's label.
    cite : in LaTeX, cite each method and data set by the keys that `bibtex` gives.
    terminal : in text, make the best bold by terminal escapes.
    """
    check_known("format", format, FORMATS)
    check_known("view", show, VIEWS)
    _check_options(show, metric, against, time, label)
    is_data = format == "csv" and show == "scores"
    found, left_out = gather(results, supporting or is_data)
    if is_data and isinstance(results, str | PathLike):
        found.sort(key=lambda result: result.name)  # programs know its columns by their places
    labels = [variants] if isinstance(variants, str) else variants
    found = narrowed(found, listed(methods), listed_tasks(tasks), labels)
    if against is not None:
        specs = [variant.spec for result in found for variant in result.manifest.variants]
        check_known("column", against, (name for spec in specs for name in spec.methods))

    if show == "summary":
        tables = [leaderboard_table(found, metric, against)]
    elif show == "ranks":
        tables = [rank_table(found, rank_methods(found, metric, keep_methods=bool(methods)))]
    elif show == "time":
        tables = [time_table(found)]
    else:
        options = {"time": time, "leaderboard": not (is_data or blocks)}
        tables = [t for r in found for t in result_tables(r, metric, against=against, **options)]
    if transpose:
        tables = list(map(transposed, tables))
    if blocks and len(tables) > 1:
        whole = stacked(tables, _common_title(found))
        tables = [replace(whole, label=label_for(*(result.name for result in found)))]
    tables = [_named(each, caption, label, len(tables)) for each in tables]
    if cite and format == "latex":
        from hdarepro.api.bibtex import with_citations  # the methods are slow to import

        tables = [with_citations(each, found) for each in tables]
    return render(tables, format, terminal) + remark(_left_out(len(left_out)), format)


def _check_options(
    show: str, metric: str | None, against: str | None, time: bool, label: str | None
) -> None:
    if metric is not None:
        check_known("metric", metric, METRICS)
    if against is not None and show in ("ranks", "time"):
        raise InputError(f"a table of {show} has no scores to test against '{against}'")
    if time and show == "ranks":
        raise InputError("a table of ranks has no row for the time; show the summary")
    if label is not None and not re.fullmatch(r"[\w:./+-]+", label, re.ASCII):
        raise InputError(f"the label '{label}' should have only A to Z, digits and : . / + - _")


def _common_title(results: Sequence[Result]) -> str:
    return results[0].manifest.title if len(results) == 1 else "Results"


def _named(table: Table, caption: str | None, label: str | None, n_tables: int) -> Table:
    """Among several tables, each keeps its own title after the caption."""
    if caption is None:
        title = table.title
    elif n_tables > 1:
        title = f"{caption.removesuffix('.')}: {table.title}"
    else:
        title = marked(caption, f" {READING}", table.title.endswith(READING))
    return replace(table, title=title, label=label or table.label)


def _left_out(count: int) -> str:
    if count == 0:
        return ""
    runs = "1 supporting run was" if count == 1 else f"{count} supporting runs were"
    return f"{runs} left out; --all shows every run."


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
