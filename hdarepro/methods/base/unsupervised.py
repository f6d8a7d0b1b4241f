"""What the methods for one feature space and an unlabeled target share."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Annotated, Any, ClassVar, Self, TypeVar

from numpy.typing import ArrayLike
from pydantic import Field

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.errors import RankError
from hdarepro.methods.base import (
    DefaultDim,
    Method,
    Problem,
    Setting,
    usable_dim,
)
from hdarepro.methods.base.method import Embedding
from hdarepro.methods.base.parameters import left_out_above_the_rank
from hdarepro.numerics.subspaces import discriminant_directions, principal_directions
from hdarepro.numerics.svm import linear_svms

Result = TypeVar("Result")

FEWEST_DIRECTIONS = 10  # What tells a few classes apart need not lie in the first principal ones.

Share = Annotated[float, Field(ge=0, le=1)]


class SharedWork:
    """One problem, and whatever the candidates of a grid have computed from it so far."""

    def __init__(self, problem: Problem, models: Iterable[Method]) -> None:
        self.X_source, self.y_source = problem.X_source, problem.y_source
        self.X_target, self.n_classes = problem.X_unlabeled, problem.n_classes
        self._default_dim = max(self.n_classes - 1, FEWEST_DIRECTIONS)
        dims = (getattr(model, "dim", None) or self._default_dim for model in models)
        self.max_dim = max(dims, default=1)
        self._results: dict[Hashable, Any] = {}

    def once(self, function: Callable[..., Result], *args: Hashable) -> Result:
        """function(self, *args), computed on the first call only."""
        if (function, args) not in self._results:
            self._results[function, args] = function(self, *args)
        return self._results[function, args]

    def target_basis(self, dim: int) -> Floats:
        """T: the first `dim` principal directions of the target."""
        T = self.once(target_pca)
        return T[:, : usable_dim(dim, T.shape[1], "the centred target rows")].copy()

    def bases(self, source_basis: str, dim: int | None) -> tuple[Floats, Floats]:
        """S and T. No `dim` means K − 1, and for PCA at least 10, if the data span so many."""
        S = self.once(source_lda if source_basis == "lda" else source_pca)
        if dim is None:
            dim = max(1, min(self._default_dim, S.shape[1], self.once(target_pca).shape[1]))
        if source_basis == "lda" and dim > S.shape[1]:
            raise RankError(
                f"dim = {dim} is above the rank of the source's between-class scatter, which is "
                f"{S.shape[1]}; lower dim, or set source_basis to pca"
            )
        RankError.check(dim, S.shape[1], "the centred source rows")
        return S[:, :dim], self.target_basis(dim)


def target_pca(work: SharedWork) -> Floats:
    return principal_directions(work.X_target, work.max_dim)


def source_pca(work: SharedWork) -> Floats:
    return principal_directions(work.X_source, work.max_dim)


def source_lda(work: SharedWork) -> Floats:
    return discriminant_directions(work.X_source, work.y_source)[0]


@dataclass(eq=False, repr=False)
class UnsupervisedMethod(Method):
    """A method that reads no target label: labeled target rows count as unlabeled ones.

    A subclass writes `_fit_group`, for models that differ only in the parameters `_batched`.
    """

    setting = Setting.HOMOGENEOUS
    requires = frozenset({"equal_widths", "unlabeled_target"})
    reads_target_labels = False
    _batched: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def _fit_group(cls, models: list[Self], work: SharedWork) -> None:
        raise NotImplementedError

    def _fit(self, problem: Problem) -> None:
        self._fit_group([self], SharedWork(problem, [self]))

    @classmethod
    def _fit_many(cls, models: dict[int, Self], problem: Problem) -> Iterator[tuple[int, Self]]:
        work = SharedWork(problem, models.values())
        names = [field.name for field in fields(cls) if field.name not in cls._batched]
        groups: dict[Hashable, dict[int, Self]] = defaultdict(dict)
        for index in list(models):
            model = models.pop(index)
            may_shrink = isinstance(getattr(model, "dim", None), DefaultDim)
            groups[may_shrink, *(getattr(model, name) for name in names)][index] = model
        for key in list(groups):
            group = groups.pop(key)
            with left_out_above_the_rank():
                cls._fit_group(list(group.values()), work)
                yield from group.items()


@dataclass(eq=False, repr=False)
class ProjectedSVM(UnsupervisedMethod, Embedding):
    """Map both domains into one space, then train a linear LIBSVM there on the source rows.

    A subclass has the parameter `C`, and writes `_adapt`, which sets `source_projection_` and
    `target_projection_`. One whose map is not a matrix writes `_project` too.
    """

    _batched = ("C",)

    def predict_source(self, X: ArrayLike) -> Labels:
        """The labels of held-out source rows, which take the source's projection."""
        Z = self._project(self._rows(X, source=True), source=True)
        return self.classes_[self.svm_.predict(Z)]

    def _adapt(self, work: SharedWork) -> None:
        raise NotImplementedError

    def _project(self, X: Floats, *, source: bool) -> Floats:
        return X @ (self.source_projection_ if source else self.target_projection_)

    def _scores(self, X: Floats) -> Floats:
        return self.svm_.scores(self._project(X, source=False))

    def _predict(self, X: Floats) -> Ints:
        return self.svm_.predict(self._project(X, source=False))

    @classmethod
    def _fit_group(cls, models: list[Self], work: SharedWork) -> None:
        first = models[0]
        first._adapt(work)
        fitted = {name: value for name, value in vars(first).items() if name.endswith("_")}
        Z = first._project(work.X_source, source=True)
        machines = dict(linear_svms(Z, work.y_source, [model.C for model in models]))
        for model in models:
            model.__dict__.update(fitted, svm_=machines[model.C])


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
