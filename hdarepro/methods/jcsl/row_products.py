"""Products with a few chosen rows of a matrix, for loops too short to be worth a call to BLAS.

A short loop spends most of its time in starting and finishing. So five rows share each loop, and
rows are padded to whole cache lines, which leaves vector instructions no remainder.
"""

import numpy as np

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.compiled import REORDER_SUMS, compiled

LINE = 8  # doubles in a cache line


@compiled()
def padded(length: int) -> int:
    """The length, rounded up to whole cache lines."""
    return (length + LINE - 1) // LINE * LINE


@compiled()
def padded_zeros(n_rows: int, length: int) -> Floats:
    """A matrix of zeros whose rows start on a cache line, and have the padded length."""
    size = n_rows * padded(length)
    space = np.zeros(size + LINE)
    start = -(np.int64(space.ctypes.data) // space.itemsize) % LINE
    return space[start : start + size].reshape((n_rows, padded(length)))


@compiled(fastmath=REORDER_SUMS, inline="always")
def dot_rows(M: Floats, rows: Ints, count: int, width: int, x: Floats, out: Floats) -> None:
    """out[:count] = M[rows[:count], :width] @ x[:width]."""
    for first in range(0, count, 5):
        a, b, c, d, e = _five_places(first, count)
        ra, rb, rc, rd, re = rows[a], rows[b], rows[c], rows[d], rows[e]
        sa = sb = sc = sd = se = 0.0
        for j in range(width):
            sa += M[ra, j] * x[j]
            sb += M[rb, j] * x[j]
            sc += M[rc, j] * x[j]
            sd += M[rd, j] * x[j]
            se += M[re, j] * x[j]
        out[a], out[b], out[c], out[d], out[e] = sa, sb, sc, sd, se


@compiled(fastmath=REORDER_SUMS, inline="always")
def sum_rows(M: Floats, rows: Ints, count: int, width: int, x: Floats, out: Floats) -> None:
    """out[:width] = x[:count] @ M[rows[:count], :width]."""
    for j in range(width):
        out[j] = 0
    for first in range(0, count, 5):
        a, b, c, d, e = _five_places(first, count)
        ra, rb, rc, rd, re = rows[a], rows[b], rows[c], rows[d], rows[e]
        # A place that repeats the one before it counts for nothing.
        xa, xb, xc, xd, xe = x[a], x[b] * (b > a), x[c] * (c > b), x[d] * (d > c), x[e] * (e > d)
        for j in range(width):
            out[j] += xa * M[ra, j] + xb * M[rb, j] + xc * M[rc, j] + xd * M[rd, j] + xe * M[re, j]


@compiled()
def _five_places(i: int, count: int) -> tuple[int, int, int, int, int]:
    """Five places from i on. Past the end, the last one repeats."""
    last = count - 1
    return i, min(i + 1, last), min(i + 2, last), min(i + 3, last), min(i + 4, last)
