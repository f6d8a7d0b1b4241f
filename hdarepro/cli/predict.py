"""`hdarepro predict`."""

import textwrap
from typing import Annotated

import typer

from hdarepro.cli.options import Label
from hdarepro.cli.terminal import progress_bar, say
from hdarepro.errors import printable


def predict(
    source: Annotated[str, typer.Argument(help="The labeled file, or a YAML config.")],
    target: Annotated[
        str | None, typer.Argument(help="The file to label. It may have a few labels.")
    ] = None,
    label: Label = None,
    method: Annotated[
        str | None,
        typer.Option(metavar="ID", help="A built-in method, or a config's column. Default: auto."),
    ] = None,
    out: Annotated[
        str, typer.Option(metavar="FILE", help="The CSV file to write; - for stdout.")
    ] = "predictions.csv",
    scores: Annotated[
        bool, typer.Option("--scores", help="Add each class's probability or score.")
    ] = False,
    task: Annotated[
        str | None, typer.Option(metavar="S:T", help="Which of a config's tasks.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="The root of every random choice.")
    ] = None,
) -> None:
    """Label a target's rows, from a labeled source.

    Example: hdarepro predict lab.csv field.csv --label species
    """
    from hdarepro.api import predict as predicting

    with progress_bar(None) as advance:
        model = predicting.predict(
            source,
            target,
            out=None if out == "-" else out,
            method=method,
            label=label,
            task=task,
            seed=seed,
            scores=scores,
            on_step=advance,
        )
    if out == "-":
        for note in model.notes:
            say(note)
        print(predicting.as_csv(model.predictions), end="")
        return
    for note in [*model.notes, f"Wrote {len(model.predictions):,} predictions to {out}"]:
        print(textwrap.fill(printable(note), 100, break_long_words=False, break_on_hyphens=False))
