"""Products with K = G + 11ᵀ on the unlabeled rows, which are what a large fit waits for.

K may be held, and multiplied, in single precision. Two things keep the rounding below the solver's
tolerance. K's mean is taken out, and its term is added in double precision. And a product is
updated by that of the vector's change, whose rounding shrinks with the solver's steps.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.compiled import REORDER_SUMS, compiled

TILE = 32  # Loops whose length is a multiple of this run wholly on vector instructions.


class TailKernel(NamedTuple):
    """K = `mean` + `rest`, where `rest` is padded with zeros to a multiple of TILE."""

    mean: float
    rest: Floats

    @classmethod
    def of(cls, G: Floats, dtype: DTypeLike) -> "TailKernel":
        rest = np.zeros((len(G) + -len(G) % TILE,) * 2, dtype)
        K = rest[: len(G), : len(G)]
        np.add(G, 1, out=K)
        mean = K.mean() if len(G) else 0.0
        K -= mean
        return cls(float(mean), rest)


class Positives(NamedTuple):
    """The rows `rows[m, :counts[m]]` that pair m labels +1, and their block of the kernel's `rest`.

    Where positives are many, their blocks would dwarf K, and `blocks` is empty.
    """

    rows: Ints
    counts: Ints
    blocks: Floats


class Products(NamedTuple):
    """Two vectors and their products. Row m of `Kp` is K(p_m ∘ u), on the rows that p_m marks."""

    u: Floats
    v: Floats
    Ku: Floats
    Kv: Floats
    Kp: Floats

    @classmethod
    def zeros(cls, n: int, positives: Positives) -> "Products":
        u, v, Ku, Kv = np.zeros((4, n))
        return cls(u, v, Ku, Kv, np.zeros(positives.rows.shape))


@compiled(fastmath=REORDER_SUMS)
def update_products(
    K: TailKernel, positives: Positives, products: Products, u: Floats, v: Floats
) -> None:
    """Bring `products` to the vectors u and v."""
    du, dv = np.zeros(len(K.rest), K.rest.dtype), np.zeros(len(K.rest), K.rest.dtype)
    du_sum = dv_sum = 0.0
    for i in range(len(u)):
        du[i], dv[i] = u[i] - products.u[i], v[i] - products.v[i]
        du_sum += u[i] - products.u[i]
        dv_sum += v[i] - products.v[i]
    rest_du, rest_dv = _symmetric_products(K.rest, du, dv)

    rest_dp = _positive_products(K.rest, positives, du)
    for m in range(len(positives.rows)):
        rows, dp_sum = positives.rows[m], 0.0
        for i in range(positives.counts[m]):
            dp_sum += u[rows[i]] - products.u[rows[i]]
        for i in range(positives.counts[m]):
            products.Kp[m, i] += rest_dp[m, i] + K.mean * dp_sum

    for i in range(len(u)):
        products.u[i], products.v[i] = u[i], v[i]
        products.Ku[i] += rest_du[i] + K.mean * du_sum
        products.Kv[i] += rest_dv[i] + K.mean * dv_sum


@compiled(fastmath=REORDER_SUMS)
def _positive_products(K: Floats, positives: Positives, u: Floats) -> Floats:
    """K(p_m ∘ u) on the rows that p_m marks, for each pair m."""
    rows, counts, blocks = positives
    images = np.zeros(rows.shape, K.dtype)
    if len(blocks):
        for m in range(len(rows)):
            part = np.zeros(rows.shape[1], K.dtype)
            for i in range(counts[m]):
                part[i] = u[rows[m, i]]
            np.dot(blocks[m], part, images[m])
        return images
    marked = np.zeros((len(rows), len(K)), K.dtype)
    for m in range(len(rows)):
        for i in range(counts[m]):
            marked[m, rows[m, i]] = u[rows[m, i]]
    whole = marked @ K
    for m in range(len(rows)):
        for i in range(counts[m]):
            images[m, i] = whole[m, rows[m, i]]
    return images


@compiled(fastmath=REORDER_SUMS)
def _symmetric_products(K: Floats, u: Floats, v: Floats) -> tuple[Floats, Floats]:
    """Ku and Kv in K's precision, from one pass over its tiles on and below the diagonal.

    Rows go four at a time, which saves three quarters of the writes.
    """
    Ku, Kv = np.zeros(len(K), K.dtype), np.zeros(len(K), K.dtype)
    for i in range(0, len(K), 4):
        a, b, c, d = K[i], K[i + 1], K[i + 2], K[i + 3]
        ua, ub, uc, ud = u[i], u[i + 1], u[i + 2], u[i + 3]
        va, vb, vc, vd = v[i], v[i + 1], v[i + 2], v[i + 3]
        au = bu = cu = du = av = bv = cv = dv = K.dtype.type(0)
        tile = i - i % TILE
        for j in range(tile):  # Below the diagonal, an entry serves its row and its column.
            aj, bj, cj, dj, uj, vj = a[j], b[j], c[j], d[j], u[j], v[j]
            au, bu, cu, du = au + aj * uj, bu + bj * uj, cu + cj * uj, du + dj * uj
            av, bv, cv, dv = av + aj * vj, bv + bj * vj, cv + cj * vj, dv + dj * vj
            Ku[j] += aj * ua + bj * ub + cj * uc + dj * ud
            Kv[j] += aj * va + bj * vb + cj * vc + dj * vd
        for offset in range(TILE):
            k = np.uint64(tile + offset)  # Unsigned, or Numba checks for a negative index.
            aj, bj, cj, dj = a[k], b[k], c[k], d[k]
            Ku[k] += aj * ua + bj * ub + cj * uc + dj * ud
            Kv[k] += aj * va + bj * vb + cj * vc + dj * vd
        for row, (row_u, row_v) in enumerate(((au, av), (bu, bv), (cu, cv), (du, dv))):
            Ku[i + row] += row_u
            Kv[i + row] += row_v
    return Ku, Kv
