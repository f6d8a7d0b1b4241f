"""Each method's time for one trial, with a mark for each benchmark."""

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from hdarepro.analysis.summary import headings
from hdarepro.errors import InputError
from hdarepro.reports.figures.brief import Brief, Look, series_looks
from hdarepro.reports.figures.canvas import add_legend, panels
from hdarepro.reports.tables.leaderboard import time_table

_SHORTEST = 1e-4  # seconds; a logarithmic axis has no place for 0
_ALONE: Look = {"linestyle": "", "markersize": 5}  # marks that no line joins


def draw(brief: Brief) -> Figure:
    """Draw a row for each method. With one benchmark, its mark is the method's own."""
    table = time_table(brief.results)
    if not any(table.numeric):
        raise InputError("no method has a time: only those of whole variants are stored")
    names = table.header[1:]
    height = 0.55 + (0.16 if brief.width else 0.24) * len(names)
    size = {"width": brief.width or 6.2, "height": height}
    figure, (ax,) = panels(1, brief.title, table.legend, columns=1, **size)
    looks = {
        heading: brief.looks[method]
        for result in brief.results
        for method, heading in headings(result.manifest).items()
    }
    handles = {}
    for (benchmark, *values), style in zip(table.rows, series_looks(), strict=False):
        known = {at: value.number for at, value in enumerate(values) if value.number is not None}
        seconds = [max(number, _SHORTEST) for number in known.values()]
        if len(table.rows) == 1:
            for at, each in zip(known, seconds, strict=True):
                ax.plot(each, at, **looks[names[at]] | _ALONE)
        else:
            (line,) = ax.plot(seconds, list(known), fillstyle="none", **style | _ALONE)
            handles[benchmark.text] = line
    ax.set(xscale="log", xlabel="Seconds (logarithmic scale)", ylim=(len(names) - 0.5, -0.5))
    low, high = ax.get_xlim()
    ax.set_xlim(low / 2, max(high * 2, low * 10))  # so that two powers of ten have a label
    ax.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: f"{seconds:g}"))
    ax.xaxis.set_minor_formatter(NullFormatter())
    ax.set_yticks(range(len(names)), names)
    ax.grid(axis="y", color="#DDDDDD", linewidth=0.6)
    if handles:
        add_legend(figure, handles)
    return figure
