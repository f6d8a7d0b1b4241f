"""Opening stored results, and making tables of them."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import pandas as pd

from hdarepro.analysis.narrowing import narrowed
from hdarepro.analysis.ranks import rank_methods
from hdarepro.analysis.summary import Scores, quotation, quoted_summary
from hdarepro.analysis.times import is_built_in
from hdarepro.analysis.verdicts.blocks import paper_order
from hdarepro.config.fields import Task, parse_task
from hdarepro.config.shipped import shipped_configs
from hdarepro.errors import InputError, check_known, located, printable
from hdarepro.reports.formats import FORMATS, remark, render
from hdarepro.reports.formats.latex import label_for
from hdarepro.reports.formats.latex_text import latex_text, latex_with_maths
from hdarepro.reports.tables.accuracy import result_tables
from hdarepro.reports.tables.arranging import stacked, transposed, with_short_tasks
from hdarepro.reports.tables.leaderboard import leaderboard_table, time_table
from hdarepro.reports.tables.ranking import rank_table
from hdarepro.reports.tables.table import READING, Table
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import METRICS, Result, holds_result, load_results

log = logging.getLogger(__name__)

GivenResult = Result | str | PathLike[str]
GivenResults = GivenResult | Sequence[GivenResult]
Names = str | Sequence[str] | None  # a list, or text with commas

VIEWS = "scores", "summary", "ranks", "time"
# The shipped configs whose tables a folder shows only on request, by the start of their names.
_FURTHER = {"field_": "field table", "leaderboard": "leaderboard"}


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
    first, *others = load_results(Path(folder).expanduser())
    if others:
        raise InputError(f"{folder} holds several results; name one, such as {first.folder}")
    return RunResult.of(first)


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
        Show all of a folder: also the field's tables, the leaderboards and the supporting runs.
    against : str, default=None
        A column's id. Scores that differ significantly from it are marked.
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
    found, supporting_runs = gather(results, supporting or is_data)
    if is_data and isinstance(results, str | PathLike):
        found.sort(key=lambda result: result.name)  # programs know its columns by their places
    found = narrowed(found, listed(methods), listed_tasks(tasks), listed_variants(variants))
    _check_against(against, found)
    further: list[Result] = []
    if show == "scores" and not (supporting or is_data):
        found, further = _set_further_aside(found, results)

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
        whole = stacked(tables, found[0].manifest.title if len(found) == 1 else "Results")
        tables = [replace(whole, label=label_for(*(result.name for result in found)))]
    if short_tasks:
        all_tasks = [task for variant in _variants(found) for task in variant.spec.tasks]
        tables = [with_short_tasks(each, all_tasks) for each in tables]
    if caption is not None:
        tables = [_captioned(each, caption, is_alone=len(tables) == 1) for each in tables]
    if label is not None:
        tables = [replace(each, label=label) for each in tables]
    if cite and format == "latex":
        from hdarepro.api.bibtex import with_citations  # the methods are slow to import

        tables = [with_citations(each, found) for each in tables]
    return render(tables, format, terminal) + remark(_left_out(further, supporting_runs), format)


def gather(given: GivenResults, supporting: bool = True) -> tuple[list[Result], list[Result]]:
    """Open the given results. Return those to show, and the supporting runs that were left out.

    They come as given, and those of one folder in the papers' order. Without `supporting`, a
    folder's supporting runs are left out, unless it has no others. One that is named itself is
    always shown. A damaged folder among others costs a warning.
    """
    shown: list[Result] = []
    left_out: list[Result] = []
    for item in _items(given):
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


def listed_variants(variants: str | Sequence[str] | None) -> Sequence[str] | None:
    """Return variants' labels as a list. One text is one label, since a label may hold commas."""
    return [variants] if isinstance(variants, str) else variants


def _items(given: GivenResults) -> Sequence[GivenResult]:
    return [given] if isinstance(given, Result | str | PathLike) else given


def _identity(item: GivenResult) -> Path | int:
    """Return what a result and the path of its folder have in common."""
    if isinstance(item, Result):
        return item.folder.resolve() if item.folder else id(item)
    return Path(item).expanduser().resolve()


def _variants(results: Sequence[Result]) -> list[StoredVariant]:
    return [variant for result in results for variant in result.manifest.variants]


def _set_further_aside(
    found: list[Result], given: GivenResults
) -> tuple[list[Result], list[Result]]:
    """Split off the field's tables and the leaderboards, unless they are named or all there is."""
    named = set(map(_identity, _items(given)))
    shown: list[Result] = []
    further: list[Result] = []
    for result in found:
        is_found_in_folder = result.folder is not None and _identity(result) not in named
        (further if is_found_in_folder and _further_kind(result) else shown).append(result)
    return (shown, further) if shown else (found, [])


def _further_kind(result: Result) -> str | None:
    """Return "field table" or "leaderboard". None for a paper's table, or for the user's own."""
    name, specs = result.manifest.config.name, [each.spec for each in result.manifest.variants]
    has_own_data = any(isinstance(spec.dataset, dict) for spec in specs)
    has_own_method = not all(is_built_in(c) for spec in specs for c in spec.methods.values())
    if name not in shipped_configs() or has_own_data or has_own_method:
        return None
    return next((kind for start, kind in _FURTHER.items() if name.startswith(start)), None)


def _left_out(further: list[Result], supporting_runs: list[Result]) -> str:
    """Return the line that counts what was not shown, and says how to see it."""
    kinds = [*map(_further_kind, further), *("supporting run" for _ in supporting_runs)]
    counts = [f"{n} {kind}{'s' if n > 1 else ''}" for kind, n in Counter(kinds).items()]
    return f"Left out: {', '.join(counts)}. Add --all, or name a folder." if counts else ""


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
    check_known("column", against, (name for name, _ in columns))
    if all(column.quoted for name, column in columns if name == against):
        raise InputError(
            f"'{against}' is quoted, and has no trials to test against; name a column that was run"
        )


def _captioned(table: Table, caption: str, is_alone: bool) -> Table:
    """Return the table under a caption. It keeps its ⚠ and, among several, its own title."""
    if is_alone:
        rest = f" {READING}" if table.title.endswith(READING) else ""
    else:
        caption, rest = caption.removesuffix("."), f": {table.title}"
    latex = latex_with_maths(printable(caption)) + latex_text(printable(rest))
    return replace(table, title=caption + rest, latex_title=latex)
