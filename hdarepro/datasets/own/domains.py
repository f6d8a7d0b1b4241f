"""A user's own data, from files or from memory, as domains that agree with each other."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hdarepro.datasets.domain import Domain
from hdarepro.datasets.files.formats import paths_of
from hdarepro.datasets.files.sheet import canonical
from hdarepro.datasets.files.spec import DataFile, Given, InMemory, PairBy
from hdarepro.datasets.own import alignment
from hdarepro.datasets.own.classes import typed_labels
from hdarepro.datasets.own.features import (
    FeatureCoding,
    Features,
    published_features,
    screened_features,
)
from hdarepro.datasets.own.reading import Flags, Reader, index_of
from hdarepro.datasets.own.samples import Samples
from hdarepro.datasets.pooling import pooled
from hdarepro.errors import InputError, option
from hdarepro.names import listing

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class SourceAndTarget:
    """A labeled source, and a target with any number of labels."""

    source: Domain
    target: Domain  # X has every row, but y only the labels of X[labeled]
    labeled: NDArray[np.bool_]
    columns: alignment.Columns  # which features the two share
    spellings: dict[Any, Any]  # for each label of either y, its value as pandas reads it
    written: dict[Any, str]  # and its text as the user wrote it, such as 01 or TRUE
    ids: pd.DataFrame  # the target's ids and dates, with a row for each of its rows
    index: pd.Index | None  # of a target that was a DataFrame
    coding: FeatureCoding  # turns new raw rows into rows like the target's X
    source_ends: tuple[int, ...]  # the last row of each source that was pooled
    files: tuple[Path, ...]  # all that were read


def own_domains(
    given: Mapping[str, Given], folder: Path, pair_by: PairBy = "auto"
) -> dict[str, Domain]:
    """Read labeled domains, so that a label, a feature and a category mean the same in each.

    Parameters
    ----------
    given : mapping of str to DataFile or InMemory
        Each domain's name, and its file or its data.
    folder : Path
        The folder that the files' paths are relative to.
    pair_by : {"auto", "name", "position", "none"}, default="auto"
        How to tell that two columns are the same; see `names.column_keys`.

    Examples
    --------
    >>> lab = pd.DataFrame({"mass": [3.1, 9.4], "legs": [2, 4]}), ["emu", "ox"]
    >>> field = pd.DataFrame({"Legs": [4], "Mass": [8.8]}), ["ox"]
    >>> own_domains({"lab": InMemory(lab), "field": InMemory(field)}, Path())["field"].X.tolist()
    [[8.8, 4.0]]
    """
    reader = Reader(folder)
    features = _agreeing([reader.samples(name, data) for name, data in given.items()], pair_by)
    return {name: each.domain() for name, each in zip(given, features, strict=True)}


def file_domain(file: DataFile, folder: Path, is_screened: bool) -> Domain:
    """Read one file of a named data set. A shipped one is not screened."""
    if is_screened:
        return own_domains({file.path: file}, folder)[file.path]
    return published_features(Reader(folder).samples(file.path, file)).domain()


def source_and_target(
    sources: Mapping[str, Given],
    target: Given,
    folder: Path = Path(),
    flags: Flags | None = None,
    pair_by: PairBy = "auto",
) -> SourceAndTarget:
    """Read labeled sources and a target whose labels may be missing, and pair their columns.

    Parameters
    ----------
    sources : mapping of str to DataFile or InMemory
        One source or several, by name. They are pooled.
    target : DataFile or InMemory
        A row's label may be empty, NA, None or NaN.
    folder : Path, default=Path()
        The folder that paths are relative to.
    flags : mapping of str to list, optional
        For `ignore`, `keep`, `categorical` and `group`, columns of whichever domain has them. A
        number counts the source's columns.
    pair_by : {"auto", "name", "position", "none"}, default="auto"
        How to tell that two columns are the same.

    Examples
    --------
    >>> source = pd.DataFrame({"mass": [3.1, 9.4], "legs": [2, 4], "label": ["emu", "ox"]})
    >>> target = pd.DataFrame({"age": [7, 2], "mass": [8.8, 2.9], "label": ["ox", None]})
    >>> data = source_and_target({"source": InMemory(source)}, InMemory(target))
    >>> data.columns.in_target, data.labeled.tolist()
    ([1], [True, False])
    """
    reader = Reader(folder, flags)
    read = [reader.samples(name, data) for name, data in sources.items()]
    known = replace(read[0].classes, spellings=_spellings(read))
    read.append(reader.samples("target", target, replace(read[0], classes=known)))
    _check_flags_are_found(flags or {}, read)

    *parts, second = _agreeing(read, pair_by)
    source, first = parts[0].domain(), parts[0]
    if len(parts) > 1:
        source = pooled({name: each.domain() for name, each in zip(sources, parts, strict=True)})
    classes = second.samples.classes
    _check_classes(first.samples.origin, source, second.samples)

    as_given = _spellings([each.samples for each in (*parts, second)])
    spellings = {label: as_given[str(label)] for label in np.union1d(source.y, classes.y).tolist()}
    files = [data for data in (*sources.values(), target) if isinstance(data, DataFile)]
    return SourceAndTarget(
        source=source,
        target=second.domain(),
        labeled=np.isin(np.arange(len(second.X)), classes.labeled),
        columns=alignment.columns_of(replace(first, X=source.X), second, pair_by),
        spellings=typed_labels(spellings, _is_text(first.samples)),
        written={label: str(spelling) for label, spelling in spellings.items()},
        ids=_id_table(second),
        index=index_of(target.data) if isinstance(target, InMemory) else None,
        coding=second.coding(),
        source_ends=tuple(accumulate(len(each.X) for each in parts)),
        files=tuple(path for file in files for path in paths_of(file, folder).values()),
    )


def _agreeing(domains: Sequence[Samples], pair_by: PairBy) -> list[Features]:
    """The one screening of a user's data."""
    domains = alignment.with_common_labels(domains)
    if pair_by != "none":
        domains = alignment.with_common_indices(domains)
    return _with_objects(alignment.aligned(screened_features(domains, pair_by), pair_by))


