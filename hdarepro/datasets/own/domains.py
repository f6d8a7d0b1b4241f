"""A user's own data, from files or from memory, as domains that agree with each other."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hdarepro.datasets.domain import Domain
from hdarepro.datasets.files.entries import GAPS
from hdarepro.datasets.files.names import listing
from hdarepro.datasets.own.alignment import aligned
from hdarepro.datasets.own.coding import FeatureCoding
from hdarepro.datasets.own.samples import Given, Samples, read_samples
from hdarepro.errors import InputError

__all__ = ["Given", "SourceAndTarget", "own_domains", "source_and_target"]


@dataclass(frozen=True, eq=False)
class SourceAndTarget:
    """A labeled source, and a target with any number of labels."""

    source: Domain
    target: Domain  # X has every row, but y only the labels of X[labeled]
    labeled: NDArray[np.bool_]
    spellings: dict[Any, Any]  # for each label of either y, how the user wrote it
    ids: pd.DataFrame  # the target's skipped id columns, with a row for each of its rows
    coding: FeatureCoding  # turns new raw rows into rows like the target's X


def own_domains(given: Mapping[str, Given], folder: Path) -> dict[str, Domain]:
    """Each domain from its file, whose path is relative to `folder`, or from a pair (X, y)."""
    return {name: samples.domain() for name, samples in _read_together(given, folder).items()}


def source_and_target(source: Given, target: Given, folder: Path) -> SourceAndTarget:
    """As `own_domains`, but the target's labels may be empty, NA, None or NaN, or absent."""
    given = {"source": source, "target": target}
    first, second = _read_together(given, folder, is_target_predicted=True).values()

    for label in second.spellings:
        if label.lower() in GAPS and not second.spec.exact_labels:
            raise InputError(
                f"{first.origin} and {second.origin} both have the label {label!r}; if it marks "
                f"unlabeled samples, leave them out of the source (`relabel: {{{label!r}: null}}`);"
                " if it is a class, set `exact_labels: true` for both"
            )
    if unknown := [label for label in second.spellings if label not in first.spellings]:
        second = second.warned(
            f"{second.origin} has labels that the source lacks: {listing(unknown)}"
        )
    written = second.spellings | first.spellings
    spellings = {label: written[str(label)] for label in np.union1d(first.y, second.y).tolist()}
    labeled = np.isin(np.arange(len(second.rows)), second.labeled)
    features = second.features
    return SourceAndTarget(
        first.domain(), second.domain(), labeled, spellings, features.ids, features.coding
    )


def _read_together(
    given: Mapping[str, Given], folder: Path, is_target_predicted: bool = False
) -> dict[str, Samples]:
    domains: dict[str, Samples] = {}

    def read(name: str, data: Given) -> Samples:
        source = domains["source"] if is_target_predicted and name == "target" else None
        return read_samples(name, data, folder, source)

    for name, data in given.items():
        domains[name] = read(name, data)
    for name in _starting_at_zero_unseen(domains):
        domains[name] = read(name, domains[name].spec.model_copy(update={"first_index": 0}))
    return aligned(domains)


def _starting_at_zero_unseen(domains: dict[str, Samples]) -> list[str]:
    """The LIBSVM files without an index 0 that end at the same index as a file with one."""
    unstated = {name: samples for name, samples in domains.items() if samples.spec.width is None}
    ends = {one.features.coding.width - 1 for one in unstated.values() if one.first_index == 0}
    return [
        name
        for name, one in unstated.items()
        if one.first_index == 1
        and one.spec.first_index is None
        and one.features.coding.width in ends
    ]
