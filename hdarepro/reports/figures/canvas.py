"""What all figures share: their style, their layout, and how they become files."""

import logging
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.mathtext import MathTextParser
from matplotlib.text import Text

from hdarepro.arrays import Floats
from hdarepro.errors import InputError, printable
from hdarepro.reports.formats.latex import latex_text, maths_parts
from hdarepro.reports.tables.table import MARKS

log = logging.getLogger(__name__)


# From Okabe and Ito's palette, for what is not a method. The methods' colours are in brief.py.
BLUE, VERMILION, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#777777"

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in a label is a dollar
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "figure.dpi": 130,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.bbox": "standard",  # a user's `tight` would change the width
}
# For a figure that is set at its own size, beside text of 9 or 10 points.
_PRINT_STYLE: dict[Any, Any] = {
    "axes.linewidth": 0.6,
    "axes.titlesize": 8,
    "font.size": 8,
    "figure.dpi": 300,
    "legend.fontsize": 7,
    "lines.linewidth": 1.1,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
}
_MAX_NUMBERED = 12  # rows or columns of a matrix
_LETTER = 0.62  # a digit's width, as a share of the font's size
_NOTE_LINE = 0.135  # inches
_COLOUR_BAR = "<colorbar>"  # matplotlib's label of such axes

# Each form of file, and the metadata that would differ from one run to the next.
FORMS = {"png": ["Software"], "pdf": ["CreationDate", "Creator", "Producer"]}


@contextmanager
def styled(for_print: bool = False) -> Iterator[None]:
    """Draw and save in our style, and leave the caller's matplotlib settings as they were."""
    with rc_context(_STYLE | _PRINT_STYLE if for_print else _STYLE):
        yield


def arranged(
    count: int, total: float | None, natural: float = 3.9, narrowest: float = 1.6
) -> tuple[int, float]:
    """Return how many panels go in a row, and each one's width in inches.

    Without a `total` width each has its `natural` one. Otherwise a row has as many as fit, and the
    rows are as even as they can be.
    """
    if total is None:
        columns = 3 if count in (3, 5, 6) or count > 8 else min(count, 2)
        return columns, max(natural, 5.2 / columns)
    rows = ceil(count / max(1, int(total / narrowest)))
    columns = ceil(count / rows)
    return columns, total / columns


def panels(
    count: int,
    title: str,
    note: str = "",
    *,
    columns: int | None = None,
    width: float = 3.9,
    height: float = 3.1,
) -> tuple[Figure, list[Axes]]:
    """Return a figure of `count` panels, each `width` by `height` inches.

    The note is the figure's caption. It is drawn below a figure that has a title, and is otherwise
    only kept as the figure's label, for the paper to set.
    """
    if columns is None:
        columns, width = arranged(count, None, width)
    rows, width = ceil(count / columns), width * columns
    title_lines = textwrap.wrap(printable(title), int(11 * width))
    height = height * rows + 0.25 * len(title_lines)
    figure = Figure((width, height), layout="constrained", label=note)
    if title:
        figure.suptitle("\n".join(title_lines), fontsize="large")
    if title and note:
        lines = textwrap.wrap(printable(note), int(16 * width))
        _add_room_below(figure, _NOTE_LINE * len(lines) + 0.1)
        text = figure.supxlabel("\n".join(lines), y=0.05, fontsize=8, color="#444444")
        text.set(x=width / 2, transform=figure.dpi_scale_trans, in_layout=False)
    return figure, [figure.add_subplot(rows, columns, at + 1) for at in range(count)]


def add_legend(figure: Figure, entries: dict[str, Any]) -> None:
    """Add a legend below the panels, in the fewest rows that fit, to be read row by row."""
    width = figure.get_figwidth()
    place: dict[str, Any] = {
        "loc": "lower center",
        "bbox_to_anchor": (width / 2, _room_below(figure)),
        "bbox_transform": figure.dpi_scale_trans,
    }
    spacing: dict[str, Any] = {"borderaxespad": 0, "columnspacing": 1.2, "handletextpad": 0.5}
    for rows in range(1, len(entries) + 1):
        columns = ceil(len(entries) / rows)
        # matplotlib fills a legend column by column.
        labels = [label for at in range(columns) for label in list(entries)[at::columns]]
        handles = [entries[label] for label in labels]
        legend = figure.legend(handles, [""] * len(labels), ncols=columns, **place, **spacing)
        for text, label in zip(legend.texts, labels, strict=True):
            text.set_text(printable(label))  # given as a label, one that starts with _ is skipped
        with quietly():
            box = legend.get_window_extent()
        if box.width <= figure.bbox.width or columns == 1:
            break
        legend.remove()
    _add_room_below(figure, box.height / figure.dpi)


def _room_below(figure: Figure) -> float:
    """Return the inches below the panels that the caption and the legend take."""
    layout: Any = figure.get_layout_engine()
    return layout.get()["rect"][1] * figure.get_figheight()


def _add_room_below(figure: Figure, more: float) -> None:
    room, height = _room_below(figure) + more, figure.get_figheight() + more
    figure.set_figheight(height)
    layout: Any = figure.get_layout_engine()
    layout.set(rect=(0, room / height, 1, 1 - room / height))


def label_outer_axes(axes: Sequence[Axes], columns: int, xlabel: str, ylabel: str) -> None:
    """Label the axes of like panels once: below each column, and left of each row."""
    for ax in axes[-columns:]:
        ax.set_xlabel(xlabel)
    for ax in axes[::columns]:
        ax.set_ylabel(ylabel)


