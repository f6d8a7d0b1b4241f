"""`hdarepro figure`."""

from pathlib import Path
from typing import Annotated

import typer

from hdarepro.cli.options import Tasks
from hdarepro.cli.table import All, Methods, Paths, Variants
from hdarepro.errors import printable


def figure(
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND", help="Such as ranks, time, heatmap, confusion, tsne, sweep or rounds."
        ),
    ],
    paths: Paths,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .pdf or .png file. Default: KIND.pdf and KIND.png."),
    ] = None,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help='The heading; "" for none.')
    ] = None,
    metric: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A score or a diagnostic. Default: the experiment's."),
    ] = None,
    methods: Methods = None,
    tasks: Tasks = None,
    variants: Variants = None,
    published: Annotated[
        str | None,
        typer.Option(metavar="PAPER/FIGURE", help="Add a paper's plotted points: yan2017/2a."),
    ] = None,
    supporting: All = False,
    config_folder: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where the config's paths start, for tsne.")
    ] = Path(),
) -> None:
    """Draw a figure from stored results.

    Example: hdarepro figure ranks results/quickstart --out ranks.pdf
    """
    from hdarepro.api import figures

    figures.figure(
        paths,
        kind,
        out=out or kind,
        title=title,
        metric=metric,
        methods=methods,
        tasks=tasks,
        variants=variants,
        published=published,
        supporting=supporting,
        config_folder=config_folder,
    )
    for path in figures.file_names(out or kind).values():
        print(printable(str(path)))
