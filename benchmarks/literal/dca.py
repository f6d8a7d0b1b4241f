"""DCA's Algorithm 1 in the paper's own coordinates, with U_T,2 formed in full."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from hdarepro.arrays import Floats, Ints
from hdarepro.numerics.softmax import MAX_STEPS, RELATIVE_DECREASE, Objective


def literal_dca(
    X_source: Floats,
    X_target: Floats,
    y_labeled: Ints,
    pairs: tuple[Ints, Ints],
    dim: int = 20,
    C: float = 1.0,
    rho: float = 5.0,
    rounds: int = 10,
    projection_steps: int = 100,
) -> tuple[Floats, list[float]]:
    """The class scores of the target rows (labeled ones first), and ε in each round."""
    X, n_labeled, K = X_target, len(y_labeled), int(y_labeled.max()) + 1
    A, B = _cca(X[pairs[0]], X_source[pairs[1]], dim)
    XA, XB = X @ A, X @ B
    theta: Floats = np.eye(dim)
    phi: Floats = np.zeros((B.shape[1], dim))
    theta_tilde, dual = np.eye(dim), np.zeros((dim, dim))

    def augmented(theta: Floats, phi: Floats) -> Floats:
        return np.hstack([X, XA @ theta + XB @ phi])

    def fit_w(rows: Floats, y: Ints, start: Floats) -> Floats:
        def objective(flat: Floats) -> tuple[float, Floats]:
            loss, slope = _loss(rows @ flat.reshape(start.shape), y)
            return C * loss + float(flat @ flat) / 2, C * (rows.T @ slope).ravel() + flat

        return _lbfgs(objective, start, MAX_STEPS)

    def fit_projection(w: Floats, y: Ints, start: Floats, anchor: Floats) -> Floats:
        plain = X @ w[:-dim]

        def objective(flat: Floats) -> tuple[float, Floats]:
            theta, phi = np.split(flat.reshape(start.shape), [dim])
            loss, slope = _loss(plain + (XA @ theta + XB @ phi) @ w[-dim:], y)
            back, gap = C * slope @ w[-dim:].T, theta - anchor
            gradient = np.vstack([XA.T @ back + rho * gap, XB.T @ back])
            return C * loss + rho / 2 * float(np.sum(gap**2)), gradient.ravel()

        return _lbfgs(objective, start, projection_steps)

    w = fit_w(augmented(theta, phi)[:n_labeled], y_labeled, np.zeros((X.shape[1] + dim, K)))
    residuals = []
    for _ in range(rounds):
        y = np.concatenate([y_labeled, np.argmax(augmented(theta, phi)[n_labeled:] @ w, axis=1)])
        both = fit_projection(w, y, np.vstack([theta, phi]), theta_tilde - dual)
        theta, phi = np.split(both, [dim])
        w = fit_w(augmented(theta, phi), y, w)
        U, _, Vt = np.linalg.svd(theta + dual)
        theta_tilde = U @ Vt
        dual = dual + theta - theta_tilde
        residuals.append(float(np.linalg.norm(theta - theta_tilde) / np.linalg.norm(theta)))
    return augmented(theta, phi) @ w, residuals


def _cca(X_target: Floats, X_source: Floats, dim: int) -> tuple[Floats, Floats]:
    """A_T and B_T, with the shortest directions first among those of correlation 1."""
    U_T, sigma_T, Vt_T = np.linalg.svd(X_target.T)
    U_S, sigma_S, Vt_S = np.linalg.svd(X_source.T, full_matrices=False)
    r_T, r_S = (int(np.sum(sigma > 1e-10 * sigma[0])) for sigma in (sigma_T, sigma_S))
    Z_1, correlations, Z_2t = np.linalg.svd(Vt_T[:r_T] @ Vt_S[:r_S].T, full_matrices=False)
    A_T, A_S = U_T[:, :r_T] / sigma_T[:r_T] @ Z_1, U_S[:, :r_S] / sigma_S[:r_S] @ Z_2t.T
    tied = correlations > 1 - 1e-8
    lengths = A_T[:, tied].T @ A_T[:, tied] + A_S[:, tied].T @ A_S[:, tied]
    A_T[:, tied] = A_T[:, tied] @ np.linalg.eigh(lengths)[1]
    return A_T[:, :dim], U_T[:, r_T:]


def _loss(scores: Floats, y: Ints) -> tuple[float, Floats]:
    truth = np.eye(scores.shape[1])[y]
    return float(-np.sum(truth * log_softmax(scores, axis=1))), softmax(scores, axis=1) - truth


def _lbfgs(objective: Objective, start: Floats, steps: int) -> Floats:
    options = {"maxiter": steps, "ftol": RELATIVE_DECREASE, "gtol": 0.0}
    found = minimize(objective, start.ravel(), jac=True, method="L-BFGS-B", options=options)
    return found.x.reshape(start.shape)
