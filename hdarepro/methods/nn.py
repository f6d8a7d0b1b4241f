"""The nearest source row, with no adaptation."""

from dataclasses import dataclass
from typing import ClassVar

from hdarepro.arrays import Floats
from hdarepro.methods.base import Grid, Sizes, dense_bytes
from hdarepro.methods.base.unsupervised import DomainScorer, SharedWork
from hdarepro.numerics.distances import NearestRow
from hdarepro.numerics.rows import unit_rows

BIBTEX = """\
@article{cover1967nearest,
  author = {Cover, Thomas M. and Hart, Peter E.},
  title = {Nearest Neighbor Pattern Classification},
  journal = {IEEE Transactions on Information Theory},
  volume = {13},
  number = {1},
  pages = {21--27},
  year = {1967},
}"""


@dataclass(eq=False, repr=False)
class NearestNeighbor(DomainScorer):
    """The nearest source row's label (1-NN), with no adaptation.

    A tie goes to the first source row. A class's score is minus the distance to its nearest row.

    Parameters
    ----------
    l2 : bool, default=False
        Whether rows are first scaled to unit length. JDA, JGSA and MEDA do so themselves, but the
        1-NN column that is published beside them does not.

    Attributes
    ----------
    neighbors_ : object
        The source rows and their coded labels.

    References
    ----------
    Cover and Hart, "Nearest Neighbor Pattern Classification", IEEE Transactions on Information
    Theory, 1967.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> source, target = X[:100] / 16, X[1000:1100] / 16
    >>> model = NearestNeighbor().fit(source, y[:100], X_unlabeled=target)
    >>> model.score(target, y[1000:1100]) > 0.5  # of ten classes
    True
    """

    l2: bool = False

    id = "nn"
    heading = "1-NN"
    citation = "Cover and Hart, IEEE Transactions on Information Theory 1967"
    bibtex = BIBTEX
    default_grid: ClassVar[Grid] = {"l2": [False, True]}

    def memory_needed(self, sizes: Sizes) -> int:
        return dense_bytes(sizes, copies=3, squares=0, blocks=4)

    def _adapt(self, work: SharedWork) -> None:
        self.neighbors_ = NearestRow(self._project(work.X_source, source=True), work.y_source)

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return unit_rows(X) if self.l2 else X

    def _classify(self, Z: Floats) -> Floats:
        return self.neighbors_.scores(Z)
