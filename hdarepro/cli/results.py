"""The commands that read stored results."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hdarepro.errors import InputError

Format = StrEnum("Format", "text markdown latex csv")
Metric = StrEnum("Metric", "accuracy balanced_accuracy macro_f1 divergence")

Results = Annotated[Path, typer.Argument(help="results/, or one experiment's folder.")]
FormatOption = Annotated[Format, typer.Option("--format", help="The form of the output.")]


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


def compare(path: Results, form: FormatOption = Format.text) -> None:
    """Set results beside the published figures, and judge the configs' claims."""
    from hdarepro.reports.comparison import comparison_tables
    from hdarepro.reports.formats import render
    from hdarepro.results import load_results

    tables = comparison_tables(load_results(path))
    if not tables:
        raise InputError(f"{path} has nothing to compare; give a config `reproduces` or `claims`")
    print(render(tables, form, sys.stdout.isatty()), end="")


def report(path: Results) -> None:
    """Write report.html and report.md into the folder."""
    from hdarepro.reports.report import write_report
    from hdarepro.results import load_results

    print(*write_report(load_results(path), path), sep="\n")
