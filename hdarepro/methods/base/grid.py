"""Leaving a candidate out of a grid, and saying so."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from hdarepro.errors import RankError


class GridWarning(UserWarning):
    """`fit_grid` left a candidate out."""


@contextmanager
def left_out_above_the_rank() -> Iterator[None]:
    """Turn a candidate's RankError into a GridWarning."""
    try:
        yield
    except RankError as error:
        warnings.warn(f"left out of the grid: {error}", GridWarning, stacklevel=3)
