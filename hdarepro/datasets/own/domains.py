"""A user's own data, from files or from memory, as domains that agree with each other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hdarepro.arrays import Ints
from hdarepro.datasets.domain import Domain
from hdarepro.datasets.files.entries import Entries
from hdarepro.datasets.files.formats import paths_of, takes_key
from hdarepro.datasets.files.names import FEW_COLUMNS
from hdarepro.datasets.files.spec import ColumnKey, DataFile
from hdarepro.datasets.own.alignment import aligned, aligned_pair, with_common_labels
from hdarepro.datasets.own.classes import typed_labels
from hdarepro.datasets.own.coding import FeatureCoding
from hdarepro.datasets.own.memory import LabeledTable, index_of
from hdarepro.datasets.own.pairing import Columns, PairBy
from hdarepro.datasets.own.samples import Given, Samples, read_samples
from hdarepro.errors import InputError, check_known
from hdarepro.labels import looks_missing
from hdarepro.names import listing, match_names

__all__ = ["Given", "SourceAndTarget", "own_domains", "source_and_target"]

Pool = Callable[[Mapping[str, Domain]], Domain]


@dataclass(frozen=True, eq=False)
class SourceAndTarget:
    """A labeled source, and a target with any number of labels."""

    source: Domain
    target: Domain  # X has every row, but y only the labels of X[labeled]
    labeled: NDArray[np.bool_]
    columns: Columns  # which features the two share
    spellings: dict[Any, Any]  # for each label of either y, its value as pandas reads it
    written: dict[Any, str]  # and its text as the user wrote it, such as 01 or TRUE
    ids: pd.DataFrame  # the target's id and group columns, with a row for each of its rows
    groups: Ints | None  # a code for each target row's group
    index: pd.Index | None  # of a target that was a DataFrame
    coding: FeatureCoding  # turns new raw rows into rows like the target's X
    files: tuple[Path, ...]  # all that were read


def own_domains(given: Mapping[str, Given], folder: Path) -> dict[str, Domain]:
    """Read labeled domains, so that a label, a feature and a category mean the same in each.

    Parameters
    ----------
    given : mapping of str to DataFile or (X, y)
        Each domain's name, and its file or its data.
    folder : Path
        The folder that the files' paths are relative to.

    Examples
    --------
    >>> lab = pd.DataFrame({"mass": [3.1, 9.4], "legs": [2, 4]}), ["emu", "ox"]
    >>> field = pd.DataFrame({"Legs": [4], "Mass": [8.8]}), ["ox"]
    >>> own_domains({"lab": lab, "field": field}, Path())["field"].X.tolist()
    [[8.8, 4.0]]
    """
    domains = {name: read_samples(name, data, folder) for name, data in given.items()}
    for name, from_zero in _libsvm_from_zero(domains).items():
        domains[name] = read_samples(name, from_zero, folder)
    return {name: samples.domain() for name, samples in aligned(domains).items()}


def source_and_target(
    source: Any,
    target: Any,
    folder: Path = Path(),
    *,
    label: ColumnKey | None = None,
    header: bool | None = None,
    ignore: Sequence[ColumnKey] = (),
    group: ColumnKey | None = None,
    pair_by: PairBy = "auto",
    pool: Pool | None = None,
) -> SourceAndTarget:
    """Read a labeled source and a target whose labels may be missing, and pair their columns.

    Parameters
    ----------
    source : path, DataFile, DataFrame or (X, y)
        With `pool`, it may be a mapping from names to several of these.
    target : path, DataFile, DataFrame, (X, y) or X
        A row's label may be empty, NA, None or NaN.
    folder : Path, default=Path()
        The folder that paths are relative to.
    label : str or int, optional
        The column of labels in paths and DataFrames, by name or by number from 1.
    header : bool, optional
        Whether the paths' tables start with a line of names.
    ignore : sequence of str or int, default=()
        Columns to leave out of whichever domain has them. A number counts the source's columns.
    group : str or int, optional
        The target's column of subjects, sites or other groups. It is no feature in either domain.
    pair_by : {"auto", "name", "position", "none"}, default="auto"
        How to tell that two columns are the same. "auto" goes by name, unless the names only
        count (x1, x2, ...) to different ends; without names, by position in equally wide tables.
    pool : callable, optional
        Makes one domain of several sources.

    Examples
    --------
    >>> source = pd.DataFrame({"mass": [3.1, 9.4], "legs": [2, 4], "label": ["emu", "ox"]})
    >>> target = pd.DataFrame({"age": [7, 2], "mass": [8.8, 2.9], "label": ["ox", None]})
    >>> data = source_and_target(source, target)
    >>> data.columns.shared, data.labeled.tolist()
    (((0, 1),), [True, False])
    """
    check_known("pairing", pair_by, get_args(PairBy))
    named = source if pool and isinstance(source, Mapping) else {"source": source}
    sources = {name: _given(name, data, folder, label, header) for name, data in named.items()}
    target = _given("target", target, folder, label, header, is_target=True)
    ignore = [ignore] if isinstance(ignore, str | int) else ignore
    if any(index_of(data) is not None for data in sources.values()):
        # As for `label`, a number is a DataFrame's name for a column before it is a position.
        ignore, group = [str(key) for key in ignore], None if group is None else str(group)
    parts, second = _read_with_target(sources, target, folder, ignore, group)

    *common, second = with_common_labels([*parts.values(), second])
    parts = aligned(dict(zip(parts, common, strict=True)))
    first = _pooled(parts, pool) if pool and len(parts) > 1 else next(iter(parts.values()))
    second = _with_checked_classes(first, second)
    if pair_by == "auto" and _only_adds_a_few_columns(first, second):
        pair_by = "name"
    first, second, columns = aligned_pair(first, second, pair_by)

    as_given = second.spellings | first.spellings
    labels = np.union1d(first.y, second.y).tolist()
    spellings = {label: as_given[str(label)] for label in labels}
    files = [data for data in (*sources.values(), target) if isinstance(data, DataFile)]
    return SourceAndTarget(
        source=first.domain(),
        target=second.domain(),
        labeled=np.isin(np.arange(len(second.rows)), second.labeled),
        columns=columns,
        spellings=typed_labels(spellings, first.are_labels_text),
        written={label: str(spelling) for label, spelling in spellings.items()},
        ids=second.features.ids,
        groups=None if second.group is None else _group_codes(second.group),
        index=index_of(target),
        coding=second.features.coding,
        files=tuple(path for file in files for path in paths_of(file, folder).values()),
    )


def _given(
    name: str,
    data: Any,
    folder: Path,
    label: ColumnKey | None,
    header: bool | None,
    is_target: bool = False,
) -> Given:
    """What the user passed for a domain, with the keys that apply to it."""
    if isinstance(data, DataFile | tuple):
        return data
    if isinstance(data, pd.DataFrame):  # whose columns may have numbers for names
        return LabeledTable(data, None if label is None else str(label))
    if not isinstance(data, str | PathLike):
        if is_target:
            return data, None
        raise InputError(f"give the {name} as a file, as (X, y), or as a DataFrame with its labels")
    if not str(data):
        raise InputError(f"the path of the {name} is empty")
    is_number = type(label) is int and label >= 1
    if not (label is None or is_number or isinstance(label, str)):
        raise InputError(f"`label` is a column's name or its number from 1, not {label!r}")
    file = DataFile(path=str(data))
    keys = {"label": label, "header": header}
    return file.model_copy(update={key: keys[key] for key in keys if takes_key(key, file, folder)})


def _read_with_target(
    sources: Mapping[str, Given],
    target: Given,
    folder: Path,
    ignore: Sequence[ColumnKey],
    group: ColumnKey | None,
) -> tuple[dict[str, Samples], Samples]:
    def read(name: str, data: Given, source: Samples | None = None) -> Samples:
        return read_samples(name, data, folder, source, ignore, group)

    parts = {name: read(name, data) for name, data in sources.items()}
    model = replace(next(iter(parts.values())), spellings=_all_spellings(parts))
    second = read("target", target, model)
    # No source has an empty name, so that stands for the target.
    for name, from_zero in _libsvm_from_zero({**parts, "": second}).items():
        if name:
            parts[name] = read(name, from_zero)
        else:
            second = read("target", from_zero, model)

    for key in ignore:
        if not any(key in samples.aside for samples in (*parts.values(), second)):
            names = list(dict.fromkeys([*model.header, *second.header]))
            known = f"; their columns are {listing(names)}" if names else ""
            raise InputError(
                f"neither {model.origin} nor {second.origin} has a column {key!r} to ignore{known}"
            )
    return parts, second


def _libsvm_from_zero(domains: Mapping[str, Samples]) -> dict[str, DataFile]:
    """New keys for the LIBSVM files without an index 0 that end where a file with one ends."""
    unstated = {name: samples for name, samples in domains.items() if samples.spec.width is None}
    ends = {one.features.coding.width - 1 for one in unstated.values() if one.first_index == 0}
    return {
        name: one.spec.model_copy(update={"first_index": 0})
        for name, one in unstated.items()
        if one.first_index == 1
        and one.spec.first_index is None
        and one.features.coding.width in ends
    }


def _all_spellings(parts: Mapping[str, Samples]) -> dict[str, Any]:
    """Each class as it is written in the first domain that has it."""
    spellings: dict[str, Any] = {}
    for part in parts.values():
        spellings = part.spellings | spellings
    return spellings


def _pooled(parts: Mapping[str, Samples], pool: Pool) -> Samples:
    domain = pool({name: part.domain() for name, part in parts.items()})
    first = next(iter(parts.values()))
    return replace(
        first,
        origin=" + ".join(part.origin for part in parts.values()),
        features=replace(first.features, X=domain.X),
        labeled=np.arange(len(domain.y)),
        y=domain.y,
        spellings=_all_spellings(parts),
        rows=domain.rows,
        files=domain.files,
        notes=tuple(note for part in parts.values() for note in part.notes),
        warnings=domain.warnings,
    )


def _with_checked_classes(source: Samples, target: Samples) -> Samples:
    for label in target.spellings:
        if looks_missing(label) and not target.spec.exact_labels:
            raise InputError(
                f"{source.origin} and {target.origin} both have the label {label!r}; if it marks "
                f"unlabeled samples, leave them out of the source (`relabel: {{{label!r}: null}}`);"
                " if it is a class, set `exact_labels: true` for both"
            )
    if unknown := [label for label in target.spellings if label not in source.spellings]:
        return target.warned(
            f"{target.origin} has labels that the source lacks: {listing(unknown)}"
        )
    return target


def _only_adds_a_few_columns(source: Samples, target: Samples) -> bool:
    """Whether a target without labels has every name of the source's, and a few more."""
    n_extra = target.width - source.width
    has_all = len(match_names(source.names, target.names)) == source.width
    return not len(target.labeled) and has_all and 0 < n_extra <= min(FEW_COLUMNS, source.width)


def _group_codes(groups: Entries) -> Ints:
    """Equal entries get one code, and each empty entry a code of its own."""
    words = np.array(groups.words())
    codes = np.unique(words, return_inverse=True)[1]
    is_empty = words == ""
    codes[is_empty] = codes.max() + 1 + np.arange(is_empty.sum())
    return codes
