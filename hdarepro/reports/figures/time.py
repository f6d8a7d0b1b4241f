"""Each method's time for one trial, with a mark for each benchmark."""

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from hdarepro.errors import InputError
from hdarepro.reports.figures._canvas import add_legend, panels, series_styles
from hdarepro.reports.figures._request import Request
from hdarepro.reports.tables.leaderboard import time_table

_SHORTEST = 1e-4  # seconds; a logarithmic axis has no place for 0


def draw(request: Request) -> Figure:
    table = time_table(request.results)
    if not any(table.numeric):
        raise InputError("no method has a time: only those of whole variants are stored")
    names = table.header[1:]
    height = max(0.5 + 0.26 * len(names), 0.2 * len(table.rows))
    width = 5.2 if len(table.rows) == 1 else 7.5
    figure, (ax,) = panels(1, request.title, table.legend, width=width, height=height)
    handles = {}
    for (benchmark, *values), style in zip(table.rows, series_styles(), strict=False):
        known = {at: value.number for at, value in enumerate(values) if value.number is not None}
        seconds = [max(number, _SHORTEST) for number in known.values()]
        handles[benchmark.text] = ax.plot(seconds, list(known), ls="", fillstyle="none", **style)[0]
    ax.set(xscale="log", xlabel="Seconds (logarithmic scale)", ylim=(len(names) - 0.5, -0.5))
    low, high = ax.get_xlim()
    ax.set_xlim(low / 2, max(high * 2, low * 10))  # so that two powers of ten have a label
    ax.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: f"{seconds:g}"))
    ax.xaxis.set_minor_formatter(NullFormatter())
    ax.set_yticks(range(len(names)), names)
    ax.grid(axis="y", color="#DDDDDD", linewidth=0.6)
    if len(handles) > 1:
        add_legend(figure, handles)
    return figure
