"""Keypoint-guided optimal transport by relation preservation."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field
from scipy.special import softmax
from sklearn.svm import SVC

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import Grid, Method, Positive, Problem, Setting, Sizes, check_memory
from hdarepro.methods.base.problem import check_every_class_is_in_both_domains
from hdarepro.numerics.distances import squared_distances
from hdarepro.numerics.rows import class_means, row_blocks, unit_rows
from hdarepro.numerics.svm import svc_scores, train_svc

LOG_FLOOR = 1e-10
SINKHORN_STEPS, SINKHORN_TOLERANCE = 10_000, 1e-6

# Costs reach 1, so with a smaller ε, exp(−cost/ε) could underflow.
Smoothing = Annotated[float, Field(ge=0.002, allow_inf_nan=False)]

BIBTEX = """\
@inproceedings{gu2022keypoint,
  author = {Gu, Xiang and Yang, Yucheng and Zeng, Wei and Sun, Jian and Xu, Zongben},
  title = {Keypoint-Guided Optimal Transport with Applications in Heterogeneous Domain Adaptation},
  booktitle = {Advances in Neural Information Processing Systems},
  volume = {35},
  pages = {14972--14985},
  year = {2022},
}"""


@dataclass(eq=False, repr=False)
class KPGRL(Method):
    """Move the source rows into the target's space by optimal transport, and train an SVM there.

    Each labeled target row is a keypoint, and its partner is the source's mean of its class. A
    row's relation is the softmax of minus its squared distances to its own domain's keypoints, so
    relations can be compared across feature types. The plan π solves

        minimise  ⟨π, cost⟩ + ε Σ π log π,  with equal row sums and equal column sums,

    where the cost of a source row and an unlabeled row is the Jensen-Shannon divergence between
    their relations. Each source row moves to its mean of the unlabeled rows under π. An RBF SVM
    with γ = 1/features learns from the moved rows and the labeled ones.

    Rows are scaled to length 1, which that γ needs. The kernel is then almost flat, and the SVM
    would predict little but the largest class. So in the source, and among the labeled target rows,
    each class is repeated up to the size of the largest. Every class needs a row in both.

    Parameters
    ----------
    tau : float, default=0.1
        The temperature of the relations. Squared distances are divided by the domain's largest.
    epsilon : float, default=0.005
        ε, which smooths the plan. At least 0.002.
    C : float, default=1.0
        The cost of the SVM.

    Attributes
    ----------
    svc_ : sklearn.svm.SVC
        The classifier of unit-length target rows.

    References
    ----------
    Gu, Yang, Zeng, Sun and Xu, Keypoint-guided optimal transport with applications in
    heterogeneous domain adaptation, NeurIPS 2022. This follows the authors' program, except that
    its loader evens out the unlabeled rows' classes by their true labels, and ours cannot.

    Examples
    --------
    >>> from hdarepro import load_domain
    >>> from hdarepro.methods import KPGRL
    >>> Xs, ys = load_domain("digits", "first", features="profiles")
    >>> Xt, yt = load_domain("digits", "second", features="pixels")
    >>> model = KPGRL().fit(Xs[:200], ys[:200], Xt[50:], Xt[:50], yt[:50])
    >>> round(model.score(Xt[50:], yt[50:]), 1)
    0.8
    """

    tau: Positive = 0.1
    epsilon: Smoothing = 0.005
    C: Positive = 1.0

    id = "kpgrl"
    heading = "KPG-RL"
    setting = Setting.HETEROGENEOUS
    citation = "Gu, Yang, Zeng, Sun and Xu, NeurIPS 2022"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"tau": [0.1, 0.05, 0.2]}
    requires = frozenset({"labeled_target", "unlabeled_target"})

    def growth(self) -> str:
        return "memory grows as source rows times target rows, and time as the square of the rows"

    def memory_needed(self, sizes: Sizes) -> int:
        n_source = sizes.n_source + sizes.n_labeled
        n_target = sizes.n_unlabeled + sizes.n_labeled
        rows = n_source * sizes.source_width + (n_source + n_target) * sizes.target_width
        return 8 * (
            3 * n_source * n_target + 3 * rows + 5 * (n_source + n_target) * sizes.n_labeled
        )

    def _fit(self, problem: Problem) -> None:
        check_every_class_is_in_both_domains(self, problem)
        source, labeled = even_classes(problem.y_source), even_classes(problem.y_labeled)
        check_memory(self, problem.sizes._replace(n_source=len(source), n_labeled=len(labeled)))
        X_source, y_source = unit_rows(problem.X_source[source]), problem.y_source[source]
        X_labeled, y_labeled = unit_rows(problem.X_labeled[labeled]), problem.y_labeled[labeled]
        X_unlabeled = unit_rows(problem.X_unlabeled)

        partners = class_means(X_source, y_source, problem.n_classes)[y_labeled]
        source_relations = relations(partners, X_source, self.tau)
        target_relations = relations(X_labeled, X_unlabeled, self.tau)
        cost = jensen_shannon(source_relations, target_relations)
        cost /= cost.max() or 1
        # A keypoint's mass may go only to its partner, so keypoints take no part in the plan.
        k, n_source, n_unlabeled = len(X_labeled), len(X_source), len(X_unlabeled)
        plan = sinkhorn(cost[k:, k:], self.epsilon)

        # The authors' program counts the keypoints in each domain's mass, which scales moved rows.
        rho = n_unlabeled * (n_source + k) / (n_source * (n_unlabeled + k))
        moved = rho * n_source * (plan @ X_unlabeled)
        X, y = np.vstack([X_labeled, moved]), np.concatenate([y_labeled, y_source])
        self.svc_ = train_svc(SVC(C=self.C, gamma=1 / X.shape[1]), X, y)

    def _scores(self, X: Floats) -> Floats:
        return svc_scores(self.svc_, unit_rows(X))

    def _predict(self, X: Floats) -> Ints:
        return self.svc_.predict(unit_rows(X)) if len(X) else np.empty(0, int)


def even_classes(y: Ints) -> Ints:
    """Row numbers that repeat each class's rows, in order, up to the size of the largest class."""
    largest = np.bincount(y).max()
    return np.concatenate(
        [np.resize(np.flatnonzero(y == label), largest) for label in np.unique(y)]
    )


