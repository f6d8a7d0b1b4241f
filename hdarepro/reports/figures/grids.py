"""Figures of a grid: each candidate's test against its validation score, and heatmaps."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from hdarepro.arrays import Floats
from hdarepro.config.experiment import Experiment
from hdarepro.config.fields import shown, variant_label
from hdarepro.errors import InputError
from hdarepro.reports.figures.brief import Brief, axis_name, check_panels, in_a_sentence
from hdarepro.reports.figures.canvas import (
    GREY,
    VERMILION,
    add_legend,
    arranged,
    draw_matrix,
    panels,
)
from hdarepro.reports.figures.curves import final_values
from hdarepro.results.tables import JOB


def recorded_grids(experiment: Experiment) -> list[dict[str, list[object]]]:
    columns = [column for each in experiment.variants for column in each.spec.methods.values()]
    return [c.tune.stated_grid for c in columns if c.tune and c.tune.record_grid]


def candidates(brief: Brief) -> pd.DataFrame:
    """Each job's candidates: `step` (from 1), `validation`, `test` and `is_chosen`."""
    stored = brief.result.diagnostics

    def column(metric: str, name: str) -> pd.DataFrame:
        rows = stored[stored.metric == metric]
        return rows.drop(columns="metric").rename(columns={"value": name})

    scores = column("candidate_validation", "validation").merge(column("candidate_test", "test"))
    chosen = column("chosen_candidate", "chosen").drop(columns="step")
    found = brief.jobs().merge(scores, on=list(JOB)).merge(chosen, on=list(JOB))
    return found.assign(is_chosen=found.step == found.chosen)


def tuned_metric(brief: Brief, label: str) -> str:
    """What the candidates of this variant were scored by."""
    metric = brief.variants[label].spec.metric
    return "accuracy" if metric == "divergence" else metric


_GRID_NEEDS = "a grid figure needs a method with `tune.record_grid: true`"


def check_grid(experiment: Experiment) -> None:
    if not recorded_grids(experiment):
        raise InputError(_GRID_NEEDS)


def draw_grid(brief: Brief) -> Figure:
    """Draw a panel for each task, variant and method that recorded its grid."""
    points = candidates(brief).query("trial == 1")
    if points.empty:
        raise InputError(_GRID_NEEDS)
    by_panel = points.groupby(["task", "variant", "method"], sort=False)
    words = (
        "Test against validation score of each candidate of the search in the first trial, "
        "without those that diverged."
    )
    columns, width = arranged(by_panel.ngroups, brief.width)
    size = {"width": width, "height": min(0.95 + 0.55 * width, 3.1)}
    note = brief.note(words, shown=points)
    figure, axes = panels(by_panel.ngroups, brief.title, note, columns=columns, **size)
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

        tune = brief.variants[first.variant].spec.methods[first.method].tune
        where = "Source" if tune and tune.by == "source_cv" else "Validation"
        score = in_a_sentence(tuned_metric(brief, first.variant))
        name = f"{first.series}: {first.task}" if points.series.nunique() > 1 else first.task
        title = f"{name}\n{first.variant}".strip()
        ax.set(title=title, xlabel=f"{where} {score}", ylabel=f"Target {score}")
    add_legend(figure, handles)
    return figure


_HEATMAP_NEEDS = (
    "a heatmap figure needs a `sweep` of two keys, or a `tune.grid` that lists two parameters "
    "and has `record_grid: true`"
)


class Map(NamedTuple):
    """One panel."""

    title: str
    axes: dict[str, list[Any]]  # the rows' parameter, then the columns'
    means: Floats
    chosen: tuple[int, int] | None = None


def check_heatmap(experiment: Experiment) -> None:
    if not any(map(_two_keys, [_sweep(experiment.variants), *recorded_grids(experiment)])):
        raise InputError(_HEATMAP_NEEDS)


