"""SHFA with nothing saved or shared: dense Q, rebuilt and handed to LIBSVM at each step."""

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import OneClassSVM

from hdarepro.arrays import Floats, Labels


def shfa_scores(
    X_source: Floats,
    y_source: Labels,
    X_unlabeled: Floats,
    X_labeled: Floats,
    y_labeled: Labels,
    *,
    max_pairs: int = 50,
    solver_tol: float = 1e-3,
    lam: float = 100,
    p: float = 1.5,
    C_unlabeled: float = 0.001,
    tol: float = 1e-3,
    n_classes: int | None = None,
) -> Floats:
    """Each unlabeled row's score for the first `n_classes` classes, or for all.

    `solver_tol` defaults to LIBSVM's own.
    """
    n_source, n_known = len(X_source), len(X_source) + len(X_labeled)
    n = n_known + len(X_unlabeled)
    T, L, U = slice(n_source, n), slice(n_source, n_known), slice(n_known, n)
    G = np.zeros((n, n))
    G[:n_source, :n_source] = _kernel(X_source)
    G[T, T] = _kernel(np.vstack([X_labeled, X_unlabeled]))
    R, F = _power(G, 0.5), _power((1 + lam) * G + 1, 0.5)
    g_whitened = G[U, T] @ _power(G[T, T], -0.5)
    D = np.diag(np.r_[np.ones(n_known), np.full(n - n_known, 1 / C_unlabeled)])

    scores = []
    for label in np.unique(np.r_[y_source, y_labeled])[:n_classes]:
        known = np.where(np.r_[y_source, y_labeled] == label, 1.0, -1.0)
        count = round(np.mean(y_labeled == label) * len(X_unlabeled), 9)
        alpha, _ = _one_class((G[L, L] + 1) * np.outer(known[L], known[L]) + D[L, L], solver_tol)
        ys = [np.r_[known, _label((G[U, L] + 1) @ (alpha * known[L]), count)]]
        hs = [np.full(n, np.sqrt(lam / n))]
        previous = np.inf
        while True:
            RH = R @ np.transpose(hs)
            alpha, d, rho = _learn_kernel(G, RH, np.array(ys), D, p, tol, solver_tol)
            if len(ys) == max_pairs or abs(previous - rho) <= tol * rho:
                break
            previous = rho
            ys.append(_most_violated(F, alpha, known, count))
            h = R @ (alpha * ys[-1])
            hs.append(np.sqrt(lam) * h / np.linalg.norm(h))

        score = np.zeros(len(X_unlabeled))
        for weight, h, y in zip(d, hs, ys, strict=True):
            ay = alpha * y
            score += weight * (G[U, T] @ ay[T] + ay.sum() + g_whitened @ h[T] * (h @ R @ ay))
        scores.append(score / rho)
    return np.transpose(scores)


def _learn_kernel(
    G: Floats, RH: Floats, Y: Floats, D: Floats, p: float, tol: float, solver_tol: float
) -> tuple[Floats, Floats, float]:
    d = np.full(len(Y), len(Y) ** (-1 / p))
    W = RH.T * Y
    previous = np.inf
    while True:
        alpha, rho = _one_class((G + 1) * ((Y.T * d) @ Y) + (W.T * d) @ W + D, solver_tol)
        if abs(previous - rho) <= tol * rho:
            return alpha, d, rho
        previous = rho
        forms = np.sum((Y * alpha) @ (G + 1) * (Y * alpha), axis=1) + (W @ alpha) ** 2
        d = (d * np.sqrt(forms)) ** (2 / (p + 1))
        d /= np.linalg.norm(d, p)


def _most_violated(F: Floats, alpha: Floats, known: Floats, count: float) -> Floats:
    terms = F * alpha
    Y = np.vstack([_label(sign * terms[:, len(known) :], count) for sign in (1, -1)])
    Y = np.hstack([np.tile(known, (len(Y), 1)), Y])
    best = np.abs(np.sum(Y * np.vstack([terms, terms]), axis=1)).argmax()
    return Y[best].copy()  # A view would keep every proposal alive.


def _label(scores: Floats, count: float) -> Floats:
    """Along the last axis, +1 for the `count` highest scores and −1 for the others."""
    positives = np.sum(scores > 0, axis=-1, keepdims=True)
    keep = np.where(positives > count, np.floor(count), np.ceil(count))
    ranked = np.where(np.arange(scores.shape[-1]) < keep, 1.0, -1.0)
    y = np.empty_like(scores)
    np.put_along_axis(y, np.argsort(-scores, kind="stable"), ranked, axis=-1)
    return y


def _one_class(Q: Floats, tol: float) -> tuple[Floats, float]:
    """With ν = 1/n, LIBSVM's one-class problem is the minimum of αᵀQα on the simplex."""
    machine = OneClassSVM(kernel="precomputed", nu=1 / len(Q), tol=tol).fit(Q)
    alpha = np.zeros(len(Q))
    alpha[machine.support_] = machine.dual_coef_[0]
    return alpha, float(alpha @ Q @ alpha)


def _kernel(X: Floats) -> Floats:
    distances = euclidean_distances(X, squared=True)
    return np.exp(-distances / distances.mean())


def _power(G: Floats, exponent: float) -> Floats:
    values, vectors = np.linalg.eigh(G)
    keep = values > 1e-12 * values[-1]
    return (vectors[:, keep] * values[keep] ** exponent) @ vectors[:, keep].T
