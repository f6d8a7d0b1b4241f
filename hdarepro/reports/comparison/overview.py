"""Every compared cell against its published value, in one picture."""

from typing import Any

from matplotlib.axes import Axes

from hdarepro.analysis.verdicts.agreement import Agreement
from hdarepro.analysis.verdicts.findings import Verdicts
from hdarepro.papers.folder import Paper
from hdarepro.reports.comparison.answer import RunCells, blocks_of, shown_papers
from hdarepro.reports.comparison.parts import agreeing, recovered_note
from hdarepro.reports.figures._canvas import (
    GREEN,
    GREY,
    VERMILION,
    Drawing,
    add_legend,
    panels,
    styled,
)
from hdarepro.reports.tables.table import READING

TITLE = "Each cell's mean, ours against published"

# By whether the cell is of the paper's own method, and whether it agrees. Shape tells the second
# too, so that nothing rests on colour alone.
_BASELINE: dict[str, Any] = {"s": 16, "linewidths": 0, "alpha": 0.7}
_SUBJECT: dict[str, Any] = {"s": 36, "linewidths": 0.9, "edgecolors": "black"}
_AGREES: dict[str, Any] = {"marker": "o", "color": GREEN}
_MISSES: dict[str, Any] = {"marker": "^", "color": VERMILION}
_LOOKS: dict[tuple[bool, bool], dict[str, Any]] = {
    (False, True): _BASELINE | _AGREES | {"label": "Baseline agrees"},
    (False, False): _BASELINE | _MISSES | {"label": "Baseline misses"},
    (True, True): _SUBJECT | _AGREES | {"label": "Paper's method agrees"},
    (True, False): _SUBJECT | _MISSES | {"label": "Paper's method misses"},
}


def draw_overview(verdicts: Verdicts, main: bool = True) -> Drawing | None:
    """A panel for each run of each main paper, or of each further one. None if there is no cell."""
    runs: list[tuple[Paper, str, list[Agreement]]] = []
    for paper in shown_papers(verdicts, main):
        found = RunCells.of(blocks_of(paper, verdicts))
        runs += [(paper, "as written", found.as_written)]
        runs += [(paper, f"recovered settings {READING}", found.recovered)]
    runs = [run for run in runs if run[2]]
    if not runs:
        return None

    note = _note([cell for _, _, cells in runs for cell in cells])
    with styled():
        figure, axes = panels(len(runs), TITLE, note, width=3.5, height=3.0)
        handles: dict[tuple[bool, bool], Any] = {}
        for ax, (paper, settings, cells) in zip(axes, runs, strict=True):
            handles |= _draw_cells(ax, cells)
            _frame(ax, [cell for other, _, own in runs if other is paper for cell in own])
            ax.set_title(f"{paper.name}\n{settings}: {agreeing(cells).text} agree")
        labels = {look["label"]: handles[key] for key, look in _LOOKS.items() if key in handles}
        add_legend(figure, labels)
        stem = "ours_against_published" if main else "ours_against_further_papers"
        return Drawing.of(figure, stem, TITLE)


def _note(cells: list[Agreement]) -> str:
    sentences = []
    if any(cell.variant.spec.metric == "divergence" for cell in cells):
        sentences.append("Besides accuracies there are HΔH divergences, where lower is better.")
    if recovered := [cell.block for cell in cells if cell.is_recovered]:
        sentences.append(recovered_note(recovered))
    return " ".join(sentences)


def _draw_cells(ax: Axes, cells: list[Agreement]) -> dict[tuple[bool, bool], Any]:
    """Draw each cell at its own value, with the mark of its own verdict."""
    handles = {}
    for key, look in _LOOKS.items():
        points = [(c.published.mean, c.ours.mean) for c in cells if c.ours and _key(c) == key]
        if points:
            published, ours = zip(*points, strict=True)
            handles[key] = ax.scatter(published, ours, **look)
    return handles


def _key(cell: Agreement) -> tuple[bool, bool]:
    return cell.column == cell.block.paper.keys.column, cell.verdict == "agrees"


def _frame(ax: Axes, cells: list[Agreement]) -> None:
    """Draw the diagonal, with room for these cells, so that a paper's panels share one scale."""
    means = [mean for c in cells if c.ours for mean in (c.published.mean, c.ours.mean)]
    margin = max(1, 0.05 * (max(means) - min(means)))
    ends = min(means) - margin, max(means) + margin
    ax.plot(ends, ends, color=GREY, linewidth=0.7, zorder=0)
    ax.set(xlabel="Published (%)", ylabel="Ours (%)", xlim=ends, ylim=ends)
