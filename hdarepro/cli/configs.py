"""`hdarepro configs`."""

from typing import Annotated

import typer

from hdarepro.config.shipped import config_index

_KEY = """\
Run one with `hdarepro run NAME`. Minutes are processor time, roughly; two cores take half as long.
⚠ Recovered settings fill a paper's silences, and were found with its results in view."""
_HEADINGS = {
    "configs": "The two papers' tables and figures (make reproduce-tables)",
    "checks": "checks/: as written, second seeds and audits (make reproduce-papers adds these)",
    "field": "field/: other papers' tables, and leaderboards (make reproduce-all adds these)",
}


def configs(
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown tables.")] = False,
) -> None:
    """List the shipped configs: what each reproduces or supports, and what it costs.

    Example: hdarepro configs
    """
    from tabulate import tabulate

    print(f"# The shipped configs\n\n{_KEY}" if markdown else _KEY)
    for folder, entries in config_index().items():
        heading = _HEADINGS[folder]
        rows = [
            (f"`{name}`" if markdown else name, minutes or "?", purpose)
            for name, minutes, purpose in entries
        ]
        table = tabulate(
            rows,
            headers=("Config", "Minutes", "What it is"),
            tablefmt="pipe" if markdown else "simple",
            colalign=("left", "right", "left"),
            maxcolwidths=None if markdown else [None, None, 52],
            disable_numparse=True,
        )
        print(f"\n## {heading}\n" if markdown else f"\n{heading}\n", table, sep="\n")
