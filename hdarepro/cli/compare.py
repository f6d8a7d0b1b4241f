"""`hdarepro compare`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from hdarepro.cli.shared import Format, Results

Only = StrEnum("Only", "cells claims")


def compare(
    path: Results,
    form: Annotated[
        Format | None,
        typer.Option("--format", help="The form of the output. Default: text, or csv with --only."),
    ] = None,
    details: Annotated[
        bool,
        typer.Option(
            "--details", help="Add the further papers, and every cell, cause and interval."
        ),
    ] = False,
    only: Annotated[
        Only | None, typer.Option(help="Just the cells or the claims; in CSV, one tidy table.")
    ] = None,
) -> None:
    """Set results beside the published values, and judge the configs' claims.

    Example: hdarepro compare results/ --only cells > cells.csv
    """
    from hdarepro.api import compare as comparing

    form = form or Format("csv" if only else "text")
    found = comparing.compare(path)
    print(found.text(form, details=details, only=only, terminal=sys.stdout.isatty()), end="")
