"""`hdarepro predict`."""

import textwrap
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from hdarepro.cli.shared import Encoding, Label, NoHeader, progress_bar, say
from hdarepro.errors import printable

if TYPE_CHECKING:
    from hdarepro.datasets.files.spec import PairBy


def _columns(meaning: str) -> Any:
    return typer.Option(metavar="COLUMN,...", help=meaning)


def _names(lists: list[str] | None) -> list[str]:
    return [name.strip() for names in lists or () for name in names.split(",")]


def predict(
    source: Annotated[str, typer.Argument(help="The labeled file, or a YAML config.")],
    target: Annotated[
        str | None, typer.Argument(help="The file to label. It may have a few labels.")
    ] = None,
    label: Label = None,
    shares: Annotated[
        str | None,
        typer.Option(
            metavar="CLASS=SHARE,...", help="The rough shares in a target without labels."
        ),
    ] = None,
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
    ignore: Annotated[list[str] | None, _columns("Columns that are no features.")] = None,
    keep: Annotated[list[str] | None, _columns("Features that would be left out.")] = None,
    categorical: Annotated[list[str] | None, _columns("Categories written as numbers.")] = None,
    pair_by: Annotated[
        str,
        typer.Option(
            metavar="auto|name|position|none", help="Which columns are the same in both files."
        ),
    ] = "auto",
    no_header: NoHeader = False,
    encoding: Encoding = None,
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
    from hdarepro.prediction import fitting, output

    with progress_bar(None) as advance:
        model = fitting.fit(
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
            shares=shares,
            ignore=_names(ignore),
            keep=_names(keep),
            categorical=_names(categorical),
            encoding=encoding,
            pair_by=cast("PairBy", pair_by),
            header=False if no_header else None,
            on_step=advance,
        )
    if out == "-":
        for note in model.notes:
            say(note)
        print(output.as_text(model), end="")
        return
    wrapper = textwrap.TextWrapper(
        100, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    for note in [*model.notes, f"Wrote {len(model.predictions):,} predictions to {out}"]:
        print(wrapper.fill(printable(note)))
