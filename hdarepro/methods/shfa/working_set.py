"""SHFA's working set: products with its matrices Q_m, none of which is ever formed.

Q_m = K ∘ y_m y_mᵀ + w_m w_mᵀ, with K = G + 11ᵀ and w_m = R h_m ∘ y_m. The y_m agree on the labeled
rows. On the unlabeled rows y_m = 2p_m − 1, where p_m marks the few positives, so that

    (K ∘ y_m y_mᵀ) u = Ku − 2 p_m ∘ Ku − 2 K(p_m ∘ u) + 4 p_m ∘ K(p_m ∘ u).

Summed over m, the first three terms take one pass over K. The last reads only the positives' block.
Where positives are not few, their blocks would dwarf K, and the left side is computed as it stands.
"""

import numpy as np
from scipy.linalg.blas import dsymv

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.shfa.simplex_qp import SplitMatrix
from hdarepro.numerics.compiled import REORDER_SUMS, compiled


class WorkingSet:
    """The pairs (h_m, y_m) of one class. Rows come in the order source, labeled, unlabeled.

    `known` holds the ±1 labels of the first two, and `costs` is C for those and for the third.
    There is room for `capacity` pairs, each with up to `positives` unlabeled rows labeled +1.
    """

    def __init__(
        self,
        G: Floats,
        n_source: int,
        known: Floats,
        costs: tuple[float, float],
        capacity: int,
        positives: int,
    ) -> None:
        n, k = len(G), len(known)
        self.size, self._n_source, self._known, self._costs = 0, n_source, known, costs
        self._head = (G[:k, :k] + 1) * np.outer(known, known)
        self._cross = known[n_source:, None] * G[n_source:k, k:]  # G is 0 from source to target
        self._Y = np.empty((capacity, n - k))
        self._W_head, self._W_tail = np.empty((capacity, k)), np.empty((capacity, n - k))
        self._dense = capacity * positives**2 > 2 * (n - k) ** 2
        # A large fit waits for K to be read. Where D dwarfs the rounding, K is stored in single
        # precision; the sums stay double.
        single = costs[1] <= 0.01 and not self._dense
        self._tail = (G[k:, k:] + 1).astype(np.float32 if single else float)
        if self._dense:
            positives = 0
        # Unused places point at row 0 and hold a zero block.
        self._rows = np.zeros((capacity, positives), np.uint32)
        self._blocks = np.zeros((capacity, positives, positives), self._tail.dtype)

    def add(self, Rh: Floats, y: Floats) -> None:
        m, k = self.size, len(self._known)
        self._Y[m] = y[k:]
        self._W_head[m], self._W_tail[m] = np.split(Rh * y, [k])
        if not self._dense:
            rows = np.flatnonzero(y[k:] > 0)
            self._rows[m, : len(rows)] = rows
            self._blocks[m, : len(rows), : len(rows)] = self._tail[rows[:, None], rows]
        self.size += 1

    def combine(self, d: Floats) -> SplitMatrix:
        """Σ d_m Q_m + D, with the labeled rows as its head."""
        m, (C, C_unlabeled) = self.size, self._costs
        W_head, W_tail, Y = self._W_head[:m], self._W_tail[:m], self._Y[:m]
        y_sum = d @ Y
        head = (d[:, None] * W_head).T @ W_head
        _add_scaled(head, self._head, d.sum(), 1 / C)
        parts = d, y_sum, self._known, self._cross, W_head, W_tail

        def tail(x: Floats, u: Floats) -> Floats:
            linked = _linked_product(x, u, 1 / C_unlabeled, *parts)
            if self._dense:
                return linked + d @ (Y * ((Y * u) @ self._tail))
            return linked + _kernel_product(u, d, y_sum, self._tail, self._rows, self._blocks)

        return SplitMatrix(head, lambda u: _coupling(u, *parts), tail, 1 / C_unlabeled)

    def forms(self, alpha: Floats) -> Floats:
        """αᵀQ_mα for each pair."""
        m, x, u = self.size, alpha[: len(self._known)], alpha[len(self._known) :]
        signed = self._Y[:m] * u
        if self._dense:
            forms = np.sum(signed @ self._tail * signed, axis=1)
        else:
            Ku = _product(self._tail, u)
            forms = 4 * _block_forms(u, self._rows[:m], self._blocks) - 2 * (signed @ Ku) - u @ Ku
        pull = x[self._n_source :] @ self._cross + self._known @ x
        forms += x @ symmetric_product(self._head, x) + 2 * (signed @ pull)
        return np.maximum(forms, 0) + (self._W_head[:m] @ x + self._W_tail[:m] @ u) ** 2


