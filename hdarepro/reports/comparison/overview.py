"""Every reproduced accuracy against its published value, in one picture."""

from collections import defaultdict
from typing import Any

from hdarepro.analysis.verdicts.findings import Verdicts
from hdarepro.reports.figures._canvas import (
    BLUE,
    GREEN,
    GREY,
    VERMILION,
    Drawing,
    add_legend,
    panels,
    styled,
)

_LOOKS: dict[str, dict[str, Any]] = {
    "fallback": {"marker": "x", "color": GREY, "linewidths": 0.8},
    "stated": {"marker": "o", "color": GREEN, "linewidths": 0},
    "reading": {"marker": "D", "color": BLUE, "linewidths": 0},
    "other cause": {"marker": "s", "facecolors": "none", "edgecolors": "black", "linewidths": 0.7},
    "open": {"marker": "v", "color": VERMILION, "linewidths": 0},
}
_NAMES = {
    "stated": "Agrees as stated",
    "reading": "Agrees under a reading",
    "other cause": "Reached otherwise",
    "open": "Open",
    "fallback": "Fallback data",
}
_NOTE = "A cell also counts as stated where only its first reading, which is not drawn, agrees."

Points = dict[str, list[tuple[float, float]]]  # by look: published and ours


def draw_overview(verdicts: Verdicts, main: bool = True) -> Drawing | None:
    """A panel for each of the main papers, or for each of the further ones."""
    by_paper = _points(verdicts, main)
    if not by_paper:
        return None
    title, handles = "Each cell's mean accuracy, ours against published", {}
    has_reading = any(each.is_reading for each in verdicts.blocks)
    with styled():
        figure, axes = panels(len(by_paper), title, _NOTE if has_reading else "")
        for ax, (paper, points) in zip(axes, by_paper.items(), strict=True):
            for name, look in _LOOKS.items():
                if name in points:
                    published, ours = zip(*points[name], strict=True)
                    handles[name] = ax.scatter(published, ours, s=20, alpha=0.85, **look)
            ends = min(*ax.get_xlim(), *ax.get_ylim()), max(*ax.get_xlim(), *ax.get_ylim())
            ax.plot(ends, ends, color=GREY, linewidth=0.7, zorder=0)
            ax.set(title=paper, xlabel="Published (%)", ylabel="Ours (%)", xlim=ends, ylim=ends)
        add_legend(
            figure, {text: handles[name] for name, text in _NAMES.items() if name in handles}
        )
        stem = "ours_against_published" if main else "ours_against_further_papers"
        return Drawing.of(figure, stem, title)


def _points(verdicts: Verdicts, main: bool) -> dict[str, Points]:
    by_paper: dict[str, Points] = defaultdict(lambda: defaultdict(list))
    for each in verdicts.blocks:
        if each.block.paper.keys.main != main or not verdicts.is_shown(each.result):
            continue
        for finding in each.counted:
            cell = finding.cell
            look = "fallback" if cell.verdict == "fallback" else finding.outcome
            if cell.ours and cell.variant.spec.metric == "accuracy" and look in _LOOKS:
                by_paper[each.block.paper.name][look].append((cell.published.mean, cell.ours.mean))
    return by_paper
