"""Easy transfer learning."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from hdarepro.arrays import Floats, Ints
from hdarepro.methods.base import Grid, Sizes, dense_bytes
from hdarepro.methods.base.unsupervised import EmbeddingScorer, SharedWork
from hdarepro.numerics.recoloring import Recoloring
from hdarepro.numerics.rows import class_means

BIBTEX = """\
@inproceedings{wang2019easy,
  author = {Wang, Jindong and Chen, Yiqiang and Yu, Han and Huang, Meiyu and Yang, Qiang},
  title = {Easy Transfer Learning by Exploiting Intra-domain Structures},
  booktitle = {IEEE International Conference on Multimedia and Expo},
  year = {2019},
}"""


@dataclass(eq=False, repr=False)
class EasyTL(EmbeddingScorer):
    """Easy transfer learning: the nearest class mean after CORAL's map, with no class left empty.

        minimise  Σⱼ ‖xⱼ − m(yⱼ)‖  over the target's labels y,  subject to every class having a row

    m(c) is the mean of the mapped source rows of class c. The constraint binds only the rows given
    to `fit`, and lapses if they are fewer than the classes. A class's score is minus the distance
    to its mean; a row that the constraint moved has the score of its class raised to the top.

    Parameters
    ----------
    coral : bool, default=True
        Whether the source is mapped first. Without that, this is the paper's EasyTL(c).

    Attributes
    ----------
    means_ : ndarray of shape (n_classes, n_features)
        The mean of each class of the mapped source.

    References
    ----------
    Wang, Chen, Yu, Huang and Yang, "Easy Transfer Learning by Exploiting Intra-domain Structures",
    IEEE International Conference on Multimedia and Expo, 2019.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = EasyTL().fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    coral: bool = True

    id = "easytl"
    heading = "EasyTL"
    citation = "Wang, Chen, Yu, Huang and Yang, ICME 2019"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"coral": [True, False]}

    def memory_needed(self, sizes: Sizes) -> int:
        return dense_bytes(sizes, copies=3, squares=5)

    def _adapt(self, work: SharedWork) -> None:
        self.map_ = Recoloring(work.X_source, work.X_target) if self.coral else None
        means = class_means(work.X_source, work.y_source, work.n_classes)
        self.means_ = self._project(means, source=True)
        distances = cdist(work.X_target, self.means_)
        labels = covering_assignment(distances)
        moved = labels != distances.argmin(axis=1)
        self.moved_rows_, self.moved_to_ = work.X_target[moved], labels[moved]

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return self.map_(X) if source and self.map_ else X

    def _classify(self, Z: Floats) -> Floats:
        scores = -cdist(Z, self.means_)
        for row, label in zip(self.moved_rows_, self.moved_to_, strict=True):
            same = np.all(row == Z, axis=1)
            scores[same, label] = np.nextafter(scores[same].max(axis=1), np.inf)
        return scores


def covering_assignment(costs: Floats) -> Ints:
    """The cheapest label for each row of a rows x classes matrix, such that every class is used.

    One row stands for each class, and the others take their cheapest. Choosing those K rows is an
    assignment problem, so the paper's linear programme needs no general solver.
    """
    labels = costs.argmin(axis=1)
    if len(np.unique(labels)) < costs.shape[1] <= len(costs):
        rows, classes = linear_sum_assignment(costs - costs.min(axis=1, keepdims=True))
        labels[rows] = classes
    return labels
