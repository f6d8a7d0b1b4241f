"""SHFA's working set: products with its matrices Q_m, none of which is ever formed.

Q_m = K ∘ y_m y_mᵀ + w_m w_mᵀ, with K = G + 11ᵀ and w_m = R h_m ∘ y_m. A vector is split into a head
x, for the labeled rows, and a tail u. The y_m agree on the head. On the tail y_m = 2p_m − 1, where
p_m marks the few positives, so that

    (K ∘ y_m y_mᵀ) u = Ku − 2 p_m ∘ Ku − 2 K(p_m ∘ u) + 4 p_m ∘ K(p_m ∘ u).

Summed over m, the first three terms take one pass over K. The last reads only the positives' block.
"""

from typing import NamedTuple

import numpy as np

from hdarepro.arrays import Floats
from hdarepro.methods.shfa.active_set import Head
from hdarepro.methods.shfa.tail_kernel import Positives, Products, TailKernel, update_products
from hdarepro.numerics.compiled import REORDER_SUMS, compiled


class Combination(NamedTuple):
    """Q = Σ d_m Q_m + D. Its `head` holds d, and the labeled rows' part of each w_m and of D."""

    head: Head
    known: Floats  # y on the head
    cross: Floats  # y ∘ G, from the labeled target rows to the tail; from the source, G is 0
    K: TailKernel
    positives: Positives
    W: Floats  # w_m on the tail
    Y: Floats  # y_m on the tail
    y_sum: Floats  # Σ d_m y_m on the tail
    ridge: float  # D on the tail
    products: Products  # of the last u that `tail_rows` saw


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
        k, n_tail = len(known), len(G) - len(known)
        self.size, self._known, self._costs = 0, known, costs
        self._head = (G[:k, :k] + 1) * np.outer(known, known)
        self._cross = known[n_source:, None] * G[n_source:k, k:]
        self._Y = np.empty((capacity, n_tail))
        self._W_head, self._W_tail = np.empty((capacity, k)), np.empty((capacity, n_tail))

        few_positives = capacity * positives**2 <= 2 * n_tail**2
        # Single precision will do where D dwarfs the rounding.
        dtype = np.float32 if costs[1] <= 0.01 and few_positives else np.float64
        self._K = TailKernel.of(G[k:, k:], dtype)
        self._rows = np.zeros((capacity, positives), np.uint32)
        self._counts = np.zeros(capacity, int)
        self._blocks = np.zeros((capacity if few_positives else 0, positives, positives), dtype)

    def add(self, Rh: Floats, y: Floats) -> None:
        m, k = self.size, len(self._known)
        w, rows = Rh * y, np.flatnonzero(y[k:] > 0)
        self._Y[m], self._W_head[m], self._W_tail[m] = y[k:], w[:k], w[k:]
        self._rows[m, : len(rows)], self._counts[m] = rows, len(rows)
        if len(self._blocks):
            self._blocks[m, : len(rows), : len(rows)] = self._K.rest[rows].take(rows, axis=1)
        self.size += 1

    def combine(self, d: Floats) -> Combination:
        m, (C, C_unlabeled) = self.size, self._costs
        positives = Positives(self._rows[:m], self._counts[:m], self._blocks[:m])
        return Combination(
            head=Head(self._head, self._W_head[:m], d, 1 / C),
            known=self._known,
            cross=self._cross,
            K=self._K,
            positives=positives,
            W=self._W_tail[:m],
            Y=self._Y[:m],
            y_sum=d @ self._Y[:m],
            ridge=1 / C_unlabeled,
            products=Products.zeros(self._Y.shape[1], positives),
        )


@compiled(fastmath=REORDER_SUMS)
def coupling(Q: Combination, u: Floats, Wu: Floats) -> Floats:
    """The head of Q(0, u), given Wu = `Q.W` u."""
    signed = Q.y_sum * u
    product, total, across = (Q.head.d * Wu) @ Q.head.W, signed.sum(), Q.cross @ signed
    for i in range(len(product)):
        product[i] += total * Q.known[i]
    for i in range(len(across)):
        product[len(product) - len(across) + i] += across[i]
    return product


@compiled(fastmath=REORDER_SUMS)
def tail_rows(Q: Combination, x: Floats, u: Floats, Wu: Floats) -> Floats:
    """The tail of Q(x, u), given Wu = `Q.W` u."""
    d, positives, products = Q.head.d, Q.positives, Q.products
    update_products(Q.K, positives, products, u, (Q.y_sum + d.sum()) * u)
    product, pull = (d * (Q.head.W @ x + Wu)) @ Q.W, _pull(Q, x)
    for i in range(len(u)):
        product[i] += Q.y_sum[i] * (pull[i] - products.Ku[i]) - products.Kv[i] + Q.ridge * u[i]
    for m in range(len(d)):
        for i in range(positives.counts[m]):
            product[positives.rows[m, i]] += 4 * d[m] * products.Kp[m, i]
    return product


@compiled(fastmath=REORDER_SUMS)
def forms(Q: Combination, x: Floats) -> Floats:
    """aᵀQ_m a for each pair, where a = (x, u) and u is the last that `tail_rows` saw."""
    u, Ku, Kp, pull = Q.products.u, Q.products.Ku, Q.products.Kp, _pull(Q, x)
    all_negative = x @ (Q.head.A @ x)  # The form of K ∘ yyᵀ, if no unlabeled row is positive.
    for i in range(len(u)):
        all_negative += u[i] * (Ku[i] - 2 * pull[i])
    values = Q.head.W @ x + Q.W @ u
    for m in range(len(values)):
        form = all_negative
        for i in range(Q.positives.counts[m]):
            row = Q.positives.rows[m, i]
            form += 4 * u[row] * (pull[row] - Ku[row] + Kp[m, i])
        values[m] = max(form, 0.0) + values[m] ** 2
    return values


@compiled(fastmath=REORDER_SUMS)
def _pull(Q: Combination, x: Floats) -> Floats:
    """The tail of K(y ∘ x, 0)."""
    return x[len(x) - len(Q.cross) :] @ Q.cross + Q.known @ x
