"""SHFA's working set: products with its matrices Q_m, none of which is ever formed.

Q_m = K ∘ y_m y_mᵀ + w_m w_mᵀ, with K = G + 11ᵀ and w_m = R h_m ∘ y_m. The y_m agree on the labeled
rows. On the unlabeled rows y_m = 2p_m − 1, where p_m marks the few positives, so that

    (K ∘ y_m y_mᵀ) u = Ku − 2 p_m ∘ Ku − 2 K(p_m ∘ u) + 4 p_m ∘ K(p_m ∘ u).

Summed over m, the first three terms take one pass over K. The last reads only the positives' block.
"""

import numpy as np
from numba import njit

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.simplex_qp import REORDER_SUMS, SplitMatrix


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
        self._tail = G[k:, k:] + 1
        self._Y = np.empty((capacity, n - k))
        self._W_head, self._W_tail = np.empty((capacity, k)), np.empty((capacity, n - k))
        # Unused places point at row 0 and hold a zero block.
        self._rows = np.zeros((capacity, positives), np.uint32)
        self._blocks = np.zeros((capacity, positives, positives))

    def add(self, Rh: Floats, y: Floats) -> None:
        m, k = self.size, len(self._known)
        self._Y[m] = y[k:]
        self._W_head[m], self._W_tail[m] = np.split(Rh * y, [k])
        rows = np.flatnonzero(y[k:] > 0)
        self._rows[m, : len(rows)] = rows
        self._blocks[m, : len(rows), : len(rows)] = self._tail[np.ix_(rows, rows)]
        self.size += 1

    def combine(self, d: Floats) -> SplitMatrix:
        """Σ d_m Q_m + D, with the labeled rows as its head."""
        m, (C, C_unlabeled) = self.size, self._costs
        known, cross, n_source = self._known, self._cross, self._n_source
        W_head, W_tail, y_sum = self._W_head[:m], self._W_tail[:m], d @ self._Y[:m]
        weighted = d[:, None] * W_head
        head = weighted.T @ W_head
        _add_scaled(head, self._head, d.sum(), 1 / C)

        def coupling(u: Floats) -> Floats:
            return _coupling(u, y_sum, known, cross, weighted, W_tail)

        def tail(x: Floats, u: Floats) -> Floats:
            product = _tail_product(u, d, y_sum, self._tail, self._rows, self._blocks)
            product += y_sum * (x[n_source:] @ cross + known @ x)
            product += (weighted @ x + d * (W_tail @ u)) @ W_tail
            return product + u / C_unlabeled

        return SplitMatrix(head, coupling, tail, 1 / C_unlabeled)

    def forms(self, alpha: Floats) -> Floats:
        """αᵀQ_mα for each pair."""
        m, x, u = self.size, alpha[: len(self._known)], alpha[len(self._known) :]
        Y, Ku = self._Y[:m], self._tail @ u
        pull = x[self._n_source :] @ self._cross + self._known @ x
        forms = x @ self._head @ x - u @ Ku + 2 * (Y @ (u * (pull - Ku)))
        forms += 4 * _block_forms(u, self._rows[:m], self._blocks)
        return np.maximum(forms, 0) + (self._W_head[:m] @ x + self._W_tail[:m] @ u) ** 2


@njit(cache=True, fastmath=REORDER_SUMS)
def _add_scaled(total: Floats, A: Floats, scale: float, ridge: float) -> None:
    for i in range(len(A)):
        for j in range(len(A)):
            total[i, j] += scale * A[i, j]
        total[i, i] += ridge


def _coupling(u, y_sum, known, cross, weighted, W_tail):
    signed = y_sum * u
    product = (W_tail @ u) @ weighted + signed.sum() * known
    product[-len(cross) :] += cross @ signed
    return product


@njit(cache=True, fastmath=REORDER_SUMS)
def _tail_product(
    u: Floats, d: Floats, y_sum: Floats, K: Floats, rows: Ints, blocks: Floats
) -> Floats:
    """Σ d_m (K ∘ y_m y_mᵀ) u, where `y_sum` is Σ d_m y_m."""
    marked = (y_sum + d.sum()) * u
    product = np.empty(len(u))
    for i in range(len(u)):
        Ku = K_marked = 0.0
        for j in range(len(u)):
            Ku += K[i, j] * u[j]
            K_marked += K[i, j] * marked[j]
        product[i] = -y_sum[i] * Ku - K_marked
    for m in range(len(d)):
        part = u[rows[m]]
        for i in range(len(part)):
            total = 0.0
            for j in range(len(part)):
                total += blocks[m, i, j] * part[j]
            product[rows[m, i]] += 4 * d[m] * total
    return product


@njit(cache=True, fastmath=REORDER_SUMS)
def _block_forms(u: Floats, rows: Ints, blocks: Floats) -> Floats:
    forms = np.zeros(len(rows))
    for m in range(len(rows)):
        part = u[rows[m]]
        for i in range(len(part)):
            total = 0.0
            for j in range(len(part)):
                total += blocks[m, i, j] * part[j]
            forms[m] += part[i] * total
    return forms
