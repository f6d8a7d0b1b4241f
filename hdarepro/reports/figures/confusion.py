"""What each class's test rows were taken for, by each method."""

import json
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hdarepro.errors import InputError
from hdarepro.reports.figures.brief import Brief, check_panels
from hdarepro.reports.figures.canvas import arranged, draw_matrix, label_outer_axes, panels
from hdarepro.reports.tables.table import FALLBACK, RECOVERED, marked
from hdarepro.results.tables import MAX_CONFUSION_CLASSES

_COLOUR_BAR = 0.6  # inches


def draw(brief: Brief) -> Figure:
    """Draw a matrix for each method and variant, summed over the trials and the tasks."""
    cells = brief.jobs().query("trial == 1").merge(brief.result.confusions)
    if cells.empty:
        raise InputError(
            "the result holds no confusion matrix: it was stored without one (run it again), "
            f"or has over {MAX_CONFUSION_CLASSES} classes"
        )
    by_panel = cells.groupby(["variant", "labels", "series"], sort=False)
    check_panels(by_panel.ngroups)
    words = (
        "What each true class was taken for, in percent of its test rows over all trials. "
        "A blank is under 0.5%."
    )
    names = {
        labels: brief.class_names(variant, json.loads(labels))
        for variant, labels in zip(cells.variant, cells.labels, strict=True)
    }
    note = brief.note(words, shown=cells)
    figure, axes, columns, side = _panels(brief, by_panel.ngroups, note, list(names.values()))
    for ax, ((variant, labels, series), panel) in zip(axes, by_panel, strict=True):
        counts = np.sum([json.loads(text) for text in panel.counts], axis=0)
        shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        own = names[labels]
        image = draw_matrix(ax, shares, own, own, ".0f", side, "Blues", (0, 100), hidden="0")
        ax.set_title(f"{series}: {_tasks_of(panel)}\n{variant}".strip())
    label_outer_axes(axes, columns, "Predicted", "True")
    if len(names) == 1:  # the outer panels name the classes for all
        for at, ax in enumerate(axes):
            ax.tick_params(labelleft=at % columns == 0, labelbottom=at >= len(axes) - columns)
    figure.colorbar(image, ax=axes, label="Share of the true class (%)", aspect=30, pad=0.02)
    return figure


def _panels(
    brief: Brief, count: int, note: str, names: list[list[str]]
) -> tuple[Figure, list[Axes], int, float]:
    """Return the figure, its panels, how many are in a row, and a matrix's side in inches.

    `names` has each distinct list of classes. Where there is one, only the outer panels show it.
    """
    n_classes = max(map(len, names))
    longest = max(len(name) for each in names for name in each)
    margin = min(0.35 + 0.06 * longest, 1.2)  # for the names and the axis's label
    shared, own = (margin, 0.1) if len(names) == 1 else (0, margin)
    room = brief.width and brief.width - shared - _COLOUR_BAR
    natural = max(2.6, 0.11 * n_classes)
    narrowest = max(1.1, 0.14 * min(n_classes, 16))
    columns, width = arranged(count, room, natural + own, narrowest + own)
    side = min(width - own, natural)
    total = brief.width or columns * (side + own) + shared + _COLOUR_BAR
    size = {"width": total / columns, "height": side + own + 0.2 + shared / ceil(count / columns)}
    figure, axes = panels(count, brief.title, note, columns=columns, **size)
    return figure, axes, columns, side


def _tasks_of(panel: pd.DataFrame) -> str:
    """Return the name of a panel's one task, or the count of its tasks with their marks."""
    if len(panel) == 1:
        return panel.task.iloc[0]
    text = marked(f"{len(panel)} tasks", FALLBACK, bool(panel.fallback.any()))
    return marked(text, f" {RECOVERED}", panel.task.iloc[0].endswith(RECOVERED))
