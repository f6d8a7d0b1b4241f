"""The geodesic flow kernel (Gong, Shi, Sha and Grauman, 2012)."""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from hdarepro.arrays import Floats
from hdarepro.methods.base import COSTS, Count, Grid, Positive
from hdarepro.methods.base.unsupervised import ProjectedSVM, SharedWork

BIBTEX = """\
@inproceedings{gong2012geodesic,
  author = {Gong, Boqing and Shi, Yuan and Sha, Fei and Grauman, Kristen},
  title = {Geodesic Flow Kernel for Unsupervised Domain Adaptation},
  booktitle = {IEEE Conference on Computer Vision and Pattern Recognition},
  year = {2012},
}"""


@dataclass(eq=False, repr=False)
class GFK(ProjectedSVM):
    """Geodesic flow kernel: an SVM over all the subspaces between the source's and the target's.

    The kernel is xᵀGx′, where G averages the projections along the shortest path between the two.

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
    source_projection_, target_projection_ : ndarray
        The same factor F of G = FFᵀ, for both domains.
    dim_ : int
        The dimension that was used.

    References
    ----------
    Gong, Shi, Sha and Grauman, "Geodesic Flow Kernel for Unsupervised Domain Adaptation", IEEE
    Conference on Computer Vision and Pattern Recognition, 2012.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = GFK().fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    dim: Count | None = None
    C: Positive = 1.0
    source_basis: Literal["lda", "pca"] = "pca"

    id = "gfk"
    heading = "GFK"
    citation = "Gong, Shi, Sha and Grauman, CVPR 2012"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"C": COSTS}

    def _adapt(self, work: SharedWork) -> None:
        S, T = work.bases(self.source_basis, self.dim)
        self.dim_ = T.shape[1]
        self.source_projection_ = self.target_projection_ = geodesic_flow_factor(S, T)


def geodesic_flow_factor(S: Floats, T: Floats) -> Floats:
    """The D x 2d matrix L with LLᵀ = G = ∫₀¹ Φ(t)Φ(t)ᵀ dt, for orthonormal S and T.

    The geodesic Φ turns each principal vector s of S towards its partner in T, by their angle θ:
    φ(t) = s cos tθ + q sin tθ, with q a unit vector orthogonal to S. Hence G sums, over the pairs,

        [s q] [[a, b], [b, c]] [s q]ᵀ,   a, c = (1 ± sin 2θ / 2θ) / 2,   b = sin² θ / 2θ,

    and L comes from the Cholesky factors of these 2 x 2 blocks. At θ = 0, which must occur when
    2d > D, q is undefined, but b = c = 0.
    """
    U, cosines, Vt = np.linalg.svd(S.T @ T)
    s = S @ U
    q = T @ Vt.T - s * cosines
    sines = np.linalg.norm(q, axis=0)
    q /= np.where(sines > 0, sines, 1)
    sinc = np.sinc(np.arctan2(sines, cosines) / np.pi)  # sin θ / θ
    a, b, determinant = (1 + sinc * cosines) / 2, sinc * sines / 2, (1 - sinc**2) / 4
    return np.hstack([(a * s + b * q) / np.sqrt(a), q * np.sqrt(determinant / a)])