def draw_heatmap(brief: Brief) -> Figure:
    """Draw a map for each task, method and setting of any further swept key."""
    if _two_keys(_sweep(brief.variants.values())):
        points, score = final_values(brief), axis_name(brief.metric)
        maps, words = (
            list(_of_sweep(brief, points)),
            f"Mean {in_a_sentence(brief.metric)} over the trials.",
        )
    else:
        points = candidates(brief)
        if not (maps := list(_of_grids(brief, points))):
            raise InputError(_HEATMAP_NEEDS)
        score = f"Test {in_a_sentence(tuned_metric(brief, points.variant.iloc[0]))}"
        words = (
            f"{score}, averaged over the trials and any other parameter, of the candidates with "
            "a score in every trial. The frame marks the pair that tuning chose most often."
        )
    check_panels(len(maps))
    columns, width = arranged(len(maps), brief.width, narrowest=2.6)
    size = {"width": width, "height": min(0.75 * width, 3.4)}
    note = brief.note(words, shown=points)
    figure, axes = panels(len(maps), brief.title, note, columns=columns, **size)
    for ax, each in zip(axes, maps, strict=True):
        (y_key, y_values), (x_key, x_values) = each.axes.items()
        labels = list(map(shown, y_values)), list(map(shown, x_values))
        largest = np.nan_to_num(np.abs(each.means)).max()
        form = ".1f" if largest >= 10 else ".2g"
        image = draw_matrix(ax, each.means, *labels, form, width - 1.3)  # less labels and bar
        figure.colorbar(image, ax=ax, label=score)
        y_name, x_name = (axis_name(key.rpartition(".")[2]) for key in (y_key, x_key))
        ax.set(title=each.title, xlabel=x_name, ylabel=y_name)
        if each.chosen:
            corner = each.chosen[1] - 0.5, each.chosen[0] - 0.5
            for colour, thickness in (("white", 3.5), (VERMILION, 2)):  # seen on light and dark
                frame = Rectangle(corner, 1, 1, fill=False, edgecolor=colour, linewidth=thickness)
                ax.add_patch(frame).set_clip_on(False)
    return figure


def _sweep(variants: Iterable[Any]) -> dict[str, list[Any]]:
    """Each swept key with its values, among the variants that sweep two keys or more."""
    sweep: dict[str, list[Any]] = {}
    for point in (variant.point for variant in variants if len(variant.point) > 1):
        for key, value in point.items():
            if value not in sweep.setdefault(key, []):
                sweep[key].append(value)
    return sweep


def _two_keys(grid: dict[str, list[Any]]) -> list[str]:
    """The first two keys that vary, if there are two."""
    keys = [key for key, values in grid.items() if len(values) > 1]
    return keys[:2] if len(keys) > 1 else []


def _of_sweep(brief: Brief, points: pd.DataFrame) -> Iterator[Map]:
    sweep = _sweep(brief.variants.values())
    axes = {key: sweep[key] for key in _two_keys(sweep)}
    points = points[[set(axes) <= set(brief.variants[label].point) for label in points.variant]]
    variants = [brief.variants[label] for label in points.variant]
    row_key, column_key = axes
    rows = [axes[row_key].index(variant.point[row_key]) for variant in variants]
    columns = [axes[column_key].index(variant.point[column_key]) for variant in variants]
    others = [{key: v.point[key] for key in v.point if key not in axes} for v in variants]
    settings = [variant_label(v.named, point) for v, point in zip(variants, others, strict=True)]
    points = points.assign(row=rows, column=columns, setting=settings)
    for (series, task, setting), panel in points.groupby(["series", "task", "setting"], sort=False):
        yield Map(f"{series}: {task}\n{setting}".strip(), axes, _means(panel, "value", axes))


def _of_grids(brief: Brief, points: pd.DataFrame) -> Iterator[Map]:
    for _, panel in points.groupby(["task", "variant", "method"], sort=False):
        first = panel.iloc[0]
        tune = brief.variants[first.variant].spec.methods[first.method].tune
        if tune is None or isinstance(tune.grid, str) or not _two_keys(tune.grid):
            continue
        axes = {key: tune.grid[key] for key in _two_keys(tune.grid)}
        # Candidates are numbered with the grid's last parameter changing fastest.
        indices = np.unravel_index(panel.step - 1, [len(values) for values in tune.grid.values()])
        row, column = (indices[list(tune.grid).index(key)] for key in axes)
        panel = panel.assign(row=row, column=column)
        chosen = panel[panel.is_chosen].groupby(["row", "column"], sort=False).size()
        scored = panel.groupby("step").trial.transform("size") == panel.trial.nunique()
        title = f"{first.series}: {first.task}\n{first.variant}".strip()
        favourite = chosen.index[int(chosen.argmax())] if len(chosen) else None
        yield Map(title, axes, _means(panel[scored], "test", axes), favourite)


def _means(panel: pd.DataFrame, value: str, axes: dict[str, list[Any]]) -> Floats:
    rows, columns = (range(len(values)) for values in axes.values())
    means = panel.pivot_table(value, "row", "column", aggfunc="mean")
    return means.reindex(index=rows, columns=columns).to_numpy(float)
