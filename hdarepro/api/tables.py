"""Tables from results."""

import re
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

from hdarepro.analysis.narrowing import narrowed
from hdarepro.analysis.ranks import rank_methods
from hdarepro.api.loading import GivenResults, Names, gather, listed, listed_tasks
from hdarepro.errors import InputError, check_known
from hdarepro.reports.accuracy import result_tables
from hdarepro.reports.arranging import stacked, transposed
from hdarepro.reports.formats import FORMATS, remark, render
from hdarepro.reports.latex import label_for
from hdarepro.reports.leaderboard import leaderboard_table, time_table
from hdarepro.reports.ranking import rank_table
from hdarepro.reports.table import READING, Table, marked
from hdarepro.results.stored import METRICS, Result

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
        from hdarepro.api.citing import with_citations  # the methods are slow to import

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
