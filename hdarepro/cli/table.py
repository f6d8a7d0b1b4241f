"""`hdarepro table`."""

import sys
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from hdarepro.cli.shared import All, Format, FormatOption, Methods, Paths, Tasks, Variants
from hdarepro.names import METRICS

View = StrEnum("View", "scores summary ranks time")

_for_a_paper = partial(typer.Option, rich_help_panel="For a paper")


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
        _for_a_paper(metavar="NAME", help="Mark what differs from this column or variant."),
    ] = None,
    time: Annotated[bool, _for_a_paper("--time", help="Add a row of seconds.")] = False,
    blocks: Annotated[bool, _for_a_paper("--blocks", help="Set all the tables in one.")] = False,
    transpose: Annotated[bool, _for_a_paper("--transpose", help="Make the methods rows.")] = False,
    short_tasks: Annotated[
        bool, _for_a_paper("--short-tasks", help="Write amazon → dslr as A→D.")
    ] = False,
    caption: Annotated[
        str | None, _for_a_paper(metavar="TEXT", help="The title. In LaTeX, $...$ is maths.")
    ] = None,
    label: Annotated[
        str | None, _for_a_paper(metavar="KEY", help="LaTeX's label. Default: tab:FOLDER.")
    ] = None,
    cite: Annotated[
        bool, _for_a_paper("--cite", help="In LaTeX, cite by the keys of `hdarepro bibtex`.")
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
