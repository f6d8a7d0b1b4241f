"""The metric against the round, for methods that work in rounds."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hdarepro.reports.figures._curves import draw_curves, some
from hdarepro.reports.figures._request import Request
from hdarepro.results.tables import JOB

SHOWS_PUBLISHED = True


def draw(request: Request) -> Figure:
    """Draw each method's curve over its rounds, with a panel for each task and variant."""
    values = request.result.diagnostics
    points = request.jobs().merge(values[values.metric == request.metric], on=list(JOB))
    points = some(request, points).assign(x=points.step, setting=points.variant)
    figure, axes = draw_curves(request, points, "round")
    for ax in axes:
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return figure