def _with_objects(domains: list[Features]) -> list[Features]:
    """Give the rows' numbers as ids to views: domains that describe one file's objects in turn.

    They have one column or variable of labels, or else equal labels and different widths.
    """
    views = defaultdict(list)
    for at, each in enumerate(domains):
        one = each.samples
        if one.files and not (one.is_target and one.sheet.labels is None and not one.label_name):
            labels = one.sheet.labels.words() if one.sheet.vectors and one.sheet.labels else ()
            views[one.files[one.spec.path], one.spec.sheet, tuple(labels)].append(at)
    for number, members in enumerate(views.values()):
        alike = [domains[at] for at in members]
        has_one_label = len({each.samples.label_name for each in alike}) == 1
        if len(alike) > 1 and (has_one_label or len({len(each.columns) for each in alike}) > 1):
            for at, each in zip(members, alike, strict=True):
                rows = np.char.add(f"{number}:", each.samples.rows.astype(str))
                domains[at] = replace(each, ids={**(each.ids or {}), "place in one file": rows})
    return domains


def _spellings(domains: Sequence[Samples]) -> dict[str, Any]:
    """Each class as it is written in the first domain that has it."""
    return {label: text for one in reversed(domains) for label, text in one.spellings.items()}


def _is_text(samples: Samples) -> bool:
    """Whether the labels come from a format that stores numbers as text too."""
    sheet = samples.sheet
    return sheet.is_text or (sheet.labels is not None and sheet.labels.values.dtype.kind == "T")


def _check_flags_are_found(flags: Flags, domains: Sequence[Samples]) -> None:
    for key, columns in flags.items():
        for column in columns:
            if not any(column in one.flagged or column == one.group_vector for one in domains):
                names = list(dict.fromkeys(name for one in domains for name in one.header))
                known = f"; their columns are {listing(names)}" if names else ""
                raise InputError(
                    f"neither {domains[0].origin} nor {domains[-1].origin} has a column "
                    f"{column!r} for {option(key)}{known}"
                )


def _check_classes(origin: str, source: Domain, target: Samples) -> None:
    unknown = np.setdiff1d(target.classes.y, source.y).tolist()
    if len(unknown) > 1 and len(unknown) == len(target.spellings) and not target.spec.exact_labels:
        raise InputError(
            f"{origin} has the labels {listing(np.unique(source.y).tolist(), 4)}, and "
            f"{target.origin} only others: {listing(unknown, 4)}; give the classes the same names "
            "with `relabel`, or set `exact_labels: true` if they do differ"
        )
    if "-1" in map(str, unknown) and not target.spec.exact_labels:
        raise InputError(
            f"{target.origin} has the label -1, which the source lacks; leave it empty where it "
            "means no label, or else use `relabel` or `exact_labels: true`"
        )
    if unknown:
        log.warning("%s has classes that the source lacks: %s", target.origin, listing(unknown))


def _id_table(features: Features) -> pd.DataFrame:
    """The ids and dates as they were stored, so that the predictions join back to their file."""
    one, table = features.samples, {}
    for at in features.id_columns:
        name = one.sheet.title(at) if one.name(at) in table else one.name(at)
        table[name] = _as_stored(one.entries(at).values, one.sheet.is_text)
    if one.group_vector:
        table[one.group_vector] = _as_stored(
            one.sheet.vectors[one.group_vector].values[one.rows], False
        )
    return pd.DataFrame(table, index=range(len(one.rows)))


def _as_stored(values: NDArray[Any], is_text: bool) -> pd.Series:
    """Whole numbers stay whole beside a gap. Text is a number only if it is spelled as one."""
    items = [None if pd.isna(item) is True or item == "" else item for item in values.tolist()]
    filled = [item for item in items if item is not None]
    if is_text or values.dtype.kind == "f":
        wholes = [canonical(str(item)) for item in filled]
        spelled_alike = not is_text or list(map(str, wholes)) == filled
        if spelled_alike and all(isinstance(number, int) for number in wholes):
            items = [None if item is None else canonical(str(item)) for item in items]
    if filled and all(
        type(item) is int and abs(item) < 2**63 for item in items if item is not None
    ):
        return pd.Series(items, dtype="Int64" if len(filled) < len(items) else "int64")
    return pd.Series(items, dtype=object).infer_objects()
