"""From each domain's columns to plain numbers, the shared columns first; and their scale."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.datasets.domain import Domain
from hdarepro.datasets.preprocess import CLEANING_STEPS, Preprocessing, pca_width, width_after
from hdarepro.errors import InputError, located
from hdarepro.numerics.rows import unit_rows
from hdarepro.planning.pooling import pooled
from hdarepro.prediction.request import Request, Steps

FEW_ROWS = 30  # A smaller target has no mean and deviation of its own that could be trusted.
LARGEST_ZSCORE = 1e30  # A forest computes in single precision.


@dataclass(frozen=True)
class Scale:
    """Z-scores the leading columns of some rows, and leaves the other columns out."""

    mean: Floats
    deviation: Floats
    steps: tuple[str, ...] = ("zscore",)  # what it does, in a config's words

    @classmethod
    def of(cls, X: Floats) -> Self:
        """The scale of these rows. A column that is constant in them becomes 0."""
        deviation = X.std(axis=0, ddof=1 if len(X) > 1 else 0)
        varies = (np.ptp(X, axis=0) > 0) & (deviation > 0)
        return cls(X.mean(axis=0), np.where(varies, deviation, np.inf))

    @classmethod
    def unchanged(cls, width: int) -> Self:
        """The scale of rows that a config's steps have standardised already."""
        return cls(np.zeros(width), np.ones(width), ())

    def first(self, width: int) -> Self:
        return replace(self, mean=self.mean[:width], deviation=self.deviation[:width])

    def starting_with(self, other: "Scale") -> Self:
        """This scale, but `other` for as many leading columns as that has."""
        width = len(other.mean)
        mean = np.concatenate([other.mean, self.mean[width:]])
        deviation = np.concatenate([other.deviation, self.deviation[width:]])
        return replace(self, mean=mean, deviation=deviation)

    def with_unit_rows(self) -> Self:
        """This scale, followed by rows of length 1. A config's steps replace that as well."""
        return replace(self, steps=(*self.steps, "l2")) if self.steps else self

    def __call__(self, X: Floats) -> Floats:
        Z = (X[:, : len(self.mean)] - self.mean) / self.deviation
        np.clip(Z, -LARGEST_ZSCORE, LARGEST_ZSCORE, out=Z)
        return unit_rows(Z) if "l2" in self.steps else Z


@dataclass(frozen=True)
class Preparation:
    """All that is done to a domain's rows before a method sees them."""

    cleanings: list[tuple[list[int], Preprocessing]]  # some columns, and how they are cleaned
    stated: Preprocessing  # a config's steps
    scale: Scale | None = None

    @property
    def steps(self) -> tuple[str, ...]:
        return *CLEANING_STEPS, *self.stated.steps, *(self.scale.steps if self.scale else ())

    @property
    def columns(self) -> list[int]:
        """The domain's columns that are used."""
        return [at for columns, _ in self.cleanings for at in columns]

    def clean(self, X: Floats) -> Floats:
        """Fill the gaps, and give each category a column."""
        parts = [cleaning.transform(X[:, columns]) for columns, cleaning in self.cleanings]
        return np.hstack(parts)

    def transform(self, X: Floats) -> Floats:
        X = self.stated.transform(self.clean(X))
        return self.scale(X) if self.scale else X


@dataclass(frozen=True)
class Rows:
    """Both domains as plain numbers. Their first `n_shared` columns are the same features."""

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
                "rows, or use --scale source with columns that the source has too"
            )
        return self.own_scale


def prepare_rows(request: Request, *, shared_only: bool) -> Rows:
    """Clean both domains, and apply a config's steps. Gaps in shared columns follow the source."""
    data, columns = request.data, request.data.columns
    source, target = data.source, data.target
    for role, domain in (("source", source), ("target", target)):
        with located(role):
            width_after(domain, CLEANING_STEPS)  # refuses categories that would take gigabytes

    for_source, for_target, n_shared = [], [], 0
    if columns.shared:
        shared = _cleaning(source, columns.in_source)
        for_source.append((columns.in_source, shared))
        for_target.append((columns.in_target, shared))
        n_shared = shared.transform(source.X[:1, columns.in_source]).shape[1]
    if columns.unused and not shared_only:
        for_source.append((columns.unused, _cleaning(source, columns.unused)))
    if columns.own and not shared_only:
        for_target.append((columns.own, _cleaning(target, columns.own)))
    if not for_target:
        raise InputError("every column of the target is empty")
    if pca_width(request.all_steps):  # each domain gets axes of its own
        n_shared = 0
    if request.scale == "source" and not n_shared:
        raise InputError("--scale source needs columns that both domains have; leave it out")

    X_source, source_scale, _ = _prepared(source, for_source, request.source_steps)
    if request.source_ends and request.source_steps:
        X_source = _each_source_alone(request, Preparation(for_source, Preprocessing(())))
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
    """Every model can impute, since a new row may have a gap where the fitted ones had none."""
    categories = {
        place: domain.categories[at] for place, at in enumerate(columns) if at in domain.categories
    }
    return Preprocessing(CLEANING_STEPS, categories).fit(domain.X[:, columns])


def _prepared(
    domain: Domain, cleanings: list[tuple[list[int], Preprocessing]], steps: Steps
) -> tuple[Floats, Scale, Preparation]:
    preparation = Preparation(cleanings, Preprocessing(steps or ()))
    X = preparation.stated.fit_transform(preparation.clean(domain.X))
    return X, Scale.of(X) if steps is None else Scale.unchanged(X.shape[1]), preparation


def _each_source_alone(request: Request, cleaning: Preparation) -> Floats:
    """The pooled source's rows, with the config's steps fitted on each of its parts."""
    source = request.data.source
    cleaned = replace(source, X=cleaning.clean(source.X), categories={})
    part_of_row = np.searchsorted(request.source_ends, source.rows)
    parts = {
        f"source {part + 1}": cleaned.take(np.flatnonzero(part_of_row == part))
        for part in np.unique(part_of_row)
    }
    return pooled(parts, request.source_steps or ()).X
