"""What each class's test rows were taken for, by each method."""

import json

import numpy as np
from matplotlib.figure import Figure

from hdarepro.errors import InputError
from hdarepro.reports.figures._canvas import draw_matrix, panels
from hdarepro.reports.figures._request import Request, check_panels
from hdarepro.reports.tables.table import FALLBACK, marked
from hdarepro.results.tables import MAX_CONFUSION_CLASSES


def draw(request: Request) -> Figure:
    cells = request.jobs().query("trial == 1").merge(request.result.confusions)
    if cells.empty:
        raise InputError(
            "the result holds no confusion matrix: it is from an earlier version (run it again), "
            f"or has over {MAX_CONFUSION_CLASSES} classes"
        )
    by_panel = cells.groupby(["variant", "labels", "series"], sort=False)
    check_panels(by_panel.ngroups)
    words = "Each row's share of test rows, over all trials. A blank is under 0.5%."
    n_classes = max(len(json.loads(labels)) for labels in cells.labels)
    side = max(3.4, 1.2 + 0.11 * n_classes)
    note = request.note(words, shown=cells)
    figure, axes = panels(by_panel.ngroups, request.title, note, width=side, height=side)
    for ax, ((variant, labels, series), panel) in zip(axes, by_panel, strict=True):
        counts = np.sum([json.loads(text) for text in panel.counts], axis=0)
        shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        names = list(map(str, json.loads(str(labels))))
        image = draw_matrix(ax, shares, names, names, ".0f", "Blues", (0, 100), hidden="0")
        tasks = marked(f"{len(panel)} tasks", FALLBACK, bool(panel.fallback.any()))
        title = f"{series}: {panel.task.iloc[0] if len(panel) == 1 else tasks}\n{variant}".strip()
        ax.set(title=title, xlabel="Predicted", ylabel="True", aspect="equal")
    figure.colorbar(image, ax=axes, label="Share of the true class (%)", shrink=0.7, aspect=30)
    return figure
