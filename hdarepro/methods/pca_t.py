"""The target's principal subspace, for both domains."""

from dataclasses import dataclass
from typing import ClassVar

from hdarepro.methods.base import COSTS, Count, DefaultDim, Grid, Positive
from hdarepro.methods.base.references import FERNANDO_2015
from hdarepro.methods.base.unsupervised import ProjectedSVM, SharedWork

DEFAULT_DIM = DefaultDim(10)


@dataclass(eq=False, repr=False)
class PCAT(ProjectedSVM):
    """PCA_T: a linear SVM, trained on the source's rows in the target's principal subspace.

    Parameters
    ----------
    dim : int, default=10
        The number of principal directions. The default shrinks to the number that the data span.
    C : float, default=1.0
        The cost of the linear SVM: the higher, the weaker its penalty.

    Attributes
    ----------
    source_projection_, target_projection_ : ndarray of shape (n_features, dim_)
        The map of each domain into the common space.
    dim_ : int
        The dimension that was used.

    References
    ----------
    Fernando, Tommasi and Tuytelaars, "Joint Cross-Domain Classification and Subspace Learning for
    Unsupervised Adaptation", Pattern Recognition Letters, 2015.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = PCAT().fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    dim: Count = DEFAULT_DIM
    C: Positive = 1.0

    id = "pca_t"
    heading = "PCA_T"
    citation = "Fernando, Tommasi and Tuytelaars, Pattern Recognition Letters 2015 (baseline)"
    bibtex = FERNANDO_2015
    default_grid: ClassVar[Grid] = {"dim": [DEFAULT_DIM, 30, 100], "C": COSTS}

    def _adapt(self, work: SharedWork) -> None:
        self.source_projection_ = self.target_projection_ = work.target_basis(self.dim)
        self.dim_ = self.target_projection_.shape[1]
