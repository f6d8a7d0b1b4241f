"""The colour and marker of each method, and of the series that are not methods."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import cycle, product
from typing import Any

from hdarepro.results.stored import Result

Look = dict[str, Any]  # keyword arguments of matplotlib's `plot`

# Ten colours that colour-blind readers can tell apart (Petroff 2021). Each series has its own
# marker too, for print in grey.
_COLOURS = (
    *("#3F90DA", "#FFA90E", "#BD1F01", "#94A4A2", "#832DB6"),
    *("#A96B59", "#E76300", "#B9AC70", "#717581", "#92DADD"),
)
_MARKERS = "os^Dv<>pdhH"  # eleven, so that a colour comes round with another marker

# Methods that are often drawn together are less than ten places apart, and so differ in colour.
_BUILT_IN = (
    *("dca", "cdspp", "ddacl", "softmax", "kpgrl", "svm", "cdls", "cca_softmax", "poisson", "shfa"),
    *("jcsl", "sa", "gfk", "na", "tca", "sstca", "tsl", "pca_t", "nn", "coral"),
    *("jda", "jgsa", "meda", "easytl", "spl", "vote", "stn", "gjda", "mmdt", "hfa"),
    "self_training",
)
# Any other column has a colour and a marker that no built-in method has.
_OWN_LOOKS = list(product(("#000000", "#007A3D", "#D81B8C", "#1B2A80", "#00A79D"), "*PX"))
_CONTROL_LINES = {"noise_source": "--", "shuffled_labels": ":"}


def series_looks() -> Iterator[Look]:
    """Yield looks for classes or benchmarks. The first ten differ in both colour and marker."""
    for colour, marker in zip(cycle(_COLOURS), cycle(_MARKERS)):
        yield {"color": colour, "marker": marker}


def method_looks(results: Sequence[Result]) -> dict[str, Look]:
    """Return each column's look, by its id.

    A look follows from the id, so that it is the same in every figure of every result. A control
    has the look of its method, hollow and on a broken line. Only where two columns of these results
    would look the same does the later one take another look.
    """
    built_in = dict(zip(_BUILT_IN, series_looks(), strict=False))
    specs = [variant.spec for result in results for variant in result.manifest.variants]
    columns = {name: column for spec in specs for name, column in spec.methods.items()}
    looks: dict[str, Look] = {}
    for name, column in columns.items():
        method = column.use if column.control and column.use in built_in else name
        options = [built_in[method]] if method in built_in else []
        options += _own_looks(name)
        if column.control:
            broken = {"linestyle": _CONTROL_LINES[column.control], "fillstyle": "none"}
            options = [look | broken for look in options]
        looks[name] = next((look for look in options if look not in looks.values()), options[0])
    return looks


def _own_looks(name: str) -> list[Look]:
    """Return all the looks for a user's column, starting at the one that its id picks."""
    start = zlib.crc32(name.encode()) % len(_OWN_LOOKS)
    pairs = _OWN_LOOKS[start:] + _OWN_LOOKS[:start]
    return [{"color": colour, "marker": marker} for colour, marker in pairs]
