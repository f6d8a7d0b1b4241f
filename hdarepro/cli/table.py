"""`hdarepro table`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from hdarepro.cli.options import Format, FormatOption, Results

Metric = StrEnum("Metric", "accuracy balanced_accuracy macro_f1 divergence")


def table(
    path: Results,
    form: FormatOption = Format.text,
    metric: Annotated[Metric | None, typer.Option(help="Default: the experiment's own.")] = None,
) -> None:
    """Print mean ± standard deviation tables, in the papers' layout."""
    from hdarepro.reports.accuracy import result_tables
    from hdarepro.reports.formats import render
    from hdarepro.results import load_results

    tables = [each for result in load_results(path) for each in result_tables(result, metric)]
    print(render(tables, form, sys.stdout.isatty()), end="")
