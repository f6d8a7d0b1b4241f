"""Tables from results."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike

from hdarepro.analysis.narrowing import narrowed
from hdarepro.analysis.ranks import rank_methods
from hdarepro.api.results import (
    GivenResults,
    Names,
    gather,
    listed,
    listed_tasks,
    listed_variants,
)
from hdarepro.errors import InputError, check_known, printable
from hdarepro.names import METRICS
from hdarepro.reports.formats import FORMATS, remark, render
from hdarepro.reports.formats.latex import label_for, latex_text, latex_with_maths
from hdarepro.reports.tables.accuracy import result_tables, without_flags
from hdarepro.reports.tables.leaderboard import leaderboard_table, rank_table, time_table
from hdarepro.reports.tables.table import RECOVERED, Table, stacked, transposed, with_short_tasks
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result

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
    short_tasks: bool = False,
    caption: str | None = None,
    label: str | None = None,
    cite: bool = False,
    terminal: bool = False,
) -> str:
    """Return the tables of some results, as text.

    Parameters
    ----------
    results : RunResult, path, or list of these
        A path is one result's folder, or a folder of results.
    format : {"text", "markdown", "latex", "csv", "html"}, default="text"
        CSV of scores has every row of every result under one header, in the order of their names.
    show : {"scores", "summary", "ranks", "time"}, default="scores"
        Task by method; benchmark by method, with time; mean ranks; or time alone.
    metric : str, default=None
        accuracy, balanced_accuracy, macro_f1 or divergence. By default each experiment's own.
    methods, tasks, variants : str or list of str, default=None
        Show only these. The columns take the order of `methods`. A task is "source:target".
    supporting : bool, default=False
        Show all of a folder: also its supporting runs, and what is in `checks` and `field`.
    against : str, default=None
        A column's id, or a variant. Scores that differ significantly from it are marked.
    time : bool, default=False
        Add a row with each method's seconds.
    blocks : bool, default=False
        Set all the tables in one, each under its own title.
    transpose : bool, default=False
        Make the methods rows.
    short_tasks : bool, default=False
        Write amazon → dslr as A→D, with a note that spells the letters out.
    caption : str, default=None
        The title. In LaTeX, $...$ is maths and all else is plain text.
    label : str, default=None
        LaTeX's label. By default "tab:" and the result's name, then its variant.
    cite : bool, default=False
        In LaTeX, cite each method and data set by the keys that `bibtex` gives.
    terminal : bool, default=False
        In text, make the best bold by terminal escapes.

    Returns
    -------
    str

    Examples
    --------
    >>> import hdarepro
    >>> result = hdarepro.run("quickstart", trials=2, methods=["svm", "softmax"], jobs=1)
    >>> print(hdarepro.table(result, "markdown", short_tasks=True, caption="Digits"))
    **Digits**
    <BLANKLINE>
    | S → T | SVM | Softmax |
    | --- | ---: | ---: |
    | F→S | ...
    """
    check_known("format", format, FORMATS)
    _check_options(show, metric, against, time, label)
    is_data = format == "csv" and show == "scores"
    found, left_out = gather(results, supporting or is_data, quick_tries=supporting)
    if is_data and isinstance(results, str | PathLike):
        found.sort(key=lambda result: result.name)  # programs know its columns by their places
    shown = listed_variants(variants)
    if shown and against in {each.label for each in _variants(found)}:
        shown = [*shown, str(against)]
    found = narrowed(found, listed(methods), listed_tasks(tasks), shown)
    _check_against(against, found)
    found = [without_flags(result) if format == "latex" else result for result in found]

    if show == "summary":
        tables = [leaderboard_table(found, metric, against)]
    elif show == "ranks":
        tables = [rank_table(found, rank_methods(found, metric, keep_methods=bool(methods)))]
    elif show == "time":
        tables = [time_table(found)]
    else:
        tables_of = partial(result_tables, against=against, time=time, leaderboard=not blocks)
        tables = [each for result in found for each in tables_of(result, metric, form=format)]

    if transpose:
        tables = list(map(transposed, tables))
    if blocks and len(tables) > 1:
        whole = stacked(tables, found[0].manifest.title if len(found) == 1 else "Results")
        tables = [replace(whole, label=label_for(*(result.name for result in found)))]
    if short_tasks:
        tables = [with_short_tasks(each, [v.spec for v in _variants(found)]) for each in tables]
    if caption is not None:
        tables = [_captioned(each, caption, is_alone=len(tables) == 1) for each in tables]
    if label is not None:
        tables = [replace(each, label=label) for each in tables]
    if cite and format == "latex":
        from hdarepro.api.bibtex import with_citations  # the methods are slow to import

        tables = [with_citations(each, found) for each in tables]
    more = f"Left out: {len(left_out)} more. Add --all, or name a folder." if left_out else ""
    return render(tables, format, terminal) + remark(more, format)


def _variants(results: Sequence[Result]) -> list[StoredVariant]:
    return [variant for result in results for variant in result.manifest.variants]


def _check_options(
    show: str, metric: str | None, against: str | None, time: bool, label: str | None
) -> None:
    check_known("view", show, VIEWS)
    if metric is not None:
        check_known("metric", metric, METRICS)
    if against is not None and show in ("ranks", "time"):
        raise InputError(f"a table of {show} has no scores to test against '{against}'")
    if time and show == "ranks":
        raise InputError("a table of ranks has no row for the time; show the summary")
    if label is not None and not re.fullmatch(r"[\w:./+-]+", label, re.ASCII):
        raise InputError(f"the label '{label}' should have only A to Z, digits and : . / + - _")


def _check_against(against: str | None, results: Sequence[Result]) -> None:
    if against is None:
        return
    columns = [pair for variant in _variants(results) for pair in variant.spec.methods.items()]
    labels = [variant.label for variant in _variants(results) if variant.label]
    check_known("column or variant", against, [*(name for name, _ in columns), *labels])
    if against not in labels and all(each.quoted for name, each in columns if name == against):
        raise InputError(
            f"'{against}' is quoted, and has no trials to test against; name a column that was run"
        )


def _captioned(table: Table, caption: str, is_alone: bool) -> Table:
    """Return the table under a caption. It keeps its ⚠ and, among several, its own title."""
    if is_alone:
        rest = f" {RECOVERED}" if table.title.endswith(RECOVERED) else ""
    else:
        caption, rest = caption.removesuffix("."), f": {table.title}"
    latex = latex_with_maths(printable(caption)) + latex_text(printable(rest))
    return replace(table, title=caption + rest, latex_title=latex)
