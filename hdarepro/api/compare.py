"""Results beside the published figures."""

from functools import cached_property
from os import PathLike
from pathlib import Path

import pandas as pd

from hdarepro.analysis.verdicts import tidy
from hdarepro.analysis.verdicts.findings import Verdicts
from hdarepro.api.results import GivenResults, gather
from hdarepro.errors import InputError, check_known
from hdarepro.reports import comparison
from hdarepro.reports.formats import remark, render


class ComparedResults:
    """What `compare` found. It shows as the answer, and holds the rest as three DataFrames."""

    def __init__(self, verdicts: Verdicts) -> None:
        self._verdicts = verdicts

    @cached_property
    def blocks(self) -> pd.DataFrame:
        """A row for each published block: our average, the published one, and the counts."""
        return tidy.blocks_frame(self._verdicts)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """A row for each cell beside a published figure, with its verdict and cause."""
        return tidy.cells_frame(self._verdicts)

    @cached_property
    def claims(self) -> pd.DataFrame:
        """A row for each comparison of each claim."""
        return tidy.claims_frame(self._verdicts)

    def text(
        self,
        form: str = "text",
        *,
        details: bool = False,
        only: str | None = None,
        terminal: bool = False,
    ) -> str:
        """What `hdarepro compare` prints. CSV always has the details."""
        verdicts = self._verdicts
        if only is not None:
            is_cells = check_known("table", only, ["cells", "claims"]) == "cells"
            if form == "csv":
                return comparison.tidy_csv(self.cells if is_cells else self.claims)
            make = comparison.cell_tables if is_cells else comparison.claim_tables
            return render(make(verdicts), form, terminal)
        if form == "csv":
            return render(comparison.complete_tables(verdicts), form)
        answer = comparison.answer_tables(verdicts)
        if details or not answer:
            return render([*answer, *comparison.detail_tables(verdicts)], form, terminal)
        more = "--details gives every cell, cause and interval, with the rules and caveats."
        return render(answer, form, terminal) + remark(more, form)

    def __repr__(self) -> str:
        return render(comparison.answer_tables(self._verdicts), "text")

    def _repr_html_(self) -> str:
        return render(comparison.answer_tables(self._verdicts), "html")


def compare(results: GivenResults) -> ComparedResults:
    """Set results beside the published figures, and judge their configs' claims.

    `results` is a result, its folder, a folder of results, or a list of those. The runs that show a
    cause are looked for among them, and beside them on disk.
    """
    verdicts = Verdicts(gather(results)[0])
    if not verdicts.blocks and not verdicts.claims:
        name = results if isinstance(results, str | PathLike) else "this result"
        raise InputError(f"{name} has nothing to compare; give a config `reproduces` or `claims`")
    return ComparedResults(verdicts)


def report(results: GivenResults, out: str | PathLike[str] | None = None) -> list[Path]:
    """Write report.html and report.md, and return their paths.

    They go into `out`: by default, the folder that `results` names. Each result's figures are
    drawn again in its own folder.
    """
    from hdarepro.reports.page.writing import write_report  # matplotlib is slow to import

    if out is None:
        if not isinstance(results, str | PathLike):
            raise InputError("give `out`, the folder for the report")
        out = results
    return write_report(Verdicts(gather(results)[0]), Path(out).expanduser())