def relations(keypoints: Floats, X: Floats, tau: float) -> Floats:
    """For each keypoint and then each row of X, its shares of nearness to the keypoints."""
    members = np.vstack([keypoints, X])
    blocks = row_blocks(len(members))
    largest = max(
        squared_distances(members[block], members[block.start :]).max() for block in blocks
    )
    return softmax(-squared_distances(members, keypoints) / (tau * (largest or 1)), axis=1)


def jensen_shannon(A: Floats, B: Floats) -> Floats:
    """The divergence between each row of A and each row of B, which are distributions."""

    def negative_entropy(shares: Floats) -> Floats:
        return np.sum(shares * np.log(shares + LOG_FLOOR), axis=1)

    divergences = np.add.outer(negative_entropy(A) / 2, negative_entropy(B) / 2)
    for row, shares in zip(divergences, A, strict=True):
        row -= negative_entropy((shares + B) / 2)
    return divergences


def sinkhorn(cost: Floats, epsilon: float) -> Floats:
    """The plan of mass 1 with equal row sums and equal column sums: exp(−cost/ε), rescaled."""
    n_rows, n_columns = cost.shape
    kernel = np.exp(cost / -epsilon)
    row_totals = kernel.sum(axis=1)
    for _ in range(SINKHORN_STEPS):
        row_scales = 1 / (n_rows * row_totals)
        column_scales = 1 / (n_columns * (row_scales @ kernel))
        row_totals = kernel @ column_scales
        if np.abs(n_rows * row_scales * row_totals - 1).max() <= SINKHORN_TOLERANCE:
            break
    kernel *= row_scales[:, None]
    kernel *= column_scales
    return kernel
