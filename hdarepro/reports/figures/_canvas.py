"""What all figures share: their look, and how they become files."""

import logging
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import cycle
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.text import Text

from hdarepro.arrays import Floats
from hdarepro.errors import printable

log = logging.getLogger(__name__)

# Okabe and Ito's palette. Each series also has its own marker, so that none rests on colour alone.
BLUE, VERMILION, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#777777"
_COLOURS = BLUE, VERMILION, GREEN, "#CC79A7", "#E69F00", "#56B4E9", "#000000"

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in a label is a dollar
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.frameon": False,
    "pdf.fonttype": 42,
}
_MAX_NUMBERED = 12  # rows or columns of a matrix

# Each form of file, and the metadata that would differ from one run to the next.
FORMS = {"png": ["Software"], "pdf": ["CreationDate", "Creator", "Producer"]}


def series_styles() -> Iterator[dict[str, Any]]:
    return ({"color": c, "marker": m} for c, m in zip(cycle(_COLOURS), cycle("os^Dv<>PX")))


@contextmanager
def styled() -> Iterator[None]:
    with rc_context(_STYLE):
        yield


def panels(
    count: int,
    title: str,
    note: str = "",
    *,
    columns: int | None = None,
    width: float = 3.9,
    height: float = 3.1,
) -> tuple[Figure, list[Axes]]:
    """A figure of `count` panels, each `width` by `height` inches, with a note below."""
    columns = columns or (3 if count in (3, 5, 6) or count > 8 else min(count, 2))
    rows, width = ceil(count / columns), max(5.2, width * columns)
    title_lines = textwrap.wrap(printable(title), int(11 * width))
    note_lines = textwrap.wrap(printable(note), int(16 * width))
    height = height * rows + 0.4 + 0.2 * len(title_lines) + 0.14 * len(note_lines)
    figure = Figure((width, height), layout="constrained")
    if title:
        figure.suptitle("\n".join(title_lines), fontsize=11)
    if note:
        figure.supxlabel("\n".join(note_lines), fontsize=8, color="#444444")
    return figure, [figure.add_subplot(rows, columns, at + 1) for at in range(count)]


def add_legend(figure: Figure, entries: dict[str, Any]) -> None:
    """Handles are given with their labels, since matplotlib skips a label that starts with _."""
    figure.legend(entries.values(), entries, loc="outside right center")


def draw_matrix(
    ax: Axes,
    matrix: Floats,
    rows: list[str],
    columns: list[str],
    form: str,
    colours: str = "cividis",
    limits: tuple[float, float] | None = None,
    hidden: str = "nan",
) -> AxesImage:
    """Shades of even lightness. Given room, each entry that is not `hidden` has its number."""
    image = ax.imshow(matrix, cmap=colours, clim=limits, aspect="auto", interpolation="none")
    size = min(8, 200 / max(matrix.shape) ** 1.1 + 2)
    is_crowded = max(map(len, columns)) * len(columns) > 32
    ax.set_yticks(range(len(rows)), rows, fontsize=size)
    ax.set_xticks(range(len(columns)), columns, fontsize=size, rotation=90 if is_crowded else 0)
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, color="#BBBBBB")
    if max(matrix.shape) <= _MAX_NUMBERED:
        lightness = image.to_rgba(matrix)[..., :3] @ [0.299, 0.587, 0.114]
        size = min(8, 64 / len(columns))
        for (row, column), entry in np.ndenumerate(matrix):
            if (text := format(entry, form)) != hidden:
                ink = "black" if lightness[row, column] > 0.5 else "white"
                ax.text(column, row, text, color=ink, ha="center", va="center", fontsize=size)
    return image


class Drawing(NamedTuple):
    stem: str
    title: str
    files: dict[str, bytes]  # by suffix
    figure: Figure | None = None  # matplotlib's own, to change or to save in another form

    @classmethod
    def of(cls, figure: Figure, stem: str, title: str) -> "Drawing":
        """The files carry no date or version, so that the same results give the same bytes."""
        for text in figure.findobj(Text):
            text.set_text("\n".join(map(printable, text.get_text().split("\n"))))
        files = {}
        with warnings.catch_warnings(record=True, action="always") as caught:
            for form, blank in FORMS.items():
                metadata = dict.fromkeys(blank)
                figure.savefig(file := BytesIO(), format=form, dpi=130, metadata=metadata)
                files[form] = file.getvalue()
        messages = dict.fromkeys(str(warning.message) for warning in caught)
        if any("missing from" in message for message in messages):
            log.warning(
                "%s: its font lacks some letters; set font.family in a matplotlibrc file", stem
            )
        for message in messages:
            if "missing from" not in message:
                log.warning("%s: %s", stem, message)
        return cls(stem, title, files, figure)

    def paths(self, folder: Path) -> dict[Path, bytes]:
        return {folder / f"{self.stem}.{form}": content for form, content in self.files.items()}

    def _repr_png_(self) -> bytes:
        return self.files["png"]

    def __repr__(self) -> str:
        return f"<Drawing {self.stem}>"
