"""Curves of a mean over trials: against the first swept key, or against the round."""

import logging
from math import ceil, inf
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, NullFormatter
from matplotlib.transforms import ScaledTranslation

from hdarepro.config.experiment import Experiment
from hdarepro.config.fields import Task, shown, variant_label
from hdarepro.errors import InputError, suggest
from hdarepro.papers.library import plotted_points
from hdarepro.reports.figures.brief import Brief, Look, axis_name, in_a_sentence
from hdarepro.reports.figures.canvas import add_legend, arranged, label_outer_axes, panels, quietly
from hdarepro.reports.tables.notes import METRIC_NAMES, repeated_splits
from hdarepro.reports.tables.table import MARKS
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.tables import JOB

log = logging.getLogger(__name__)


_PUBLISHED: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1, "marker": "x"}
_MAX_BANDS = 2  # more would hide each other, so they become bars
_MAX_MARKERS = 10  # on one curve


def final_values(brief: Brief) -> pd.DataFrame:
    """Each job with its `value`: a score, or the last value of a diagnostic."""
    jobs, metric = brief.jobs(), brief.metric
    if metric in METRIC_NAMES:
        return some(brief, jobs.assign(value=jobs[metric]).dropna(subset="value"))
    return some(brief, jobs.merge(brief.result.final_values(metric), on=list(JOB)))


def some(brief: Brief, points: pd.DataFrame) -> pd.DataFrame:
    """The points, unless there are none."""
    if points.empty:
        known = [*METRIC_NAMES, *brief.result.diagnostics.metric.unique()]
        hint = "" if brief.metric in known else f"; {suggest(brief.metric, known)}"
        raise InputError(f"no stored job has the '{brief.metric}' that it would show{hint}")
    return points


def draw_curves(brief: Brief, points: pd.DataFrame) -> tuple[Figure, dict[Axes, pd.DataFrame]]:
    """Draw jobs that have `key`, `x`, `value` and `setting`: a panel for each task and setting."""
    points = _averaged(brief, points) if brief.spec.mean else points
    by_panel = points.groupby(["key", "task", "setting"], sort=False)
    has_bars = points.series.nunique() > _MAX_BANDS
    columns, width = arranged(by_panel.ngroups, brief.width, narrowest=2.2 if has_bars else 1.6)
    height = min(1.0 + 0.36 * width, 2.8)
    note = _caption(brief, points, has_bars)
    size = {"width": width, "height": height}
    figure, axes = panels(by_panel.ngroups, brief.title, note, columns=columns, **size)
    lines: dict[str, Line2D] = {}
    published: dict[str, Any] = {}
    for ax, ((_, task, setting), panel) in zip(axes, by_panel, strict=True):
        curves = panel.groupby(["method", "series"], sort=False)
        step = min(2.0, 2.8 * width / curves.ngroups)  # points between neighbouring bars
        for place, ((method, series), rows) in enumerate(curves):
            shift = step * (place - (curves.ngroups - 1) / 2) if has_bars else None
            lines[str(series)] = _draw_curve(ax, rows, brief.looks[str(method)], place, shift)
        published |= _draw_published(ax, brief, panel)
        ax.set_title(f"{task}\n{setting}".strip())
        if brief.metric not in METRIC_NAMES and panel.value.min() >= 0:
            ax.set_ylim(bottom=0)
    label_outer_axes(axes, columns, axis_name(points.key.iloc[0]), axis_name(brief.metric))
    if brief.spec.published and not published:
        log.warning("%s has no points for the tasks that are drawn", brief.spec.published)
    names = points.sort_values("method_place", kind="stable").series.unique()
    ours = {f"{name}, ours" if published else name: lines[name] for name in names}
    add_legend(figure, ours | published)
    return figure, {ax: panel for ax, (_, panel) in zip(axes, by_panel, strict=True)}


def _averaged(brief: Brief, points: pd.DataFrame) -> pd.DataFrame:
    """Each trial's mean over the tasks. A point that lacks a task is left out, as in a table."""
    by_trial = points.groupby(["variant", "method", "trial", "x"])
    counts = points.variant.map(lambda label: len(brief.variants[label].spec.tasks))
    marks = "".join(mark for mark in MARKS if points.task.str.contains(mark).any())
    means = points.assign(
        value=by_trial.value.transform("mean"),
        task=counts.map(lambda count: f"Mean of {count} tasks {marks}".strip()),
        fallback=bool(points.fallback.any()),
        source="",  # so that no task's published points are drawn
    )
    means = means[by_trial.value.transform("size") == counts]
    return some(brief, means.drop_duplicates(["variant", "method", "trial", "x"]))


def _caption(brief: Brief, points: pd.DataFrame, has_bars: bool) -> str:
    """An axis with the user's own label is not named again, since its key is a name from code."""
    key, *others = points.key.unique()
    across = "" if brief.spec.xlabel or others else f", by {in_a_sentence(key)}"
    up = "value" if brief.spec.ylabel else in_a_sentence(brief.metric)
    counts = sorted({brief.variants[label].spec.trials for label in points.variant.unique()})
    sentences = [f"The {up} of one run{across}."]
    if counts != [1]:
        spread = "Bars, set slightly apart, show" if has_bars else "A band shows"
        sentences = [
            f"Mean {up} over {' or '.join(map(str, counts))} trials{across}. "
            f"{spread} ± one standard deviation.",
            *repeated_splits(brief.result.splits),
        ]
    return brief.note(*sentences, shown=points)


