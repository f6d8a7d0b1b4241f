"""The labels, values and notes that the views share."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from hdarepro.comparison.cells import compared
from hdarepro.comparison.runs import run_names
from hdarepro.papers.library import Block, Paper, host_of
from hdarepro.reports.tables.table import ABSENT, RECOVERED, Table, Value, marked
from hdarepro.results.stored import Result

HEADINGS = {"as_written": "As written", "recovered": f"Recovered {RECOVERED}"}
SECOND_SEED = f"Second seed {RECOVERED}"
_MEANING = "Recovered settings: choices that the paper leaves open, found with its results in view."
_CAUSES = {
    "reading": "recovered settings",
    "erratum": "misprinted row order",
    "departure": "departure from the paper",
    "test_labels": "selection on test labels",
    "open": "no known cause",
}


def filled(*tables: Table) -> list[Table]:
    """The tables that have a row."""
    return [table for table in tables if table.rows]


def count(number: int) -> Value:
    return Value(str(number), number)


def average(number: float) -> Value:
    return Value(ABSENT) if pd.isna(number) else Value(f"{number:.2f}", round(number, 2))


def agreeing(cells: pd.DataFrame) -> Value:
    """How many of the compared cells agree, as "13 of 24"."""
    agrees = compared(cells).verdict == "agrees"
    return Value(f"{agrees.sum()} of {len(agrees)}", agrees.sum()) if len(agrees) else Value(ABSENT)


def with_mark(text: str, is_recovered: bool) -> str:
    return marked(text, f" {RECOVERED}", is_recovered)


def cause_words(cell: Any) -> str:
    """The kind of a miss's cause, with ⚠ if it takes the recovered settings to reach the value."""
    if cell.cause_kind == "reading" and not cell.cause_is_recovered:
        return "the paper as written"
    return with_mark(_CAUSES[cell.cause_kind], cell.cause_is_recovered)


def recovered_note(subjects: Iterable[Block | Paper | None], *sentences: str) -> list[str]:
    """What ⚠ means, these sentences, and what the subjects' papers warn of; or no note for none."""
    papers = [host_of(each).paper if isinstance(each, Block) else each for each in subjects]
    caveats = [paper.keys.recovered_caveat for paper in papers if paper]
    parts = dict.fromkeys(filter(None, [RECOVERED, _MEANING, *sentences, *caveats]))
    return [" ".join(parts)] if papers else []


def block_label(experiment: str, block: Block) -> str:
    """The block's name. A result that is not one of the block's own two runs adds its name."""
    return block.name if experiment in run_names(block)[:2] else f"{block.name} ({experiment})"


def block_title(cells: pd.DataFrame) -> str:
    """The paper and the block of the first cell, such as "DCA Table 1, DeCAF6 → SURF"."""
    block = cells.of.iloc[0]
    keys = block.paper.keys
    return f"{keys.subject or keys.citation} {block_label(cells.experiment.iloc[0], block)}"


def changed_note(result: Result) -> list[str]:
    """A sentence on the keys in which a result differs from its reference config, if any."""
    keys = ", ".join(dict.fromkeys(change.key for change in result.manifest.changes))
    return [f"{result.name} is not a full reproduction. Changed: {keys}."] if keys else []
