"""Each cell of a result beside the published one, and why it misses, as rows of one frame."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from hdarepro.analysis.statistics import LEVEL, MARGIN, cell_verdict
from hdarepro.analysis.summary import Scores, headings
from hdarepro.comparison.runs import is_recovered, run_names, settings_name
from hdarepro.papers.library import Block, block_of, guests_of
from hdarepro.papers.schema import Cause
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result

MISSED = ["higher", "lower"]
JUDGED = ["agrees", *MISSED]

RULE = (
    "A cell agrees unless Welch's two-sided t-test tells it from the published one at "
    f"{LEVEL:.0%}, from both standard deviations and trial counts; that share of true matches is "
    "therefore called higher or lower. Without a published spread, it agrees within "
    f"{MARGIN:g} points, or if our own spread covers the gap. Cells on stand-in data or under a "
    "changed protocol are not compared."
)

COLUMNS = [
    *("experiment", "supporting", "paper", "table", "block", "variant", "source", "target"),
    *("method", "published_as", "counted", "ours", "ours_std", "trials", "published"),
    *("published_std", "difference", "marks", "verdict", "outcome", "cause_kind", "cause"),
    *("cause_run", "settings"),
]

# A row of the frame. Besides COLUMNS, it has those that only the views read.
Cell = dict[str, Any]
CellsOfRun = Callable[[str | None], list[Cell]]  # by the run's name

_UNKNOWN = Cause(kind="open", text="No cause is known.")


def cells_of(result: Result) -> list[Cell]:
    """Compare each variant with the block that it reproduces, and with those that share its run."""
    found: list[Cell] = []
    for variant in result.manifest.variants:
        if host := block_of(variant.spec.reproduces):
            scores = Scores(result.jobs(variant), variant.spec.metric)
            for block in (host, *guests_of(host)):
                found += _compare(result, variant, scores, block, is_guest=block is not host)
    return found


def compared(cells: pd.DataFrame) -> pd.DataFrame:
    """The cells that have a verdict, one for each published value."""
    return cells[cells.counted & cells.verdict.isin(JUDGED)]


def _compare(
    result: Result, variant: StoredVariant, scores: Scores, block: Block, is_guest: bool
) -> Iterator[Cell]:
    computed = {name: column for name, column in variant.spec.methods.items() if not column.quoted}
    columns = {name: column.published_as or name for name, column in computed.items()}
    if is_guest and block.keys.columns:
        columns = {name: block.keys.columns[name] for name in columns if name in block.keys.columns}
    recovered, names = is_recovered(result, variant), headings(result.manifest)
    for task in variant.spec.tasks:
        for method, column in columns.items():
            if (published := block.values.get((task, column))) is None:
                continue
            ours, is_fallback = scores.summary(method, [task]), task in scores.fallback_tasks
            # Leaving out other tasks changes nothing about this one.
            is_changed = bool(result.manifest.changed_keys(variant.label, [method]) - {"tasks"})
            verdict = "fallback" if ours and is_fallback else cell_verdict(ours, published)
            yield {
                "experiment": result.name,
                "supporting": result.manifest.config.supporting,
                "paper": block.paper.id,
                "table": block.keys.table,
                "block": block.keys.block,
                "variant": variant.label,
                "source": task.source,
                "target": task.target,
                "method": method,
                "published_as": column,
                "counted": method == _counted(columns, column, block),
                **dict(zip(("ours", "ours_std", "trials"), ours or [None] * 3, strict=True)),
                "published": published.mean,
                "published_std": published.std,
                "difference": ours and ours.mean - published.mean,
                "marks": "; ".join(block.doubts(task, column)),
                "verdict": "changed protocol" if is_changed else verdict,
                "settings": settings_name(recovered, is_changed),
                # For the views:
                "of": block,
                "task": task,
                "summary": ours,
                "heading": names[method],
                "place": f"{block.id}, {task}, {column}",
                "is_subject": block.paper.keys.column in (None, column),
                "is_recovered": recovered,
                "is_fallback": is_fallback,
                "fits": verdict == "agrees",  # under whatever protocol
                "metric": variant.spec.metric,
                "reading": variant.spec.reading or "",
            }


def _counted(columns: dict[str, str], published: str, block: Block) -> str | None:
    """Of our columns for one published column: the one of the same name, or else the first.

    Our own choice for the paper's method is never counted.
    """
    ours = block.paper.keys.our_choice
    names = [name for name, column in columns.items() if column == published and name != ours]
    return published if published in names else next(iter(names), None)


def explained(cell: Cell, cells_of_run: CellsOfRun) -> Cell:
    """The cell with its outcome, and the cause of its miss or of its agreeing only under ⚠."""
    cause, needs_recovered = _cause(cell, cells_of_run)
    if cell["verdict"] == "agrees":
        outcome = "reading" if cell["is_recovered"] else "stated"
    elif cause:
        outcome = "open" if cause.kind == "open" else "other cause"
    else:
        outcome = "not judged"
    kind, text, run = (cause.kind, cause.text, cause.run) if cause else (None, None, None)
    found = {"outcome": outcome, "cause_kind": kind, "cause": text, "cause_run": run}
    return cell | found | {"cause_is_recovered": needs_recovered}


def _cause(cell: Cell, cells_of_run: CellsOfRun) -> tuple[Cause | None, bool]:
    """The first cause that reaches the published value, and whether its run has ⚠.

    The block's other run is tried first, and then the causes that the paper's folder lists.
    """
    if cell["verdict"] not in JUDGED:
        return None, False
    names, recovered = run_names(cell["of"]), cell["is_recovered"]
    causes = [cause for cause in cell["of"].keys.causes if cause.concerns(cell["published_as"])]
    settings = next((c for c in causes if c.kind == "reading" and c.run == names.recovered), None)
    other_run = cells_of_run(names.as_written if recovered else names.recovered)
    twin = _counterpart(cell, other_run, cell["method"])
    twin_agrees = twin and twin["is_recovered"] != recovered and twin["verdict"] == "agrees"

    if cell["verdict"] == "agrees":
        return (settings, True) if recovered and not twin_agrees else (None, False)
    if twin_agrees and recovered:
        text = "It agrees without the recovered settings, which move it away."
        return Cause(kind="reading", run=names.as_written, text=text), False
    if twin_agrees:
        text = "It is reached by the recovered settings."
        return settings or Cause(kind="reading", run=names.recovered, text=text), True
    for cause in causes:
        if cause.kind == "erratum" and _agrees_reordered(cell, cause):
            return cause, recovered
        shown = _counterpart(cell, cells_of_run(cause.run), cause.run_column)
        if cause is not settings and cause.kind != "open" and shown and shown["fits"]:
            return cause, shown["is_recovered"]
    return next((cause for cause in causes if cause.kind == "open"), _UNKNOWN), False


def _counterpart(cell: Cell, others: list[Cell], method: str | None) -> Cell | None:
    """The other cell for the same published value: in this column, or in the counted one."""
    alike = (other for other in others if other["place"] == cell["place"])
    return next((c for c in alike if (c["method"] == method if method else c["counted"])), None)


def _agrees_reordered(cell: Cell, erratum: Cause) -> bool:
    """Whether it agrees with the printed value that, by the erratum, belongs to its task."""
    row = next((row for row, task in erratum.rows.items() if task == cell["task"]), None)
    printed = cell["of"].values.get((row, cell["published_as"]))
    return printed is not None and cell_verdict(cell["summary"], printed) == "agrees"
