"""What several commands share: their flags, and what they show on stderr while they work."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hdarepro.errors import printable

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


Paths = Annotated[
    list[Path], typer.Argument(metavar="PATH", help="results/, or experiments' own folders.")
]
All = Annotated[bool, typer.Option("--all", help="Take every result in a folder.")]
ConfigFolder = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Where the config's paths start, if it has moved."),
]
Methods = Annotated[
    str | None, typer.Option(metavar="ID,...", help="Only these columns, in this order: svm,dca.")
]
Variants = Annotated[
    list[str] | None,
    typer.Option("--variant", metavar="NAME", help="Only this variant. May be repeated."),
]


def say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


@contextmanager
def progress_bar(total: int | None) -> Iterator[Callable[..., None]]:
    """Gives the function that counts one step, and takes the total if that was not known."""
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        "left:",
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        speed_estimate_period=math.inf,
        redirect_stdout=False,
        disable=total == 0 or not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda total=None: bar.update(task, advance=1, total=total)