def _draw_curve(
    ax: Axes, rows: pd.DataFrame, look: Look, place: int, shift: float | None
) -> Line2D:
    """Draw one series' means in an outlined band or, moved right by `shift` points, with bars."""
    by_x = rows.groupby("x").value
    mean, std, colour = by_x.mean(), by_x.std().fillna(0), look["color"]
    every = ceil(len(mean) / _MAX_MARKERS)
    marked = slice(place % every, None, every)  # in turns, so that no curve hides another
    size = 6 if look["marker"] == "*" else 4  # a star is drawn small
    (line,) = ax.plot(mean.index, mean, markersize=size, markevery=marked, **look)
    low, high = mean - std, mean + std
    if shift is None:
        ax.fill_between(
            mean.index, low, high, facecolor=(colour, 0.12), edgecolor=(colour, 0.6), linewidth=0.5
        )
        return line
    ends = low.iloc[marked], high.iloc[marked]
    bars = ax.vlines(mean.index[marked], *ends, color=colour, linewidth=0.7, zorder=1)
    if std.any():
        moved = ax.transData + ScaledTranslation(shift / 72, 0, ax.figure.dpi_scale_trans)
        line.set_transform(moved)
        bars.set_transform(moved)
        ax.margins(x=0.08)
    return line


def _draw_published(ax: Axes, brief: Brief, panel: pd.DataFrame) -> dict[str, Any]:
    """The paper's points, if they are of this panel's task. Returns their entry of the legend."""
    if (name := brief.spec.published) is None:
        return {}
    paper, by_task = plotted_points(name)
    points = by_task.get(Task(panel.source.iloc[0], panel.target.iloc[0]))
    if points is None:
        return {}
    (line,) = ax.plot(list(points), list(points.values()), markersize=5, **_PUBLISHED)
    return {f"Published ({paper.keys.citation}, Figure {name.partition('/')[2]})": line}


_SWEEP_NEEDS = "a sweep figure needs a `sweep`"


def check_sweep(experiment: Experiment) -> None:
    if not any(variant.point for variant in experiment.variants):
        raise InputError(_SWEEP_NEEDS)


def draw_sweep(brief: Brief) -> Figure:
    """Draw each method's curve, with a panel for each task and each setting of other keys."""
    variants = {label: variant for label, variant in brief.variants.items() if variant.point}
    if not variants:
        raise InputError(_SWEEP_NEEDS)
    swept = {label: next(iter(variant.point.items())) for label, variant in variants.items()}
    places = _places(list(swept.values()))
    points = final_values(brief)
    points = some(brief, points[points.variant.isin(variants)])
    # A variant's name says nothing where it is the only one, or where its key tells it apart.
    are_named = len({each.named for each in variants.values()}) > len(places)
    points = points.assign(
        key=[swept[label][0].rpartition(".")[2] for label in points.variant],
        x=[places[key][shown(value)] for key, value in map(swept.__getitem__, points.variant)],
        setting=[_setting(variants[label], are_named) for label in points.variant],
    )
    figure, axes = draw_curves(brief, points)
    for ax, panel in axes.items():
        ticks = places[swept[panel.variant.iloc[0]][0]]
        if min(ticks.values()) > 0 and max(ticks.values()) >= 100 * min(ticks.values()):
            ax.set_xscale("log")
            ax.xaxis.set_minor_formatter(NullFormatter())
        ax.set_xticks(list(ticks.values()), list(ticks))
        if len(places) > 1:
            ax.set_xlabel(axis_name(panel.key.iloc[0]))
    _untangle_ticks(figure, all(type(value) in (int, float) for _, value in swept.values()))
    return figure


def _places(points: list[tuple[str, Any]]) -> dict[str, dict[str, float]]:
    """For each swept key, where each value stands on its axis: a number at itself."""
    places: dict[str, dict[str, Any]] = {}
    for key in dict(points):
        values = {shown(value): value for other, value in points if other == key}
        is_numeric = all(type(value) in (int, float) for value in values.values())
        places[key] = values if is_numeric else {text: at for at, text in enumerate(values)}
    return places


def _setting(variant: StoredVariant, is_named: bool) -> str:
    return variant_label(variant.named * is_named, dict(list(variant.point.items())[1:]))


def _untangle_ticks(figure: Figure, is_numeric: bool) -> None:
    """Where the ticks' labels would touch, leave out some numbers, or slant the words."""
    with quietly():
        figure.draw_without_rendering()
        for ax in figure.axes:
            labels = sorted(ax.get_xticklabels(), key=lambda label: label.get_position()[0])
            crowded, end = [], -inf
            for label in labels:
                box = label.get_window_extent().padded(figure.dpi / 72)
                if box.x0 < end:
                    crowded.append(label)
                else:
                    end = box.x1
            if is_numeric:
                for label in crowded:
                    label.set_visible(False)
            elif crowded:
                for label in labels:
                    label.set(rotation=35, ha="right", rotation_mode="anchor")


def draw_rounds(brief: Brief) -> Figure:
    """Draw each method's curve over its rounds, with a panel for each task and variant."""
    values = brief.result.diagnostics
    points = brief.jobs().merge(values[values.metric == brief.metric], on=list(JOB))
    points = some(brief, points).assign(key="round", x=points.step, setting=points.variant)
    figure, axes = draw_curves(brief, points)
    for ax in axes:
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return figure
