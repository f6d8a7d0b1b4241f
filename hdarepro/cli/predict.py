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
        str,
        typer.Option(metavar="FILE", help="A .csv, .tsv, .json, .xlsx or .parquet; - is stdout."),
    ] = "predictions.csv",
    scores: Annotated[
        bool, typer.Option("--scores", help="Add each class's probability or score.")
    ] = False,
    scale: Annotated[
        str,
        typer.Option(
            metavar="auto|source|own",
            help="source: the target is measured alike. own: it has similar class shares.",
        ),
    ] = "auto",
    metric: Annotated[
        str | None,
        typer.Option(metavar="SCORE", help="accuracy, balanced_accuracy or macro_f1."),
    ] = None,
    group: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Subjects or sites, whose rows are held out together."),
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN,...", help="Columns that are no features.")
    ] = None,
    pair_by: Annotated[
        str,
        typer.Option(
            metavar="auto|name|position|none", help="Which columns are the same in both files."
        ),
    ] = "auto",
    no_header: Annotated[
        bool, typer.Option("--no-header", help="The files' first lines are data.")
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
            scale=scale,
            metric=metric,
            group=group,
            ignore=[name.strip() for names in ignore or () for name in names.split(",")],
            pair_by=pair_by,
            header=False if no_header else None,
            on_step=advance,
        )
    if out == "-":
        for note in model.notes:
            say(note)
        print(predicting.as_csv(model), end="")
        return
    wrapper = textwrap.TextWrapper(
        100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    for note in [*model.notes, f"Wrote {len(model.predictions):,} predictions to {out}"]:
        print(wrapper.fill(printable(note)))
