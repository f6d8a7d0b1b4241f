"""A critical-difference diagram of the methods' mean ranks over the tasks (Demšar, JMLR 2006)."""

from math import ceil, floor

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hdarepro.analysis.ranks import Ranking, rank_methods
from hdarepro.config.experiment import Experiment
from hdarepro.errors import InputError, check_known
from hdarepro.reports.figures.brief import Brief
from hdarepro.reports.figures.canvas import BLUE, panels
from hdarepro.reports.tables.leaderboard import ranked_by
from hdarepro.reports.tables.notes import METRIC_NAMES, has_recovered_settings, marks_of
from hdarepro.reports.tables.table import FALLBACK, RECOVERED, marked

_BAR_STEP = 0.55  # between the bars, where the names are 1 apart


def check(experiment: Experiment) -> None:
    n_tasks = sum(len(variant.spec.tasks) for variant in experiment.variants)
    if n_tasks < 2 and not experiment.overrides:  # a run with --tasks is not refused for its figure
        raise InputError("a ranks figure needs two or more tasks")


def draw(brief: Brief) -> Figure:
    """Draw the scale of ranks, with the better half of the methods named on its left."""
    spec = brief.spec
    metric = spec.metric and check_known("metric", spec.metric, METRIC_NAMES)
    ranking = rank_methods(brief.results, metric, keep_methods=bool(spec.methods))
    means, groups = ranking.means, ranking.groups()
    n_left = ceil(len(means) / 2)
    first_name = _BAR_STEP * len(groups) + 1
    depth = first_name + n_left

    opening = f"Mean ranks by {ranked_by(ranking)}. A bar joins methods that are not told apart."
    note = " ".join([opening, ranking.findings(), *ranking.notes, *marks_of(ranking.results)])
    height = 0.6 + (0.17 if brief.width else 0.22) * depth
    width = brief.width or 6.2
    figure, (ax,) = panels(1, brief.title, note, columns=1, width=width, height=height)
    _draw_axis(ax, ranking, depth)
    for place, (name, mean) in enumerate(means.items()):
        if place < n_left:
            y, end, text, align = first_name + place, 0.0, f"{name}  {mean:.2f} ", "right"
        else:
            y, end, text, align = depth - 1 - (place - n_left), 1.0, f" {mean:.2f}  {name}", "left"
        edge = ax.get_xlim()[int(end)]
        ax.plot([mean, mean, edge], [0, y, y], color="black", linewidth=0.7, clip_on=False)
        ax.text(edge, y, text, ha=align, va="center", fontsize=rcParams["legend.fontsize"])
    for number, group in enumerate(groups, 1):
        ends = means[group[0]], means[group[-1]]
        y = _BAR_STEP * number
        ax.plot(ends, [y, y], color=BLUE, linewidth=3, solid_capstyle="round", gid="group")
    return figure


def _draw_axis(ax: Axes, ranking: Ranking, depth: float) -> None:
    """The scale of ranks on top, and a ruler of the critical difference below."""
    low = floor(ranking.means.min())
    high = max(ceil(ranking.means.max()), low + 1)
    right = max(high, low + ranking.critical_difference)
    margin = 0.04 * (right - low)
    ax.set(xlim=(low - margin, right + margin), ylim=(depth + 0.9, 0), yticks=[])
    on_fallback = any(result.trials.fallback.any() for result in ranking.results)
    ax.set_xlabel(f"Mean rank by {ranked_by(ranking)} (1 is the best)")
    marks = marked(" ", FALLBACK, on_fallback)
    marks = marked(marks, RECOVERED, has_recovered_settings(ranking.results))
    # Apart from the axis's label, which the user may replace.
    ax.annotate(marks, (1, 0), xycoords=ax.xaxis.label, va="bottom", gid="marks")
    ax.xaxis.set(label_position="top", ticks_position="top")
    ticks = MaxNLocator(8, integer=True).tick_values(low, high)
    ax.set_xticks([tick for tick in ticks if low <= tick <= high])
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set(visible=True, bounds=(low, high))
    ends, y = (low, low + ranking.critical_difference), depth + 0.6
    ax.plot(ends, [y, y], color="black", linewidth=1, marker="|", gid="critical difference")
    ax.text(low, y - 0.2, " Critical difference", va="bottom", fontsize="small")
