"""Test against validation score of every candidate of a search, in the first trial."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from hdarepro.config.experiment import Experiment
from hdarepro.errors import InputError
from hdarepro.reports.figures._candidates import candidates, recorded_grids, tuned_metric
from hdarepro.reports.figures._canvas import GREY, VERMILION, add_legend, arranged, panels
from hdarepro.reports.figures._request import Request, in_a_sentence

_NEEDS = "a grid figure needs a method with `tune.record_grid: true`"


def check(experiment: Experiment) -> None:
    if not recorded_grids(experiment):
        raise InputError(_NEEDS)


def draw(request: Request) -> Figure:
    """Draw a panel for each task, variant and method that recorded its grid."""
    points = candidates(request).query("trial == 1")
    if points.empty:
        raise InputError(_NEEDS)
    by_panel = points.groupby(["task", "variant", "method"], sort=False)
    words = (
        "Test against validation score of each candidate of the search in the first trial, "
        "without those that diverged."
    )
    columns, width = arranged(by_panel.ngroups, request.width)
    size = {"width": width, "height": min(0.95 + 0.55 * width, 3.1)}
    note = request.note(words, shown=points)
    figure, axes = panels(by_panel.ngroups, request.title, note, columns=columns, **size)
    handles: dict[str, Any] = {}
    for ax, (_, panel) in zip(axes, by_panel, strict=True):
        x, y, first = panel.validation, panel.test, panel.iloc[0]
        handles["Candidate"] = ax.scatter(x, y, s=10, color=GREY, alpha=0.5, linewidths=0)
        if x.nunique() > 1:
            ends = np.array([x.min(), x.max()])
            line = np.polyval(np.polyfit(x, y, 1), ends)
            handles["Least squares"] = ax.plot(ends, line, color=VERMILION)[0]
        star: dict[str, Any] = {"s": 110, "marker": "*", "color": "black", "edgecolors": "white"}
        handles["Chosen"] = ax.scatter(x[panel.is_chosen], y[panel.is_chosen], zorder=3, **star)

        tune = request.variants[first.variant].spec.methods[first.method].tune
        where = "Source" if tune and tune.by == "source_cv" else "Validation"
        score = in_a_sentence(tuned_metric(request, first.variant))
        name = f"{first.series}: {first.task}" if points.series.nunique() > 1 else first.task
        title = f"{name}\n{first.variant}".strip()
        ax.set(title=title, xlabel=f"{where} {score}", ylabel=f"Target {score}")
    add_legend(figure, handles)
    return figure
