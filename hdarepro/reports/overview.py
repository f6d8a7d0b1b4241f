"""Every reproduced accuracy against its published value, in one picture."""

from collections.abc import Sequence
from typing import Any

from hdarepro.analysis.agreement import compare_cells
from hdarepro.papers.library import papers as all_papers
from hdarepro.reports.canvas import (
    BLUE,
    GREEN,
    GREY,
    VERMILION,
    Drawing,
    add_legend,
    panels,
    styled,
)
from hdarepro.results.stored import Result

_LOOKS: dict[str, dict[str, Any]] = {
    "no spread": {"marker": "s", "facecolors": "none", "edgecolors": "black", "linewidths": 0.6},
    "fallback": {"marker": "x", "color": GREY, "linewidths": 0.8},
    "agrees": {"marker": "o", "color": GREEN, "linewidths": 0},
    "higher": {"marker": "^", "color": BLUE, "linewidths": 0},
    "lower": {"marker": "v", "color": VERMILION, "linewidths": 0},
}


def draw_overview(results: Sequence[Result]) -> Drawing | None:
    points: dict[str, list[tuple[float, float, str]]] = {paper: [] for paper in all_papers()}
    for cell in (cell for result in results for cell in compare_cells(result)):
        spec = cell.variant.spec
        if cell.ours and spec.reproduces and spec.metric == "accuracy" and cell.verdict in _LOOKS:
            points[cell.block.paper.id].append((cell.published.mean, cell.ours.mean, cell.verdict))
    papers = [paper for paper in points if points[paper]]
    if not papers:
        return None
    title, handles = "Each cell's mean accuracy, ours against published", {}
    with styled():
        figure, axes = panels(len(papers), title)
        for ax, paper in zip(axes, papers, strict=True):
            for verdict, look in _LOOKS.items():
                if found := [point[:2] for point in points[paper] if point[2] == verdict]:
                    published, ours = zip(*found, strict=True)
                    handles[verdict] = ax.scatter(published, ours, s=20, alpha=0.85, **look)
            ends = min(*ax.get_xlim(), *ax.get_ylim()), max(*ax.get_xlim(), *ax.get_ylim())
            ax.plot(ends, ends, color=GREY, linewidth=0.7, zorder=0)
            ax.set(
                title=all_papers()[paper].name,
                xlabel="Published (%)",
                ylabel="Ours (%)",
                xlim=ends,
                ylim=ends,
            )
        add_legend(figure, handles)
        return Drawing.of(figure, "ours_against_published", title)
