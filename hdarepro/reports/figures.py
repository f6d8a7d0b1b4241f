"""The figures that a config declares."""

import logging
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter

from hdarepro.analysis.headings import headings
from hdarepro.config.fields import Task, shown
from hdarepro.errors import suggest
from hdarepro.reports.accuracy import METRIC_NAMES
from hdarepro.reports.canvas import (
    BLUE,
    VERMILION,
    Drawing,
    add_legend,
    panels,
    series_styles,
    styled,
)
from hdarepro.reports.table import FALLBACK, ORACLE
from hdarepro.results.manifest import StoredFigure
from hdarepro.results.stored import JOB, Result

log = logging.getLogger(__name__)

_AXIS_NAMES = {metric: f"{name} (%)" for metric, name in METRIC_NAMES.items()} | {
    "epsilon": "Relative residual ε",
    "rho": "ρ",
    "classes": "Classes",
}


def draw_figures(result: Result) -> Iterator[Drawing]:
    for spec in result.manifest.config.figures:
        title, points = spec.title or result.manifest.title, _points(result, spec)
        if points.empty:
            known = [*METRIC_NAMES, *result.diagnostics.metric.unique()]
            hint = "" if spec.metric in known else f"; {suggest(spec.metric, known)}"
            log.warning("figure %s: no stored cell has its '%s'%s", spec.name, spec.metric, hint)
            continue
        with styled():
            draw = _grid if spec.kind == "grid" else _curves
            drawing = Drawing.of(draw(result, spec, title, points), f"figure_{spec.name}", title)
        yield drawing


def _points(result: Result, spec: StoredFigure) -> pd.DataFrame:
    """The stored values behind a figure, each with its cell, `panel`, `series` and `step`."""
    cells = result.trials[result.trials.status == "ok"]
    if spec.tasks:
        cells = cells[
            [Task(*task) in spec.tasks for task in zip(cells.source, cells.target, strict=True)]
        ]
    if spec.kind == "sweep" and spec.metric in METRIC_NAMES:
        points = cells.assign(value=cells[spec.metric], step=0).dropna(subset="value")
    elif spec.kind == "sweep":
        points = cells.merge(result.final_values(spec.metric), on=list(JOB))
    else:
        points = cells.merge(result.diagnostics, on=list(JOB))
        if spec.kind == "grid":
            points = points[points.metric.str.contains("candidate") & (points.trial == 1)]
        else:
            points = points[points.metric == spec.metric]

    names, variants = headings(result.manifest), {v.label: v for v in result.manifest.variants}
    panel, series = [], []
    for row in points.to_dict("records"):
        variant = variants[row["variant"]]
        task = str(Task(row["source"], row["target"])) + FALLBACK * row["fallback"]
        setting = variant.label_without_first_key if spec.kind == "sweep" else variant.label
        method = names[row["method"]] + ORACLE * variant.spec.methods[row["method"]].is_oracle
        panel.append(f"{task}\n{setting}".strip())
        series.append(method)
    return points.assign(panel=panel, series=series)


def _curves(result: Result, spec: StoredFigure, title: str, points: pd.DataFrame) -> Figure:
    """Mean and standard deviation over trials, against the first swept key or the round."""
    x_name, ticks = "Round", None
    points = points.assign(x=points.step)
    if spec.kind == "sweep":
        key, values = next(iter(result.manifest.config.sweep.items()))
        x_name = key.rpartition(".")[2]
        numeric = all(type(value) in (int, float) for value in values)
        places = values if numeric else list(range(len(values)))
        ticks = places, list(map(shown, values))
        place_of = {v.label: places[values.index(v.point[key])] for v in result.manifest.variants}
        points = points.assign(x=points.variant.map(place_of))

    note = _note(points, "Mean ± standard deviation over trials.")
    figure, axes = panels(points.panel.nunique(), title, note)
    styles = dict(zip(points.series.unique(), series_styles(), strict=False))
    handles = {}
    for ax, (name, panel) in zip(axes, points.groupby("panel", sort=False), strict=True):
        for series, rows in panel.groupby("series", sort=False):
            by_x = rows.groupby("x").value
            mean, std, style = by_x.mean(), by_x.std().fillna(0), styles[series]
            handles[str(series)] = ax.plot(mean.index, mean, markersize=4, **style)[0]
            ax.fill_between(
                mean.index, mean - std, mean + std, color=style["color"], alpha=0.15, lw=0
            )
        ax.set(title=name, xlabel=_axis_name(x_name), ylabel=_axis_name(spec.metric))
        _set_ticks(ax, ticks)
        if spec.metric not in METRIC_NAMES and panel.value.min() >= 0:
            ax.set_ylim(bottom=0)
    if len(handles) > 1:
        add_legend(figure, handles)
    return figure


def _set_ticks(ax: Axes, ticks: tuple[list[Any], list[str]] | None) -> None:
    if ticks is None:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        return
    places, labels = ticks
    if min(places) > 0 and max(places) >= 100 * min(places):
        ax.set_xscale("log")
        ax.xaxis.set_minor_formatter(NullFormatter())
    ax.set_xticks(places, labels)


def _grid(result: Result, spec: StoredFigure, title: str, points: pd.DataFrame) -> Figure:
    """Test against validation accuracy of every candidate, in the first trial."""
    if points.series.nunique() > 1:
        points = points.assign(panel=points.series + ": " + points.panel)
    note = _note(points, "First trial, without the candidates that diverged.")
    figure, axes = panels(points.panel.nunique(), title, note)
    handles: dict[str, Any] = {}
    for ax, (name, panel) in zip(axes, points.groupby("panel", sort=False), strict=True):
        values = panel.pivot(index="step", columns="metric", values="value")
        chosen = values.loc[[int(values.chosen_candidate[0])]]
        values = values.drop(index=0)
        x, y = values.candidate_validation, values.candidate_test
        handles["Candidate"] = ax.scatter(x, y, s=10, color=BLUE, alpha=0.45, linewidths=0)
        if x.nunique() > 1:
            ends = np.array([x.min(), x.max()])
            line = np.polyval(np.polyfit(x, y, 1), ends)
            handles["Least squares"] = ax.plot(ends, line, color=VERMILION)[0]
        at = chosen.candidate_validation, chosen.candidate_test
        handles["Chosen"] = ax.scatter(
            *at, s=140, marker="*", color="black", edgecolors="white", zorder=3
        )
        by = {
            c.tune.by for v in result.manifest.variants for c in v.spec.methods.values() if c.tune
        }
        x_name = "Source" if by == {"source_cv"} else "Validation"
        ax.set(title=name, xlabel=f"{x_name} accuracy (%)", ylabel="Target accuracy (%)")
    add_legend(figure, handles)
    return figure


def _axis_name(key: str) -> str:
    return _AXIS_NAMES.get(key, key)


def _note(points: pd.DataFrame, first: str) -> str:
    fallback = f" {FALLBACK} Fallback data." * bool(points.fallback.any())
    oracle = f" {ORACLE} Tuned on the test labels." * bool(points.series.str.endswith(ORACLE).any())
    return first + fallback + oracle
