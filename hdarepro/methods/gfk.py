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
    """Geodesic flow kernel: an SVM on xᵀGx′, where G averages the subspaces between S and T.

    Parameters
    ----------
    dim : the columns of S and of T, the target's principal directions. None means K − 1.
    C : the cost of the SVM.
    source_basis : whether S is the source's orthonormalised LDA basis, or its PCA basis.
    """

    dim: Count | None = None
    C: Positive = 1.0
    source_basis: Literal["lda", "pca"] = "lda"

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
