"""The learned embedding of both domains."""

from numpy.typing import ArrayLike

from hdarepro.arrays import Floats
from hdarepro.methods.base import Method


class Embedding(Method):
    """A method with a learned map for each domain. A subclass writes `_project`."""

    def embed(self, X_source: ArrayLike, X_target: ArrayLike) -> list[tuple[Floats, Floats]]:
        """Rows of both domains as the classifier sees them: a list of one pair."""
        Z_source = self._project(self._rows(X_source, source=True), source=True)
        return [(Z_source, self._project(self._rows(X_target), source=False))]

    def _project(self, X: Floats, *, source: bool) -> Floats:
        raise NotImplementedError
