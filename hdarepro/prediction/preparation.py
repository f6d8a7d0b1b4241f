"""From each domain's columns to plain numbers, the shared columns first; and their scale."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.datasets.domain import Domain
from hdarepro.datasets.pooling import pooled
from hdarepro.datasets.preprocess import CLEANING_STEPS, Preprocessing, has_pca, width_after
from hdarepro.errors import InputError, located, option
from hdarepro.numerics.rows import unit_rows
from hdarepro.prediction.request import Request, Steps

FEW_ROWS = 30  # A smaller target has no mean and deviation of its own that could be trusted.
LARGEST_ZSCORE = 1e30  # A forest computes in single precision.
# A few values are wild if they lie this many times as far from the median as any other.
WILD_FACTOR, WILD_SHARE = 4, 0.1


@dataclass(frozen=True)
class Scale:
    """Fills the gaps in some rows' leading columns, z-scores them, and leaves the others out."""

    mean: Floats
    deviation: Floats
    typical: Floats  # what fills a gap
    limit: Floats  # of a z-score, so that a wild value stays extreme, but no more
    steps: tuple[str, ...] = ("zscore",)  # what it does, in a config's words

    @classmethod
    def of(cls, X: Floats) -> Self:
        """The scale of these rows, less their wild values. A constant column becomes 0."""
        return cls(*np.array([_scale_of(column[~np.isnan(column)]) for column in X.T]).T)

    @classmethod
    def unchanged(cls, width: int) -> Self:
        """The scale of rows that a config's steps have standardised already."""
        zeros = np.zeros(width)
        return cls(zeros, zeros + 1, zeros, zeros + LARGEST_ZSCORE, ())

    @property
    def _figures(self) -> Floats:
        return np.array([self.mean, self.deviation, self.typical, self.limit])

    def first(self, width: int) -> "Scale":
        return Scale(*self._figures[:, :width], self.steps)  # type: ignore[call-arg]

    def starting_with(self, other: "Scale") -> "Scale":
        """This scale, but `other` for as many leading columns as that has."""
        figures = np.hstack([other._figures, self._figures[:, len(other.mean) :]])
        return Scale(*figures, self.steps)  # type: ignore[call-arg]

    def then(self, *steps: str) -> Self:
        """This scale, followed by `l2` or `bias`. A config's steps replace those as well."""
        return replace(self, steps=(*self.steps, *steps)) if self.steps else self

    def __call__(self, X: Floats) -> Floats:
        X = X[:, : len(self.mean)]
        Z: Floats = (np.where(np.isnan(X), self.typical, X) - self.mean) / self.deviation
        np.clip(Z, -self.limit, self.limit, out=Z)
        Z = unit_rows(Z) if "l2" in self.steps else Z
        bias = Z.shape[1] ** -0.5 if "l2" in self.steps else 1  # the size of a usual entry
        return np.column_stack([Z, np.full(len(Z), bias)]) if "bias" in self.steps else Z


def wild_values(values: Floats) -> Floats:
    """Those few of a column's values that lie far beyond all others, as -999 or a slip does."""
    distances = np.abs(values - np.median(values)) if len(values) else values
    n_few = int(WILD_SHARE * len(values))
    farthest = np.sort(distances)[len(values) - n_few - 1 :]
    is_jump = (farthest[:-1] > 0) & (farthest[1:] > WILD_FACTOR * farthest[:-1])
    return values[distances > farthest[is_jump.argmax()]] if is_jump.any() else values[:0]


def _scale_of(values: Floats) -> tuple[float, float, float, float]:
    tame = values[~np.isin(values, wild_values(values))]
    if not len(tame):
        return 0, np.inf, 0, LARGEST_ZSCORE
    deviation = (tame.std(ddof=1) if np.ptp(tame) > 0 else 0) or np.inf
    reach = 1.5 * np.abs(tame - tame.mean()).max() / deviation
    limit = reach if len(tame) < len(values) else LARGEST_ZSCORE
    return float(tame.mean()), float(deviation), float(np.median(tame)), float(limit)


@dataclass(frozen=True)
class Preparation:
    """All that is done to a domain's rows before a method sees them."""

    cleanings: list[tuple[list[int], Preprocessing]]  # some columns, and how they are cleaned
    stated: Preprocessing | None = None  # a config's steps
    scale: Scale | None = None

    @property
    def steps(self) -> tuple[str, ...]:
        stated = self.stated.steps[1:] if self.stated else ()
        return *CLEANING_STEPS, *stated, *(self.scale.steps if self.scale else ())

    @property
    def columns(self) -> list[int]:
        """The domain's columns that are used."""
        return [at for columns, _ in self.cleanings for at in columns]

    def clean(self, X: Floats) -> Floats:
        """Give each category a column. Gaps in numbers stay, to be filled on a domain's scale."""
        parts = []
        for columns, cleaning in self.cleanings:
            numbers = np.delete(X[:, columns], list(cleaning.categories), axis=1)
            coded = cleaning.transform(X[:, columns]) if cleaning.categories else numbers
            parts += [numbers, coded[:, numbers.shape[1] :]]
        return np.hstack(parts)

    def transform(self, X: Floats) -> Floats:
        X = self.stated.transform(self.clean(X)) if self.stated else self.clean(X)
        return self.scale(X) if self.scale else X


