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
    """Subspace alignment: source rows on SM and target rows on T, where M minimises ‖SM − T‖².

    Parameters
    ----------
    dim : the columns of S and of T, the target's principal directions. None means K − 1.
    C : the cost of the linear SVM.
    source_basis : whether S is the source's orthonormalised LDA basis, or its PCA basis.
    """

    dim: Count | None = None
    C: Positive = 1.0
    source_basis: Literal["lda", "pca"] = "lda"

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
