"""What all figures share: their look, and how they become files."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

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
_PANEL_INCHES = 3.9, 3.1


def series_styles() -> Iterator[dict[str, Any]]:
    return ({"color": c, "marker": m} for c, m in zip(cycle(_COLOURS), cycle("os^Dv<>PX")))


@contextmanager
def styled() -> Iterator[None]:
    with rc_context(_STYLE):
        yield


def panels(count: int, title: str, note: str = "") -> tuple[Figure, list[Axes]]:
    columns = 3 if count in (3, 5, 6) or count > 8 else min(count, 2)
    rows = -(-count // columns)
    width = max(5.2, _PANEL_INCHES[0] * columns)
    figure = Figure((width, _PANEL_INCHES[1] * rows + 0.8), layout="constrained")
    figure.suptitle(textwrap.fill(title, int(11 * width)), fontsize=11)
    if note:
        figure.supxlabel(textwrap.fill(note, int(15 * width)), fontsize=8, color="#444444")
    return figure, [figure.add_subplot(rows, columns, at + 1) for at in range(count)]


def add_legend(figure: Figure, entries: dict[str, Any]) -> None:
    """Handles are given with their labels, since matplotlib skips a label that starts with _."""
    figure.legend(entries.values(), entries, loc="outside right center")


class Drawing(NamedTuple):
    stem: str
    title: str
    files: dict[str, bytes]  # by suffix

    @classmethod
    def of(cls, figure: Figure, stem: str, title: str) -> "Drawing":
        """The files carry no date or version, so that the same results give the same bytes."""
        files = {}
        for form, blank in (
            ("png", ["Software"]),
            ("pdf", ["CreationDate", "Creator", "Producer"]),
        ):
            figure.savefig(file := BytesIO(), format=form, dpi=130, metadata=dict.fromkeys(blank))
            files[form] = file.getvalue()
        return cls(stem, title, files)

    def paths(self, folder: Path) -> dict[Path, bytes]:
        return {folder / f"{self.stem}.{form}": content for form, content in self.files.items()}