def relabel(figure: Figure, axis: str, label: str) -> None:
    """Put the user's label, in which $...$ is maths, on each labelled "x" or "y" axis."""
    parts = maths_parts(label)
    text = "".join(part if is_maths else part.replace("$", r"\$") for part, is_maths in parts)
    for maths in (part for part, is_maths in parts if is_maths):
        try:
            MathTextParser("path").parse(maths)
        except ValueError:
            raise InputError(
                f"{axis}label: matplotlib cannot set {maths}; use plain TeX maths, such as $\\rho$"
            ) from None
    axes = [ax for ax in figure.axes if ax.get_label() != _COLOUR_BAR]
    labels = [getattr(ax, f"{axis}axis").label for ax in axes]
    if not any(each.get_text() for each in labels):
        raise InputError(f"this kind of figure has no {axis} axis to label; leave out {axis}label")
    for each in labels:
        if each.get_text():
            each.set(text=text, parse_math=True)


def wrap_labels(figure: Figure) -> None:
    """Break each panel's title and x label that is wider than the panel into lines."""
    for ax in figure.axes:
        if place := ax.get_subplotspec():
            room = figure.bbox.width / place.get_geometry()[1] - 0.3 * figure.dpi
            for text in (ax.title, ax.xaxis.label):
                lines = text.get_text().split("\n")
                text.set_text("\n".join([_wrapped(text, line, room) for line in lines]))


def _wrapped(text: Text, line: str, room: float) -> str:
    """Return the line broken to fit `room` pixels, but never inside maths. `text` measures it."""
    lines = [""]
    for word in re.findall(r"(?:(?<!\\)\$[^$]*\$|\S)+", printable(line)):
        text.set_text(longer := f"{lines[-1]} {word}".strip())
        with quietly():
            fits = text.get_window_extent().width <= room
        if fits or not lines[-1] or word in MARKS:
            lines[-1] = longer
        else:
            lines.append(word)
    return "\n".join(lines)


def quietly() -> AbstractContextManager[None]:
    """Return a context for measuring text. Missing letters are reported once, on saving."""
    return warnings.catch_warnings(action="ignore")


def draw_matrix(
    ax: Axes,
    matrix: Floats,
    rows: list[str],
    columns: list[str],
    form: str,
    width: float,
    colours: str = "cividis",
    limits: tuple[float, float] | None = None,
    hidden: str = "nan",
) -> AxesImage:
    """Draw a matrix in shades, about `width` inches wide.

    Given room, each entry also shows its number in the format `form`, unless that is `hidden`.
    """
    image = ax.imshow(matrix, cmap=colours, clim=limits, aspect="auto", interpolation="none")
    points = 72 * width / len(columns)  # across one entry
    size = min(7.5, 0.9 * 72 * width / max(matrix.shape))
    is_crowded = _LETTER * size * max(map(len, columns)) > 0.9 * points
    ax.set_yticks(range(len(rows)), rows, fontsize=size)
    ax.set_xticks(range(len(columns)), columns, fontsize=size, rotation=90 if is_crowded else 0)
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, color="#BBBBBB")
    if max(matrix.shape) <= _MAX_NUMBERED:
        lightness = image.to_rgba(matrix)[..., :3] @ [0.299, 0.587, 0.114]
        texts = {at: format(entry, form) for at, entry in np.ndenumerate(matrix)}
        size = min(size, 0.9 * points / (_LETTER * max(map(len, texts.values()))))
        for (row, column), text in texts.items():
            if text != hidden:
                ink = "black" if lightness[row, column] > 0.5 else "white"
                ax.text(column, row, text, color=ink, ha="center", va="center", fontsize=size)
    return image


class Drawing(NamedTuple):
    """A finished figure. It shows itself in a notebook.

    Attributes
    ----------
    figure : matplotlib.figure.Figure
        To change, or to save in another form.
    files : dict
        The bytes of its "png" and "pdf" files.
    caption, latex_caption : str
        What it shows and what its marks mean: as plain text, and as a LaTeX command.
    """

    stem: str
    title: str
    files: dict[str, bytes]
    figure: Figure | None = None

    @classmethod
    def of(cls, figure: Figure, stem: str, title: str) -> "Drawing":
        """Save a figure with no date or version, so that the same results give the same bytes."""
        for text in figure.findobj(Text):
            text.set_text("\n".join(map(printable, text.get_text().split("\n"))))
        files, layout = {}, figure.get_layout_engine()
        with warnings.catch_warnings(record=True, action="always") as caught:
            for form, blank in FORMS.items():
                metadata = dict.fromkeys(blank)
                figure.savefig(file := BytesIO(), format=form, dpi="figure", metadata=metadata)
                files[form] = file.getvalue()
                figure.set_layout_engine("none")  # Laying it out is the slow part, so do it once.
        figure.set_layout_engine(layout)
        messages = dict.fromkeys(str(warning.message) for warning in caught)
        if any("missing from" in message for message in messages):
            log.warning(
                "%s: its font lacks some letters; set font.family in a matplotlibrc file", stem
            )
        for message in messages:
            if "missing from" not in message:
                log.warning("%s: %s", stem, message)
        return cls(stem, title, files, figure)

    @property
    def caption(self) -> str:
        return printable(str(self.figure.get_label())) if self.figure else ""

    @property
    def latex_caption(self) -> str:
        return rf"\caption{{{latex_text(self.caption)}}}"

    def paths(self, folder: Path) -> dict[Path, bytes]:
        """Return each file's content, by its path in a folder."""
        return {folder / f"{self.stem}.{form}": content for form, content in self.files.items()}

    def _repr_png_(self) -> bytes:
        return self.files["png"]

    def __repr__(self) -> str:
        return f"<Drawing {self.stem}>"
