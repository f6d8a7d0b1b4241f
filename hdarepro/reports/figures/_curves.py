"""Curves of a mean over trials, a panel for each task."""

import logging
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hdarepro.config.fields import Task
from hdarepro.errors import InputError, suggest
from hdarepro.papers.library import plotted_points
from hdarepro.reports.figures._canvas import add_legend, panels, series_styles
from hdarepro.reports.figures._request import Request, axis_name
from hdarepro.reports.tables.notes import METRIC_NAMES, repeated_splits
from hdarepro.results.stored import JOB

log = logging.getLogger(__name__)

_PUBLISHED: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1, "marker": "x"}


def final_values(request: Request) -> pd.DataFrame:
    """Each job with its `value`: a score, or the last value of a diagnostic."""
    jobs, metric = request.jobs(), request.metric
    if metric in METRIC_NAMES:
        return some(request, jobs.assign(value=jobs[metric]).dropna(subset="value"))
    return some(request, jobs.merge(request.result.final_values(metric), on=list(JOB)))


def some(request: Request, points: pd.DataFrame) -> pd.DataFrame:
    """The points, unless there are none."""
    if points.empty:
        known = [*METRIC_NAMES, *request.result.diagnostics.metric.unique()]
        hint = "" if request.metric in known else f"; {suggest(request.metric, known)}"
        raise InputError(f"no stored job has the '{request.metric}' that it would show{hint}")
    return points


def draw_curves(request: Request, points: pd.DataFrame, x_name: str) -> tuple[Figure, list[Axes]]:
    """`points` are jobs with `x`, `value` and `setting`. Each task and setting has a panel."""
    by_panel = points.groupby(["task", "setting"], sort=False)
    words = "Mean ± standard deviation over trials.", *repeated_splits(request.result.splits)
    figure, axes = panels(by_panel.ngroups, request.title, request.note(*words, shown=points))
    styles = dict(zip(points.series.unique(), series_styles(), strict=False))
    ours: dict[str, Any] = {}
    published: dict[str, Any] = {}
    for ax, ((task, setting), panel) in zip(axes, by_panel, strict=True):
        for series, rows in panel.groupby("series", sort=False):
            by_x = rows.groupby("x").value
            mean, std, style = by_x.mean(), by_x.std().fillna(0), styles[series]
            ours[str(series)] = ax.plot(mean.index, mean, markersize=4, **style)[0]
            band = mean - std, mean + std
            ax.fill_between(mean.index, *band, color=style["color"], alpha=0.15, linewidth=0)
        published |= _draw_published(ax, request, panel)
        ax.set(title=f"{task}\n{setting}".strip(), xlabel=x_name, ylabel=axis_name(request.metric))
        if request.metric not in METRIC_NAMES and panel.value.min() >= 0:
            ax.set_ylim(bottom=0)
    if request.spec.published and not published:
        log.warning("%s has no points for the tasks that are drawn", request.spec.published)
    if published:
        add_legend(figure, {f"{name}, ours": line for name, line in ours.items()} | published)
    elif len(ours) > 1:
        add_legend(figure, ours)
    return figure, axes


def _draw_published(ax: Axes, request: Request, panel: pd.DataFrame) -> dict[str, Any]:
    """The paper's points, if they are of this panel's task. Returns their entry of the legend."""
    if (name := request.spec.published) is None:
        return {}
    paper, by_task = plotted_points(name)
    points = by_task.get(Task(panel.source.iloc[0], panel.target.iloc[0]))
    if points is None:
        return {}
    (line,) = ax.plot(list(points), list(points.values()), markersize=5, **_PUBLISHED)
    return {f"Published\n({paper.keys.citation},\nFigure {name.partition('/')[2]})": line}
