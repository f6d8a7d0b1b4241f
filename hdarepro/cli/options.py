"""The arguments and flags that several commands take."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

Format = StrEnum("Format", "text markdown latex csv")

Results = Annotated[Path, typer.Argument(help="results/, or one experiment's folder.")]
FormatOption = Annotated[Format, typer.Option("--format", help="The form of the output.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Worker processes. Default: all cores.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a dotted key. May be repeated."),
]
Trials = Annotated[int | None, typer.Option(min=1, metavar="N", help="Run this many trials.")]
Tasks = Annotated[
    str | None, typer.Option(metavar="S:T,...", help="Only these tasks: amazon:dslr,dslr:webcam.")
]
Label = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="The column of labels. Default: label, labels or class."),
]
NoHeader = Annotated[bool, typer.Option("--no-header", help="The files' first lines are data.")]
Encoding = Annotated[
    str | None, typer.Option(metavar="CODEC", help="The text files' encoding, such as cp1252.")
]
