"""Why a cell misses its published value."""

from dataclasses import dataclass

from hdarepro.analysis.verdicts.agreement import JUDGED, MISSED, Agreement, cell_verdict
from hdarepro.analysis.verdicts.blocks import run_names
from hdarepro.analysis.verdicts.runs import Runs
from hdarepro.papers.folder import Published
from hdarepro.papers.schema import Cause

# The values of the column `outcome`. The first two mean that the cell agrees in its own run: as
# written, or with the recovered settings.
OUTCOMES = "stated", "reading", "other cause", "open", "not judged"

_UNKNOWN = Cause(kind="open", text="No cause is known.")


@dataclass(frozen=True)
class Finding:
    """A cell, and the cause of its miss or of its agreeing only with the recovered settings."""

    cell: Agreement
    cause: Cause | None = None
    cause_is_recovered: bool = False  # the run that shows the cause has recovered settings

    @property
    def outcome(self) -> str:
        if self.cell.verdict not in JUDGED:
            return "not judged"
        if self.cell.verdict == "agrees":
            return "reading" if self.cell.is_recovered else "stated"
        return "other cause" if self.cause and self.cause.kind != "open" else "open"


def explain(cell: Agreement, runs: Runs) -> Finding:
    """Find the first cause that reaches a missed cell: the block's other run, then the paper's."""
    if cell.verdict not in JUDGED:
        return Finding(cell)
    causes = [cause for cause in cell.block.keys.causes if cause.concerns(cell.column)]
    names, twin = run_names(cell.block), _other_run_cell(cell, runs)
    settings = next((c for c in causes if c.kind == "reading" and c.run == names.recovered), None)
    twin_agrees = twin is not None and twin.verdict == "agrees"

    if cell.verdict not in MISSED:
        needs_settings = cell.is_recovered and not twin_agrees
        return Finding(cell, settings if needs_settings else None, needs_settings)
    if twin_agrees and cell.is_recovered:
        text = "It agrees without the recovered settings, which move it away."
        return Finding(cell, Cause(kind="reading", run=names.as_written, text=text))
    if twin_agrees:
        text = "It is reached by the recovered settings."
        cause = settings or Cause(kind="reading", run=names.recovered, text=text)
        return Finding(cell, cause, cause_is_recovered=True)
    for cause in causes:
        if cause is not settings and reaches(cause, cell, runs):
            shown = runs.counterpart(cell, cause.run, cause.run_column) or cell
            return Finding(cell, cause, shown.is_recovered)
    return Finding(cell, next((cause for cause in causes if cause.kind == "open"), _UNKNOWN))


def _other_run_cell(cell: Agreement, runs: Runs) -> Agreement | None:
    """The same cell as written, if this one has the recovered settings, and the other way round."""
    names = run_names(cell.block)
    name = names.as_written if cell.is_recovered else names.recovered
    twin = runs.counterpart(cell, name, cell.method)
    return twin if twin and twin.is_recovered != cell.is_recovered else None


def reaches(cause: Cause, cell: Agreement, runs: Runs) -> bool:
    """Whether the cause's stored run agrees with this cell's published value, on the real data."""
    if cause.kind == "open" or not cause.concerns(cell.column):
        return False
    if cause.kind == "erratum":
        return cell_verdict(cell.ours, reordered_value(cause, cell)) == "agrees"
    shown = runs.counterpart(cell, cause.run, cause.run_column)
    if shown is None or shown.is_fallback:
        return False
    return cell_verdict(shown.ours, cell.published) == "agrees"


def reordered_value(cause: Cause, cell: Agreement) -> Published:
    """The printed value that, by this erratum, belongs to the cell's task."""
    row = next((row for row, task in cause.rows.items() if task == cell.task), cell.task)
    return cell.block.values.get((row, cell.column), cell.published)
