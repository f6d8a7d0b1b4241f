"""The metric against the first swept key."""

from math import inf

from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from hdarepro.config.experiment import Experiment
from hdarepro.config.fields import shown
from hdarepro.errors import InputError
from hdarepro.reports.figures._canvas import quietly
from hdarepro.reports.figures._curves import draw_curves, final_values
from hdarepro.reports.figures._request import Request

SHOWS_PUBLISHED = True
_NEEDS = "a sweep figure needs a `sweep`"


def check(experiment: Experiment) -> None:
    if not experiment.config.sweep:
        raise InputError(_NEEDS)


def draw(request: Request) -> Figure:
    """Draw each method's curve, with a panel for each task and each setting of other keys."""
    if not (sweep := request.result.manifest.config.sweep):
        raise InputError(_NEEDS)
    key, values = next(iter(sweep.items()))
    is_numeric = all(type(value) in (int, float) for value in values)
    places = values if is_numeric else list(range(len(values)))
    points = final_values(request)
    variants = [request.variants[label] for label in points.variant]
    points = points.assign(
        x=[places[values.index(variant.point[key])] for variant in variants],
        setting=[variant.label_without_first_key for variant in variants],
    )
    figure, axes = draw_curves(request, points, key.rpartition(".")[2])
    for ax in axes:
        if min(places) > 0 and max(places) >= 100 * min(places):
            ax.set_xscale("log")
            ax.xaxis.set_minor_formatter(NullFormatter())
        ax.set_xticks(places, list(map(shown, values)))
    _untangle_ticks(figure, is_numeric)
    return figure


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
