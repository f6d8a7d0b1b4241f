"""What the unsupervised methods that end in a classifier of their own share."""

from dataclasses import dataclass
from typing import Annotated, Self

from numpy.typing import ArrayLike
from pydantic import Field

from hdarepro.arrays import Floats, Labels
from hdarepro.methods.base.embedding import Embedding
from hdarepro.methods.base.unsupervised import SharedWork, UnsupervisedMethod

Share = Annotated[float, Field(ge=0, le=1)]


@dataclass(eq=False, repr=False)
class DomainScorer(UnsupervisedMethod):
    """Scores rows of either domain. A subclass writes `_adapt`, which fits, and `_classify`.

    One that maps the rows before it classifies them writes `_project` too.
    """

    def predict_source(self, X: ArrayLike) -> Labels:
        """The labels of held-out source rows, which take the source's map."""
        rows = self._rows(X, source=True)
        if not len(rows):
            return self.classes_[:0]
        return self.classes_[self._domain_scores(rows, source=True).argmax(axis=1)]

    def _adapt(self, work: SharedWork) -> None:
        raise NotImplementedError

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return X

    def _classify(self, Z: Floats) -> Floats:
        """The class scores of projected rows."""
        raise NotImplementedError

    def _domain_scores(self, X: Floats, *, source: bool) -> Floats:
        return self._classify(self._project(X, source=source))

    def _scores(self, X: Floats) -> Floats:
        return self._domain_scores(X, source=False)

    @classmethod
    def _fit_group(cls, models: list[Self], work: SharedWork) -> None:
        for model in models:
            model._adapt(work)


@dataclass(eq=False, repr=False)
class EmbeddingScorer(DomainScorer, Embedding):
    """A `DomainScorer` whose map is learned."""
