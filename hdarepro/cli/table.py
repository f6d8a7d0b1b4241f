"""`hdarepro table`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hdarepro.cli.options import Format, FormatOption, Tasks
from hdarepro.names import METRICS

View = StrEnum("View", "scores summary ranks time")

Paths = Annotated[
    list[Path], typer.Argument(metavar="PATH", help="results/, or experiments' own folders.")
]
All = Annotated[bool, typer.Option("--all", help="Take every result in a folder.")]
Methods = Annotated[
    str | None, typer.Option(metavar="ID,...", help="Only these columns, in this order: svm,dca.")
]
Variants = Annotated[
    list[str] | None,
    typer.Option("--variant", metavar="NAME", help="Only this variant. May be repeated."),
]
_PAPER = "For a paper"


def table(
    paths: Paths,
    form: FormatOption = Format.text,
    show: Annotated[
        View,
        typer.Option(
            metavar="VIEW",
            help="scores: task by method. summary: benchmark by method, with time. "
            "ranks: mean ranks, with Friedman's test. time: seconds for a trial.",
        ),
    ] = View.scores,
    metric: Annotated[
        str | None,
        typer.Option(
            metavar="SCORE", help=f"One of {', '.join(METRICS)}. Default: the experiment's own."
        ),
    ] = None,
    supporting: All = False,
    methods: Methods = None,
    tasks: Tasks = None,
    variants: Variants = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="ID",
            help="Mark the scores that differ significantly from this column's.",
            rich_help_panel=_PAPER,
        ),
    ] = None,
    time: Annotated[
        bool, typer.Option("--time", help="Add a row of seconds.", rich_help_panel=_PAPER)
    ] = False,
    blocks: Annotated[
        bool, typer.Option("--blocks", help="Set all the tables in one.", rich_help_panel=_PAPER)
    ] = False,
    transpose: Annotated[
        bool, typer.Option("--transpose", help="Make the methods rows.", rich_help_panel=_PAPER)
    ] = False,
    short_tasks: Annotated[
        bool,
        typer.Option("--short-tasks", help="Write amazon → dslr as A→D.", rich_help_panel=_PAPER),
    ] = False,
    caption: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help="The title. In LaTeX, $...$ is maths.", rich_help_panel=_PAPER
        ),
    ] = None,
    label: Annotated[
        str | None,
        typer.Option(
            metavar="KEY", help="LaTeX's label. Default: tab:FOLDER.", rich_help_panel=_PAPER
        ),
    ] = None,
    cite: Annotated[
        bool,
        typer.Option(
            "--cite",
            help="In LaTeX, cite the methods and data by the keys of `hdarepro bibtex`.",
            rich_help_panel=_PAPER,
        ),
    ] = False,
) -> None:
    """Print mean ± standard deviation tables, in the papers' layout and order.

    Of a folder of results it prints those on top. Supporting runs, and those in checks/ and field/,
    come with --all, or by their name.

    Example: hdarepro table results/quickstart --format latex --against dca
    """
    from hdarepro.api import table as tables

    text = tables.table(
        paths[0] if len(paths) == 1 else paths,
        form,
        show=show,
        metric=metric,
        methods=methods,
        tasks=tasks,
        variants=variants,
        supporting=supporting,
        against=against,
        time=time,
        blocks=blocks,
        transpose=transpose,
        short_tasks=short_tasks,
        caption=caption,
        label=label,
        cite=cite,
        terminal=sys.stdout.isatty(),
    )
    print(text, end="")
