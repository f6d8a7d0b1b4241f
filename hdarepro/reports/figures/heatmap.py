"""The metric over two parameters: the first two of a sweep, or of a recorded grid."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from hdarepro.arrays import Floats
from hdarepro.config.experiment import Experiment
from hdarepro.config.fields import shown, variant_label
from hdarepro.errors import InputError
from hdarepro.reports.figures._candidates import candidates, recorded_grids, tuned_metric
from hdarepro.reports.figures._canvas import VERMILION, arranged, draw_matrix, panels
from hdarepro.reports.figures._curves import final_values
from hdarepro.reports.figures._request import Request, axis_name, check_panels, in_a_sentence

_NEEDS = (
    "a heatmap figure needs a `sweep` of two keys, or a `tune.grid` that lists two parameters "
    "and has `record_grid: true`"
)


class Map(NamedTuple):
    """One panel."""

    title: str
    axes: dict[str, list[Any]]  # the rows' parameter, then the columns'
    means: Floats
    chosen: tuple[int, int] | None = None


def check(experiment: Experiment) -> None:
    if not any(map(_two_keys, [experiment.config.sweep, *recorded_grids(experiment)])):
        raise InputError(_NEEDS)


def draw(request: Request) -> Figure:
    """Draw a map for each task, method and setting of any further swept key."""
    if _two_keys(request.result.manifest.config.sweep):
        points, score = final_values(request), axis_name(request.metric)
        maps, words = (
            list(_of_sweep(request, points)),
            f"Mean {in_a_sentence(request.metric)} over the trials.",
        )
    else:
        points = candidates(request)
        if not (maps := list(_of_grids(request, points))):
            raise InputError(_NEEDS)
        score = f"Test {in_a_sentence(tuned_metric(request, points.variant.iloc[0]))}"
        words = (
            f"{score}, averaged over the trials and any other parameter, of the candidates with "
            "a score in every trial. The frame marks the pair that tuning chose most often."
        )
    check_panels(len(maps))
    columns, width = arranged(len(maps), request.width, narrowest=2.6)
    size = {"width": width, "height": min(0.75 * width, 3.4)}
    note = request.note(words, shown=points)
    figure, axes = panels(len(maps), request.title, note, columns=columns, **size)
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


def _two_keys(grid: dict[str, list[Any]]) -> list[str]:
    """The first two keys that vary, if there are two."""
    keys = [key for key, values in grid.items() if len(values) > 1]
    return keys[:2] if len(keys) > 1 else []


def _of_sweep(request: Request, points: pd.DataFrame) -> Iterator[Map]:
    sweep = request.result.manifest.config.sweep
    axes = {key: sweep[key] for key in _two_keys(sweep)}
    variants = [request.variants[label] for label in points.variant]
    row_key, column_key = axes
    rows = [axes[row_key].index(variant.point[row_key]) for variant in variants]
    columns = [axes[column_key].index(variant.point[column_key]) for variant in variants]
    others = [{key: v.point[key] for key in v.point if key not in axes} for v in variants]
    settings = [variant_label(v.named, point) for v, point in zip(variants, others, strict=True)]
    points = points.assign(row=rows, column=columns, setting=settings)
    for (series, task, setting), panel in points.groupby(["series", "task", "setting"], sort=False):
        yield Map(f"{series}: {task}\n{setting}".strip(), axes, _means(panel, "value", axes))


def _of_grids(request: Request, points: pd.DataFrame) -> Iterator[Map]:
    for _, panel in points.groupby(["task", "variant", "method"], sort=False):
        first = panel.iloc[0]
        tune = request.variants[first.variant].spec.methods[first.method].tune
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
