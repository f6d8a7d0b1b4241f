"""`hdarepro init`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from hdarepro.cli.shared import Encoding, Label, NoHeader, say
from hdarepro.errors import printable


def init(
    folder: Annotated[Path, typer.Argument(help="The folder to fill.")],
    source: Annotated[
        Path | None, typer.Argument(help="Your labeled file. Default: example data.")
    ] = None,
    target: Annotated[Path | None, typer.Argument(help="Your target file.")] = None,
    label: Label = None,
    no_header: NoHeader = False,
    encoding: Encoding = None,
) -> None:
    """Write a commented config and an example method, ready to run.

    Example: hdarepro init study lab.csv field.csv --label species
    """
    from hdarepro.api.init import start_study

    keys = {"label": label, "header": False if no_header else None, "encoding": encoding}
    files, command = start_study(folder, source, target, keys)
    for path in files:
        print(printable(str(path)))
    say(f"next: hdarepro {command} {shlex.quote(str(files[0]))}")
