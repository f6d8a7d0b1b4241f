"""Results beside the published values: `compare` and `report`."""

from functools import cached_property
from os import PathLike
from pathlib import Path

import pandas as pd

from hdarepro.api.results import GivenResults, gather
from hdarepro.comparison.answer import answer_tables, papers_left_out
from hdarepro.comparison.claim_tables import effect_tables
from hdarepro.comparison.details import cell_table, detail_tables
from hdarepro.comparison.verdicts import Verdicts
from hdarepro.errors import InputError, check_known, printable
from hdarepro.reports.formats import remark, render
from hdarepro.storage import inert


class ComparedResults:
    """What `compare` found. It prints as the one-screen answer, and holds the rest as DataFrames.

    Each row of a DataFrame belongs to one run, and its `settings` say which kind: "as written",
    "recovered ⚠" (with choices that were found with the paper's results in view), or "changed".

    Attributes
    ----------
    blocks : DataFrame
        A row for each run of a published block, with its mean and its counts of cells.
    cells : DataFrame
        A row for each cell that has a published value, with its verdict and the cause of a miss.
    claims : DataFrame
        A row for each comparison of each claim, with its effect, interval, p-value and verdict.

    Examples
    --------
    >>> import hdarepro
    >>> config = {"extends": "quickstart", "claims": [{"method": "svm", "beats": ["softmax"]}]}
    >>> found = hdarepro.compare(hdarepro.run(config, methods="svm,softmax", trials=3))
    >>> found.claims[["claim", "tasks", "against"]].values.tolist()
    [['SVM beats Softmax', 2, 'Softmax']]
    """

    def __init__(self, verdicts: Verdicts) -> None:
        self._verdicts = verdicts
        self.cells, self.claims = verdicts.tidy_cells(), verdicts.tidy_claims()

    @cached_property
    def blocks(self) -> pd.DataFrame:
        """A row for each run of a published block."""
        return self._verdicts.tidy_blocks()

    def text(
        self,
        form: str = "text",
        *,
        details: bool = False,
        only: str | None = None,
        terminal: bool = False,
    ) -> str:
        """Return what `hdarepro compare` prints.

        Parameters
        ----------
        form : {"text", "markdown", "latex", "csv", "html"}, default="text"
            The format. CSV is one tidy table: the cells, or else the claims.
        details : bool, default=False
            Add the further papers, and every cell, cause and interval.
        only : {"cells", "claims"}, optional
            Give just these.
        terminal : bool, default=False
            In text, use terminal escapes for bold.

        Returns
        -------
        str
        """
        verdicts = self._verdicts
        if only is not None:
            check_known("table", only, ["cells", "claims"])
        if form == "csv":
            is_claims = only == "claims" or (only is None and self.cells.empty)
            frame = self.claims if is_claims else self.cells
            safe = frame.map(lambda each: inert(printable(each)) if isinstance(each, str) else each)
            return safe.to_csv(index=False, float_format="%.6g", lineterminator="\n")
        if only == "claims":
            return render(effect_tables(verdicts), form, terminal)
        if only == "cells":
            tables = [cell_table(line, verdicts) for line in verdicts.own_lines]
            return render(tables, form, terminal)
        answer = answer_tables(verdicts, with_further=details)
        if details or not answer:
            return render([*answer, *detail_tables(verdicts)], form, terminal)
        return render(answer, form, terminal) + remark(self._more("--details"), form)

    def _more(self, option: str) -> str:
        number = len(papers_left_out(self._verdicts))
        further = f"{number} further paper{'s' if number > 1 else ''}, and " if number else ""
        return f"{option} adds {further}every cell, cause and interval, with the rules."

    def _answer(self, form: str) -> str:
        more = remark(self._more(".text(details=True)"), form)
        return render(answer_tables(self._verdicts), form) + more

    def __repr__(self) -> str:
        return self._answer("text")

    def _repr_html_(self) -> str:
        return self._answer("html")


def compare(results: GivenResults) -> ComparedResults:
    """Set results beside the published values, and judge their configs' claims.

    A block's other runs, and the runs that show the cause of a miss, are looked for among the
    results and beside them on disk.

    Parameters
    ----------
    results : RunResult, path, or a list of these
        A path names one result's folder, or a folder of results.

    Returns
    -------
    ComparedResults
        It prints as the answer, and has the DataFrames `blocks`, `cells` and `claims`.

    Examples
    --------
    >>> import hdarepro
    >>> claim = {"method": "svm", "matches": ["softmax"], "within": 30}
    >>> config = {"extends": "quickstart", "claims": [claim]}
    >>> result = hdarepro.run(config, methods="svm,softmax", trials=3)
    >>> hdarepro.compare(result).claims.verdict.tolist()
    ['supported']
    """
    verdicts = Verdicts(gather(results)[0])
    if verdicts.lines.empty and verdicts.claims.empty:
        name = results if isinstance(results, str | PathLike) else "this result"
        raise InputError(f"{name} has nothing to compare; give a config `reproduces` or `claims`")
    return ComparedResults(verdicts)


def report(results: GivenResults, out: str | PathLike[str] | None = None) -> list[Path]:
    """Write report.html, which holds everything, and report.md, which is short and links onward.

    Each result's figures are drawn again in its own folder.

    Parameters
    ----------
    results : RunResult, path, or a list of these
        A path names one result's folder, or a folder of results.
    out : path, optional
        The folder for the two pages. By default, the folder that `results` names.

    Returns
    -------
    list of Path
        The two pages.

    Examples
    --------
    >>> import hdarepro
    >>> result = hdarepro.run("quickstart", methods="svm", trials=2)
    >>> [page.name for page in hdarepro.report(result, out="pages")]
    ['report.html', 'report.md']
    """
    from hdarepro.comparison.page import write_report  # matplotlib is slow to import

    if out is None:
        if not isinstance(results, str | PathLike):
            raise InputError("give `out`, the folder for the report")
        out = results
    return write_report(Verdicts(gather(results)[0]), Path(out).expanduser())
