"""A figure that a config asks for."""

import re
from typing import Annotated

from pydantic import AfterValidator

from hdarepro.config.fields import FileName, Id, Section, TaskText, Text

# In inches: one column of a two-column paper, and both.
_NAMED_WIDTHS = {"column": 3.3, "page": 6.9}
_UNITS_AN_INCH = {"": 1, "in": 1, "cm": 2.54, "mm": 25.4, "pt": 72.27}
_NARROWEST, _WIDEST = 2.5, 30


def inches(width: float | str) -> float:
    """Return a figure's width in inches.

    >>> inches("column"), inches("12.7cm"), inches(4)
    (3.3, 5.0, 4.0)
    """
    if width in _NAMED_WIDTHS:
        return _NAMED_WIDTHS[str(width)]
    if length := re.fullmatch(r"(\d+\.?\d*) ?(in|cm|mm|pt|)", str(width)):
        found = float(length[1]) / _UNITS_AN_INCH[length[2]]
        if _NARROWEST <= found <= _WIDEST:
            return found
    raise ValueError(
        f"'{width}' is no width for a figure; give column, page (for two columns), or a length "
        f"from {_NARROWEST}in to {_WIDEST}in, such as 3.5in or 12cm"
    )


def _checked_width(width: float | str) -> float | str:
    inches(width)
    return width


class FigureSpec(Section):
    name: FileName
    """The files are figure_<name>.png and .pdf."""
    kind: str
    """What is drawn, such as sweep, rounds, ranks, heatmap, confusion or tsne."""
    title: Text | None = None
    """The heading. Default: the experiment's. If empty, the caption goes to figure_<name>.tex."""
    metric: str | None = None
    """A score, or a diagnostic such as epsilon. Default: the experiment's."""
    tasks: list[TaskText] | None = None
    """Draw only these tasks."""
    methods: list[Id] | None = None
    """Draw only these columns, in this order."""
    published: str | None = None
    """A paper's plotted points to draw beside ours, as paper/figure."""
    width: Annotated[float | str, AfterValidator(_checked_width)] | None = None
    """column, page, or a length such as 12cm. Default: as wide as its panels need."""
    xlabel: Text | None = None
    """The label of the horizontal axis, in which $...$ is maths."""
    ylabel: Text | None = None
    """The label of the vertical axis, in which $...$ is maths."""
    class_names: dict[Text, Text] | None = None
    """A name for each label, in confusion and tsne. Default: the data set's own names."""
