"""Every compared cell against its published value, in one picture."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from hdarepro.comparison.answer import cells_by_paper
from hdarepro.comparison.cells import compared
from hdarepro.comparison.verdicts import Role, Verdicts
from hdarepro.comparison.words import agreeing, recovered_note
from hdarepro.reports.figures.canvas import (
    GREEN,
    GREY,
    VERMILION,
    Drawing,
    add_legend,
    panels,
    styled,
)
from hdarepro.reports.tables.table import RECOVERED

TITLE = "Each cell's mean, ours against published"
_SETTINGS = {Role.AS_WRITTEN: "as written", Role.RECOVERED: f"recovered settings {RECOVERED}"}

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
    papers = {paper: compared(cells) for paper, cells in cells_by_paper(verdicts, main).items()}
    runs = [
        (paper, settings, cells[cells.role == role])
        for paper, cells in papers.items()
        for role, settings in _SETTINGS.items()
        if (cells.role == role).any()
    ]
    if not runs:
        return None
    drawn = pd.concat(cells for _, _, cells in runs)
    notes = recovered_note(drawn.of[drawn.is_recovered].unique())
    if (drawn.metric == "divergence").any():
        notes.insert(0, "Besides accuracies there are HΔH divergences, where lower is better.")
    with styled():
        figure, axes = panels(len(runs), TITLE, " ".join(notes), width=3.5, height=3.0)
        handles = {}
        for ax, (paper, settings, cells) in zip(axes, runs, strict=True):
            is_subject = cells.published_as == paper.keys.column
            for (subject, agrees), look in _LOOKS.items():
                if len(own := cells[(is_subject == subject) & (cells.fits == agrees)]):
                    handles[look["label"]] = ax.scatter(own.published, own.ours, **look)
            _frame(ax, drawn[drawn.paper == paper.id])
            ax.set_title(f"{paper.name}\n{settings}: {agreeing(cells).text} agree")
        add_legend(figure, dict(sorted(handles.items())))
        stem = "ours_against_published" if main else "ours_against_further_papers"
        return Drawing.of(figure, stem, TITLE)


def _frame(ax: Axes, cells: pd.DataFrame) -> None:
    """Draw the diagonal, with room for these cells, so that a paper's panels share one scale."""
    means = [*cells.published, *cells.ours]
    margin = max(1, 0.05 * (max(means) - min(means)))
    ends = min(means) - margin, max(means) + margin
    ax.plot(ends, ends, color=GREY, linewidth=0.7, zorder=0)
    ax.set(xlabel="Published (%)", ylabel="Ours (%)", xlim=ends, ylim=ends)