@dataclass(frozen=True)
class Rows:
    """Both domains as numbers and gaps. Their first `n_shared` columns are the same features."""

    X_source: Floats
    X_target: Floats
    n_shared: int
    classes: Labels
    y_source: Ints  # positions in `classes`
    y_labeled: Ints
    labeled: Ints  # the positions of the target rows that have a label
    source_scale: Scale
    own_scale: Scale  # the target's, by its own mean and deviation
    preparation: Preparation  # of the target

    def target_scale(self, on_source: bool) -> Scale:
        """The target's own scale, or one whose shared columns are on the source's."""
        if on_source:
            return self.own_scale.starting_with(self.source_scale.first(self.n_shared))
        if self.own_scale.steps and len(self.X_target) == 1:
            raise InputError(
                "the target has one row, which its own mean would turn into zeros; give more "
                f"rows, or use {option('scale', 'source')} with columns that the source has too"
            )
        return self.own_scale


def prepare_rows(request: Request, *, shared_only: bool) -> Rows:
    """Clean both domains, and apply a config's steps."""
    data, columns = request.data, request.data.columns
    source, target = data.source, data.target
    for role, domain in (("source", source), ("target", target)):
        with located(role):
            width_after(domain, CLEANING_STEPS)  # refuses categories that would take gigabytes

    for_source, for_target, n_shared = [], [], 0
    if columns.in_source:
        shared = _cleaning(source, columns.in_source)
        for_source.append((columns.in_source, shared))
        for_target.append((columns.in_target, shared))
        n_shared = Preparation(for_source).clean(source.X[:1]).shape[1]
    if columns.unused and not shared_only:
        for_source.append((columns.unused, _cleaning(source, columns.unused)))
    if columns.own and not shared_only:
        for_target.append((columns.own, _cleaning(target, columns.own)))
    if has_pca(request.all_steps):  # each domain gets axes of its own
        n_shared = 0
    if request.scale == "source" and not n_shared:
        raise InputError(f"{option('scale', 'source')} needs columns that both domains have")

    X_source, source_scale, _ = _prepared(source, for_source, request.source_steps)
    if request.preprocess_each and request.source_steps:
        X_source = _each_source_alone(request, Preparation(for_source))
    X_target, own_scale, preparation = _prepared(target, for_target, request.target_steps)
    classes = np.union1d(source.y, target.y)
    return Rows(
        X_source,
        X_target,
        n_shared,
        classes,
        y_source=np.searchsorted(classes, source.y),
        y_labeled=np.searchsorted(classes, target.y),
        labeled=np.flatnonzero(data.labeled),
        source_scale=source_scale,
        own_scale=own_scale,
        preparation=preparation,
    )


def takes_source_scale(request: Request, rows: Rows) -> bool:
    """Whether the shared columns go on the source's scale: as asked, or in a small target."""
    if request.scale == "auto":
        return len(rows.X_target) < FEW_ROWS and rows.n_shared > 0 and not request.has_steps
    return request.scale == "source"


def _cleaning(domain: Domain, columns: list[int]) -> Preprocessing:
    """It can impute, since a new row may lack a category where no fitted one did."""
    categories = {
        place: domain.categories[at] for place, at in enumerate(columns) if at in domain.categories
    }
    cleaning = Preprocessing(CLEANING_STEPS, categories)
    return cleaning.fit(domain.X[:, columns]) if categories else cleaning


def _prepared(
    domain: Domain, cleanings: list[tuple[list[int], Preprocessing]], steps: Steps
) -> tuple[Floats, Scale, Preparation]:
    X = Preparation(cleanings).clean(domain.X)
    if steps is None:
        return X, Scale.of(X), Preparation(cleanings)
    stated = Preprocessing(("impute", *steps))
    X = stated.fit_transform(X)
    return X, Scale.unchanged(X.shape[1]), Preparation(cleanings, stated)


def _each_source_alone(request: Request, cleaning: Preparation) -> Floats:
    """The pooled source's rows, with the config's steps fitted on each of its parts."""
    source = request.data.source
    cleaned = replace(source, X=cleaning.clean(source.X), categories={})
    part_of_row = np.searchsorted(request.data.source_ends, source.rows)
    parts = {
        f"source {part + 1}": cleaned.take(np.flatnonzero(part_of_row == part))
        for part in np.unique(part_of_row)
    }
    return pooled(parts, ("impute", *(request.source_steps or ()))).X
