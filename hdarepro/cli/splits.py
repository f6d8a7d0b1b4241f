"""`hdarepro splits`."""

from pathlib import Path
from typing import Annotated

import typer

from hdarepro.cli.shared import Settings, Tasks, Trials
from hdarepro.errors import printable


def splits(
    config: Annotated[str, typer.Argument(help="A YAML file, or the name of a shipped config.")],
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="The folder for the files.")] = Path(
        "splits"
    ),
    trials: Trials = None,
    tasks: Tasks = None,
    settings: Settings = None,
    features: Annotated[
        bool, typer.Option("--features", help="Add the preprocessed features that the rows index.")
    ] = False,
) -> None:
    """Export an experiment's exact splits, as CSV and .mat.

    Example: hdarepro splits quickstart --trials 2
    """
    from hdarepro.api.run import export_splits

    paths = export_splits(
        config, out, tasks=tasks, trials=trials, settings=settings, features=features
    )
    for path in paths:
        print(printable(str(path)))