def symmetric_product(A: Floats, x: Floats) -> Floats:
    """Ax, from half of A."""
    return dsymv(1.0, A.T, x) if len(x) else x


@compiled(fastmath=REORDER_SUMS)
def _add_scaled(total: Floats, A: Floats, scale: float, ridge: float) -> None:
    for i in range(len(A)):
        for j in range(len(A)):
            total[i, j] += scale * A[i, j]
        total[i, i] += ridge


@compiled(fastmath=REORDER_SUMS)
def _coupling(
    u: Floats,
    d: Floats,
    y_sum: Floats,
    known: Floats,
    cross: Floats,
    W_head: Floats,
    W_tail: Floats,
) -> Floats:
    """The labeled rows of Σ d_m Q_m (0, u), where `y_sum` is Σ d_m y_m."""
    signed = y_sum * u
    product = (d * (W_tail @ u)) @ W_head + signed.sum() * known
    product[-len(cross) :] += cross @ signed
    return product


@compiled(fastmath=REORDER_SUMS)
def _linked_product(
    x: Floats,
    u: Floats,
    ridge: float,
    d: Floats,
    y_sum: Floats,
    known: Floats,
    cross: Floats,
    W_head: Floats,
    W_tail: Floats,
) -> Floats:
    """The unlabeled rows of (Σ d_m Q_m + D)(x, u), less what `_kernel_product` gives."""
    pull = x[-len(cross) :] @ cross + known @ x
    return y_sum * pull + (d * (W_head @ x + W_tail @ u)) @ W_tail + ridge * u


@compiled(fastmath=REORDER_SUMS)
def _kernel_product(
    u: Floats, d: Floats, y_sum: Floats, K: Floats, rows: Ints, blocks: Floats
) -> Floats:
    """Σ d_m (K ∘ y_m y_mᵀ) u, on the unlabeled rows."""
    Ku, K_marked = _symmetric_products(K, u, (y_sum + d.sum()) * u)
    product = -y_sum * Ku - K_marked
    part = np.empty(rows.shape[1])
    for m in range(len(d)):
        for i in range(len(part)):
            part[i] = u[rows[m, i]]
        image = _product(blocks[m], part)
        for i in range(len(part)):
            product[rows[m, i]] += 4 * d[m] * image[i]
    return product


@compiled(fastmath=REORDER_SUMS)
def _product(K: Floats, u: Floats) -> Floats:
    """Ku for a symmetric K of either precision, four rows at a time."""
    Ku, whole = np.zeros(len(u)), len(u) - len(u) % 4
    for i in range(0, whole, 4):
        a, b, c, d = K[i], K[i + 1], K[i + 2], K[i + 3]
        ua, ub, uc, ud = u[i], u[i + 1], u[i + 2], u[i + 3]
        for j in range(len(u)):
            Ku[j] += a[j] * ua + b[j] * ub + c[j] * uc + d[j] * ud
    for i in range(whole, len(u)):
        for j in range(len(u)):
            Ku[j] += K[i, j] * u[i]
    return Ku


@compiled(fastmath=REORDER_SUMS)
def _symmetric_products(K: Floats, u: Floats, v: Floats) -> tuple[Floats, Floats]:
    """Ku and Kv from one pass over K's lower triangle: reading K is what a large fit waits for.

    Rows go two at a time, which halves the writes.
    """
    n = len(u)
    Ku, Kv = np.zeros(n), np.zeros(n)
    if n % 2:
        Ku[0], Kv[0] = K[0, 0] * u[0], K[0, 0] * v[0]
    for i in range(n % 2, n, 2):
        k = i + 1
        a, b, ui, uk, vi, vk = K[i], K[k], u[i], u[k], v[i], v[k]
        au = av = bu = bv = 0.0
        for j in range(i):
            aj, bj = a[j], b[j]
            au, av, bu, bv = au + aj * u[j], av + aj * v[j], bu + bj * u[j], bv + bj * v[j]
            Ku[j] += aj * ui + bj * uk
            Kv[j] += aj * vi + bj * vk
        Ku[i], Kv[i] = au + a[i] * ui + b[i] * uk, av + a[i] * vi + b[i] * vk
        Ku[k], Kv[k] = bu + b[i] * ui + b[k] * uk, bv + b[i] * vi + b[k] * vk
    return Ku, Kv


@compiled(fastmath=REORDER_SUMS)
def _block_forms(u: Floats, rows: Ints, blocks: Floats) -> Floats:
    """(p_m ∘ u)ᵀ K (p_m ∘ u) for each pair."""
    forms = np.empty(len(rows))
    for m in range(len(rows)):
        part = u[rows[m]]
        forms[m] = part @ _product(blocks[m], part)
    return forms
