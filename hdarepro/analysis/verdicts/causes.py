"""Under what a cell agrees, or why it is missed."""

from dataclasses import dataclass
from pathlib import PurePath

from hdarepro.analysis.verdicts.agreement import JUDGED, Agreement, cell_verdict
from hdarepro.analysis.verdicts.runs import Runs
from hdarepro.papers.folder import Block, Published
from hdarepro.papers.library import host_of
from hdarepro.papers.schema import Cause
from hdarepro.results.stored import Result

OUTCOMES = "stated", "reading", "other cause", "open", "not judged"

_NO_CAUSE = "No cause is known."


@dataclass(frozen=True)
class Finding:
    cell: Agreement
    outcome: str  # one of OUTCOMES
    cause: Cause | None  # of a cell that is missed, or that agrees only under the ⚠ reading


def explain(result: Result, runs: Runs) -> list[Finding]:
    return [_finding(cell, runs) for cell in runs.cells(result)]


def reading_names(block: Block) -> tuple[str | None, str | None]:
    """The names of the results of a block's config and of its first reading."""
    keys = host_of(block).keys
    config, first = (name and PurePath(name).stem for name in (keys.config, keys.first_reading))
    return config, first


def reaches(cause: Cause, cell: Agreement, runs: Runs) -> bool:
    """Whether the cause's stored run passes the same test of agreement, for this cell's figure."""
    if cause.kind == "open" or not cause.concerns(cell.column):
        return False
    if cause.kind == "erratum":
        return cell_verdict(cell.ours, reordered_figure(cause, cell)) == "agrees"
    shown = runs.counterpart(cell, cause.run, cause.run_column)
    if shown is None or shown.is_fallback:
        return False
    return cell_verdict(shown.ours, cell.published) == "agrees"


def reordered_figure(cause: Cause, cell: Agreement) -> Published:
    """The printed figure that, by this erratum, belongs to the cell's task."""
    row = next((row for row, task in cause.rows.items() if task == cell.task), cell.task)
    return cell.block.values.get((row, cell.column), cell.published)


def _finding(cell: Agreement, runs: Runs) -> Finding:
    if cell.verdict not in JUDGED:
        return Finding(cell, "not judged", None)
    agrees = cell.verdict == "agrees"
    if agrees and not cell.is_reading:
        return Finding(cell, "stated", None)

    first_reading = reading_names(cell.block)[1]
    as_stated = runs.counterpart(cell, first_reading, cell.method)
    if cell.is_reading and as_stated and as_stated.verdict == "agrees":
        text = "It agrees under the first reading, and the ⚠ reading moves it away."
        cause = None if agrees else Cause(kind="reading", run=first_reading, text=text)
        return Finding(cell, "stated", cause)

    causes = [cause for cause in cell.block.keys.causes if cause.concerns(cell.column)]
    if agrees:
        declared = (cause for cause in causes if cause.kind == "reading")
        return Finding(cell, "reading", next(declared, None))
    for cause in causes:
        if reaches(cause, cell, runs):
            return Finding(cell, "reading" if cause.kind == "reading" else "other cause", cause)
    tried = (cause for cause in causes if cause.kind == "open")
    return Finding(cell, "open", next(tried, Cause(kind="open", text=_NO_CAUSE)))
