"""Discriminative Correlation Analysis. Numbers in brackets are the paper's equations."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field
from scipy.linalg import orth, svd

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import (
    COSTS,
    Count,
    Grid,
    Positive,
    Problem,
    Seed,
    StagedLinear,
)
from hdarepro.methods.base.references import YAN_2017
from hdarepro.methods.cca_softmax import DEFAULT_DIM, CorrelationSubspace, Pairing, fold_projection
from hdarepro.methods.dca.newton import fit_with_projection, row_blocks
from hdarepro.numerics.cca import Ties
from hdarepro.numerics.softmax import Objective, cross_entropy, lbfgs


@dataclass(eq=False, repr=False)
class DCA(CorrelationSubspace, StagedLinear):
    """Discriminative Correlation Analysis: CCA and a classifier of the target, learned together.

    Among all optimal projections of canonical correlation analysis (CCA), it finds the one that
    best classifies the target:

        minimise  C Σᵢ ξᵢ + ½‖w‖²  over w, Θ and Φ,  subject to ΘᵀΘ = I              (13)

    ξᵢ is the cross-entropy of target row i, augmented to [x, Pᵀx], under its label or its
    pseudo-label, and P = A_T Θ + B_T Φ (11) has `dim` columns. The solver is `rounds` rounds of
    ADMM with penalty `rho`. w and B_T Φ never leave the span of the target rows, so all the work
    is done in that basis.

    Φ is not penalised, so (19) has no minimiser once the rows outside the CCA pairs are separable:
    `projection_steps` caps its L-BFGS steps. Φ grows large on the way, so (20), whose minimiser is
    unique, is solved by Newton's method and not by the paper's L-BFGS.

    Parameters
    ----------
    dim : int, default=20
        The columns of P. The default shrinks to the number that the data span.
    C : float, default=1.0
        The weight of the cross-entropy against the penalty ½‖w‖².
    rho : float, default=5.0
        ρ, the penalty of ADMM.
    rounds : int, default=10
        The rounds of ADMM. Each starts with new pseudo-labels.
    projection_steps : int, default=100
        The most L-BFGS steps on (19) in a round. 0 keeps Θ = I and Φ = 0, which leaves
        self-training on CCA's projection.
    pairing : {"random", "by_class"}, default="random"
        CCA needs its rows in pairs. "random" reads no source label; "by_class" gives each labeled
        target row a source row of its class.
    random_state : int, RandomState or None, default=None
        The seed of the pairing.
    ties : {"both", "target"}, default="both"
        Which of equally correlated directions CCA keeps: those whose projections are shortest in
        "both" domains, or in the "target" alone. With fewer pairs than features all are tied, and
        "target" then keeps the target's own principal directions, whatever the source holds.

    Attributes
    ----------
    P_, Q_ : ndarray of shape (n_features, dim_)
        The projections of the target and of the source.
    coef_ : ndarray of shape (n_classes, n_target_features)
        The weights of each class.
    dim_ : int
        The dimension that was used.
    objective_, residual_, pseudo_labels_ : list
        One entry for each round. The residual is the paper's ε.

    References
    ----------
    Yan, Li, Ng, Tan, Wu, Min and Wu, "Learning Discriminative Correlation Subspace for
    Heterogeneous Domain Adaptation", International Joint Conference on Artificial Intelligence,
    2017.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:50] / 16, X[100:200, :48] / 16  # other features
    >>> model = DCA(random_state=0).fit(source, y[:50], target[40:], target[:40], y[100:140])
    >>> model.score(target[40:], y[140:200]) > 0.5  # of ten classes
    True
    """

    dim: Count = DEFAULT_DIM
    C: Positive = 1.0
    rho: Positive = 5.0
    rounds: Count = 10
    projection_steps: Annotated[int, Field(ge=0)] = 100
    pairing: Pairing = "random"
    random_state: Seed = None
    ties: Ties = "both"

    id = "dca"
    heading = "DCA"
    citation = (
        "Yan, Li, Ng, Tan, Wu, Min and Wu, Learning discriminative correlation subspace for "
        "heterogeneous domain adaptation, IJCAI 2017"
    )
    bibtex = YAN_2017
    default_grid: ClassVar[Grid] = {"C": COSTS}

    def _fit(self, problem: Problem) -> None:
        target, cca, w = self._start(problem)
        X, P, n_labeled = target.coordinates, cca.A_target, len(problem.y_labeled)
        XA, XB = X @ cca.A_target, X @ cca.B_target
        theta = theta_tilde = np.eye(self.dim_)
        phi, dual = np.zeros((XB.shape[1], self.dim_)), np.zeros_like(theta)

        self.objective_, self.residual_, self.pseudo_labels_ = [], [], []
        weights, staged_weights = fold_projection(w, P), []
        for number in range(1, self.rounds + 1):
            scores = weights.T @ X.T
            pseudo_labels = np.argmax(scores[:, n_labeled:], axis=0)  # (6)
            y = np.concatenate([problem.y_labeled, pseudo_labels])

            w_subspace, offset = w[:, -self.dim_ :], theta - theta_tilde + dual
            step = ProjectionStep(XA, XB, scores, w_subspace, y, offset, self.C, self.rho)
            theta_change, phi_change = step.solve(self.projection_steps)  # (19)
            theta, phi = theta + theta_change, phi + phi_change
            P = cca.A_target @ theta + cca.B_target @ phi  # (11)
            w, objective = fit_with_projection(X, P, y, self.C, w)  # (20)
            weights = fold_projection(w, P)

            U, _, Vt = svd(theta + dual)  # (21)
            theta_tilde = U @ Vt  # (17)
            dual = dual + theta - theta_tilde  # (18)

            residual = float(np.linalg.norm(theta - theta_tilde) / np.linalg.norm(theta))
            self.objective_.append(objective)
            self.residual_.append(residual)
            self.pseudo_labels_.append(self.classes_[pseudo_labels])
            staged_weights.append(weights)
            self.diagnostics_ += [(number, "objective", objective), (number, "epsilon", residual)]

        self.P_, self.Q_ = target.lift(P), self.Q_ @ theta  # (11), (12)
        self.staged_coef_ = np.split(target.lift(np.hstack(staged_weights)).T, self.rounds)
        self.coef_, self.n_iter_ = self.staged_coef_[-1], self.rounds


class ProjectionStep:
    """Subproblem (19), for the changes ΔΘ and ΔΦ from the last round, with w fixed:

        minimise  C Σᵢ ξᵢ + (ρ/2) ‖ΔΘ + offset‖²,   offset = Θ − Θ̃ + Λ.

    Φ acts only through the subspace's weights, so its gradient has rows in their span E, of fewer
    dimensions than classes. Writing ΔΦ = (EΨ)ᵀ leaves every L-BFGS iterate as it was.
    """

    def __init__(
        self,
        XA: Floats,
        XB: Floats,
        scores: Floats,
        w_subspace: Floats,
        y: Ints,
        offset: Floats,
        C: float,
        rho: float,
    ) -> None:
        self.dim, self.E = len(offset), orth(w_subspace.T, rcond=1e-10)
        self.psi_shape = self.E.shape[1], XB.shape[1]
        self.size = offset.size + self.psi_shape[0] * self.psi_shape[1]
        wE = w_subspace @ self.E
        blocks = [
            (np.hstack([XA[rows], XB[rows]]), scores[:, rows].copy(), y[rows])
            for rows in row_blocks(len(y))
        ]

        def objective(change: Floats) -> tuple[float, Floats]:
            theta_change, psi = self._unpack(change)
            shift = np.vstack([theta_change @ w_subspace.T, psi.T @ wE.T])  # in the class weights
            loss, pull = 0.0, np.zeros(shift.shape[::-1])
            for X, last_scores, labels in blocks:
                block_loss, slope = cross_entropy(last_scores + (X @ shift).T, labels)
                loss += block_loss
                pull += slope @ X
            gap = theta_change + offset
            in_theta = C * pull[:, : self.dim].T @ w_subspace + rho * gap
            in_psi = C * wE.T @ pull[:, self.dim :]
            value = C * loss + 0.5 * rho * float(np.vdot(gap, gap))
            return value, np.concatenate([in_theta.ravel(), in_psi.ravel()])

        self.objective: Objective = objective

    def solve(self, max_steps: int) -> tuple[Floats, Floats]:
        change: Floats = np.zeros(self.size)
        if max_steps:  # SciPy would take one step even so.
            change, _, _ = lbfgs(self.objective, change, max_steps)
        theta_change, psi = self._unpack(change)
        return theta_change, (self.E @ psi).T

    def _unpack(self, change: Floats) -> tuple[Floats, Floats]:
        split = self.dim**2
        return change[:split].reshape(self.dim, self.dim), change[split:].reshape(self.psi_shape)
