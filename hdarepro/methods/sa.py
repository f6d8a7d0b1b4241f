"""Subspace alignment. Equation numbers are those of Fernando, Tommasi and Tuytelaars (2015)."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from hdarepro.methods.base import COSTS, Count, Grid, Positive
from hdarepro.methods.base.unsupervised import ProjectedSVM, SharedWork

BIBTEX = """\
@inproceedings{fernando2013unsupervised,
  author = {Fernando, Basura and Habrard, Amaury and Sebban, Marc and Tuytelaars, Tinne},
  title = {Unsupervised Visual Domain Adaptation Using Subspace Alignment},
  booktitle = {IEEE International Conference on Computer Vision},
  year = {2013},
}"""


@dataclass(eq=False, repr=False)
class SA(ProjectedSVM):
    """Subspace alignment: turn the source's subspace towards the target's, and train an SVM there.

    S is the source's basis, and T the target's principal directions. Source rows are projected on
    SM and target rows on T, where M minimises ‖SM − T‖².

    Parameters
    ----------
    dim : int or None, default=None
        The dimension of the two subspaces. None means one less than the number of classes, but
        with "pca" at least 10, if the data span so many.
    C : float, default=1.0
        The cost of the linear SVM: the higher, the weaker its penalty.
    source_basis : {"lda", "pca"}, default="pca"
        Whether the source's subspace comes from linear discriminant analysis, as in JCSL's paper,
        or from its principal directions, as in the method's own.

    Attributes
    ----------
    source_projection_, target_projection_ : ndarray of shape (n_features, dim_)
        The map of each domain into the common space.
    dim_ : int
        The dimension that was used.

    References
    ----------
    Fernando, Habrard, Sebban and Tuytelaars, "Unsupervised Visual Domain Adaptation Using Subspace
    Alignment", IEEE International Conference on Computer Vision, 2013.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = SA().fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    dim: Count | None = None
    C: Positive = 1.0
    source_basis: Literal["lda", "pca"] = "pca"

    id = "sa"
    heading = "SA"
    citation = "Fernando, Habrard, Sebban and Tuytelaars, ICCV 2013"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"C": COSTS}

    def _adapt(self, work: SharedWork) -> None:
        S, T = work.bases(self.source_basis, self.dim)
        self.dim_ = T.shape[1]
        M = S.T @ T  # The minimiser of (2), as S is orthonormal.
        self.source_projection_, self.target_projection_ = S @ M, T
