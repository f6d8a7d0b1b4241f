"""A critical-difference diagram of the methods' mean ranks over the tasks (Demšar, JMLR 2006)."""

from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hdarepro.analysis.ranks import Ranking, rank_methods
from hdarepro.config.experiment import Experiment
from hdarepro.errors import InputError, check_known
from hdarepro.reports.figures._canvas import BLUE, panels
from hdarepro.reports.figures._request import Request
from hdarepro.reports.tables.notes import METRIC_NAMES
from hdarepro.reports.tables.ranking import ranked_by

_BAR_STEP = 0.55  # between the bars, where the names are 1 apart
_INCHES_A_NAME = 0.22


def check(experiment: Experiment) -> None:
    n_tasks = sum(len(variant.spec.tasks) for variant in experiment.variants)
    if n_tasks < 2 and not experiment.overrides:  # a run with --tasks is not refused for its figure
        raise InputError("a ranks figure needs two or more tasks")


def draw(request: Request) -> Figure:
    spec = request.spec
    metric = spec.metric and check_known("metric", spec.metric, METRIC_NAMES)
    ranking = rank_methods(request.results, metric, keep_methods=bool(spec.methods))
    means, groups = ranking.means, ranking.groups()
    n_left = ceil(len(means) / 2)
    first_name = _BAR_STEP * len(groups) + 1
    depth = first_name + n_left

    words = "A bar joins methods that are not told apart.", ranking.findings(), *ranking.notes
    height = 0.45 + _INCHES_A_NAME * depth
    figure, (ax,) = panels(1, request.title, request.note(*words), width=6.2, height=height)
    _draw_axis(ax, ranking, depth)
    for place, (name, mean) in enumerate(means.items()):
        if place < n_left:
            y, end, text, align = first_name + place, 0.0, f"{name}  {mean:.2f} ", "right"
        else:
            y, end, text, align = depth - 1 - (place - n_left), 1.0, f" {mean:.2f}  {name}", "left"
        edge = ax.get_xlim()[int(end)]
        ax.plot([mean, mean, edge], [0, y, y], color="black", linewidth=0.7, clip_on=False)
        ax.text(edge, y, text, ha=align, va="center")
    for number, group in enumerate(groups, 1):
        ends = means[group[0]], means[group[-1]]
        y = _BAR_STEP * number
        ax.plot(ends, [y, y], color=BLUE, linewidth=3.5, solid_capstyle="round", gid="group")
    return figure


def _draw_axis(ax: Axes, ranking: Ranking, depth: float) -> None:
    """The scale of ranks on top, and a ruler of the critical difference below."""
    n_methods = len(ranking.means)
    margin = 0.03 * n_methods
    right = max(n_methods, 1 + ranking.critical_difference)
    ax.set(xlim=(1 - margin, right + margin), ylim=(depth + 0.9, 0), yticks=[])
    ax.set_xlabel(f"Mean rank by {ranked_by(ranking)} (1 is the best)")
    ax.xaxis.set(label_position="top", ticks_position="top")
    ticks = MaxNLocator(16, integer=True).tick_values(1, n_methods)
    ax.set_xticks([tick for tick in ticks if 1 <= tick <= n_methods])
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set(visible=True, bounds=(1, n_methods))
    ends, y = (1, 1 + ranking.critical_difference), depth + 0.6
    ax.plot(ends, [y, y], color="black", linewidth=1, marker="|", gid="critical difference")
    ax.text(1, y - 0.2, " Critical difference", va="bottom", fontsize=8)
