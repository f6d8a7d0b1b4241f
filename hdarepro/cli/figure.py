"""`hdarepro figure`."""

from pathlib import Path
from typing import Annotated

import typer

from hdarepro.cli.shared import All, ConfigFolder, Methods, Paths, Tasks, Variants, say
from hdarepro.errors import printable


def figure(
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND", help="sweep, rounds, grid, heatmap, confusion, ranks, time or tsne."
        ),
    ],
    paths: Paths,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .pdf or .png file. Default: KIND.pdf and KIND.png."),
    ] = None,
    title: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help='The heading. With "", the caption is printed as LaTeX, not drawn.'
        ),
    ] = None,
    width: Annotated[
        str | None,
        typer.Option(metavar="SIZE", help="column, page (two columns), or a length such as 12cm."),
    ] = None,
    xlabel: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The x axis's label; $...$ is maths.")
    ] = None,
    ylabel: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The y axis's label; $...$ is maths.")
    ] = None,
    class_names: Annotated[
        str | None,
        typer.Option(metavar="LABEL=NAME,...", help="For confusion and tsne: 1=cat,2=dog."),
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
    mean: Annotated[bool, typer.Option("--mean", help="Draw the mean over the tasks.")] = False,
    config_folder: ConfigFolder = None,
) -> None:
    """Draw a figure from stored results.

    Example: hdarepro figure ranks results/quickstart --width column --title "" > caption.tex
    """
    from hdarepro.api import figures

    drawing = figures.figure(
        paths,
        kind,
        out=out or kind,
        title=title,
        width=width,
        xlabel=xlabel,
        ylabel=ylabel,
        class_names=class_names,
        metric=metric,
        methods=methods,
        tasks=tasks,
        variants=variants,
        published=published,
        mean=mean,
        supporting=supporting,
        config_folder=config_folder,
    )
    for path in figures.file_names(out or kind).values():
        if title == "":  # stdout is then the caption alone, to be kept as a .tex file
            say(f"wrote {path}")
        else:
            print(printable(str(path)))
    if title == "":
        print(drawing.latex_caption)
