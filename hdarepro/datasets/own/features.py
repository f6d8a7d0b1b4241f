"""Turn the columns of a user's domains into features: numbers or categories.

A column has one role in all the domains. If it cannot be a feature in one, it is left out of each.
The coding is kept, so that new rows can follow.
"""

import logging
import warnings
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from hdarepro.arrays import Floats, Labels
from hdarepro.datasets.domain import Categories, Domain
from hdarepro.datasets.files.sheet import (
    GAPS,
    ID_ENDING,
    ID_NAME,
    LARGEST,
    ROW_NAME,
    Entries,
    Sheet,
)
from hdarepro.datasets.files.spec import PairBy
from hdarepro.datasets.own import screening
from hdarepro.datasets.own.classes import plain
from hdarepro.datasets.own.reading import sheet_of_rows
from hdarepro.datasets.own.samples import Samples
from hdarepro.errors import InputError
from hdarepro.labels import looks_missing
from hdarepro.names import column_keys, fold, listing, match_names

log = logging.getLogger(__name__)

UNKNOWN_CATEGORY = -1

T = TypeVar("T")

MAX_CATEGORIES = 1000


@dataclass(frozen=True)
class FeatureCoding:
    """Which of a user's columns are features, in which order, and with which categories."""

    names: tuple[str, ...] | None  # of the features, in X's order
    categories: Categories
    positions: tuple[int, ...]  # each feature's place among the user's columns, less the label's
    width: int  # the number of those columns
    unread: frozenset[int] = frozenset()  # the features that new rows need not have
    fills: Mapping[int, Floats] = field(default_factory=dict)  # a feature's marks for a gap

    def needing_only(self, features: Collection[int]) -> "FeatureCoding":
        """A coding that reads only these features of new rows, and leaves the others missing."""
        return replace(self, unread=frozenset(range(len(self.positions))) - set(features))

    def code(self, rows: Any) -> Floats:
        """Turn raw rows into features: a DataFrame's columns by name, an array's by position.

        A category that the fitted rows lacked gives a warning.
        """
        sheet = sheet_of_rows("the new rows", rows)
        X = np.full((len(sheet), len(self.positions)), np.nan)
        for feature, column in self._columns_in(sheet).items():
            entries = sheet.entries(column)
            if feature in self.categories:
                X[:, feature] = category_codes(entries, self.categories[feature])
                _warn_of_unseen(sheet, column, X[:, feature], self.categories[feature])
            else:
                numbers = entries.numbers()
                is_gap = np.isin(numbers, self.fills.get(feature, ()))
                X[:, feature] = np.where(is_gap, np.nan, numbers)
        return X

    def _columns_in(self, sheet: Sheet) -> dict[int, int]:
        """The sheet's column of each feature that is read."""
        needed = [at for at in range(len(self.positions)) if at not in self.unread]
        if self.names and sheet.names:
            matches = match_names(self.names, sheet.names)
            lacking = [self.names[at] for at in needed if at not in matches]
            if not lacking:
                return {at: matches[at] for at in needed}
            has_own_names = list(sheet.names) != [str(at) for at in range(sheet.width)]
            if has_own_names:
                raise InputError(
                    f"the new rows lack the columns {listing(lacking)}; {sheet.describe()}"
                )
        if sheet.width == self.width:
            return {at: self.positions[at] for at in needed}
        # Rows without the skipped columns have the others in the user's order.
        for present in (range(len(self.positions)), needed):
            if sheet.width == len(present):
                in_order = sorted(present, key=lambda at: self.positions[at])
                return {at: column for column, at in enumerate(in_order) if at not in self.unread}
        raise InputError(
            f"the new rows have {sheet.width} columns, but the model takes {len(needed)}"
        )


def _warn_of_unseen(sheet: Sheet, column: int, codes: Floats, known: tuple[str, ...]) -> None:
    rows = np.flatnonzero(codes == UNKNOWN_CATEGORY)
    if len(rows):
        unseen = sorted(set(sheet.entries(column).take(rows).words()))
        warnings.warn(
            f"{len(rows):,} of the new rows have a category in {sheet.title(column)} that the "
            f"model has not seen ({listing(unseen, 4)}), and count as having none; it knows "
            f"{listing(known)}",
            stacklevel=4,
        )


def categories_of(entries: Entries) -> tuple[str, ...]:
    """A column's categories. Unless the format declares them, NA is a gap, and Yes is yes."""
    words = sorted(set(entries.words()) - {""})
    if entries.is_declared:
        return tuple(words)
    return merged_categories([[word] for word in words if not looks_missing(word)])


def merged_categories(lists: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """The categories of all the lists, each in one spelling, unless a list itself has two."""
    words = sorted({word for each in lists for word in each})
    if any(len(set(map(plain, each))) < len(each) for each in lists):
        return tuple(words)
    return tuple(sorted({plain(word): word for word in reversed(words)}.values()))


def places_among(words: Iterable[str], categories: tuple[str, ...]) -> list[float]:
    """Each word's position among the categories, or NaN where it is a gap."""
    exact = {category: code for code, category in enumerate(categories)}
    loose = {plain(category): code for category, code in exact.items()}
    return [
        exact.get(word, np.nan if looks_missing(word) else loose.get(plain(word), UNKNOWN_CATEGORY))
        for word in words
    ]


def category_codes(entries: Entries, categories: tuple[str, ...]) -> Floats:
    distinct, codes = np.unique(np.array(entries.words(), dtype=object), return_inverse=True)
    return np.array(places_among(distinct, categories), dtype=float)[codes]


@dataclass(frozen=True, eq=False)
class Features:
    """A domain's matrix, the columns that it comes from, and those that were set aside."""

    samples: Samples
    X: Floats
    columns: list[int]  # the sheet's column of each feature
    categories: Categories
    id_columns: Sequence[int] = ()  # ids and dates, which go with the predictions
    ids: Mapping[str, Labels] | None = None  # those that tie rows together
    fills: Mapping[int, Floats] = field(default_factory=dict)  # by the sheet's column

    @property
    def names(self) -> tuple[str, ...]:
        """The features' names, which are empty where the columns have none."""
        header = self.samples.header
        return tuple(header[at] if header else "" for at in self.columns)

    def take(self, features: Sequence[int]) -> "Features":
        """Only the features at these positions, in this order."""
        X = self.X if list(features) == list(range(len(self.columns))) else self.X[:, features]
        old = self.categories
        categories = {new: old[at] for new, at in enumerate(features) if at in old}
        columns = [self.columns[at] for at in features]
        return replace(self, X=np.ascontiguousarray(X), columns=columns, categories=categories)

    def coding(self) -> FeatureCoding:
        places = {at: place for place, at in enumerate(self.samples.columns)}
        positions = tuple(places[at] for at in self.columns)
        fills = {
            feature: self.fills.get(at, np.empty(0)) for feature, at in enumerate(self.columns)
        }
        names = self.domain().columns
        return FeatureCoding(names, self.categories, positions, len(places), fills=fills)

    def domain(self) -> Domain:
        """The part that methods and results need."""
        samples, names = self.samples, self.names if self.samples.header else None
        parts = self.X, samples.classes.y, samples.rows + 1, samples.files
        ids, trials = self.ids or {}, samples.sheet.trials
        return Domain(*parts, columns=names, categories=self.categories, ids=ids, trials=trials)


class _Twins:
    """Finds the columns that some domains have, in each of the domains."""

    def __init__(self, domains: Sequence[Samples], pair_by: PairBy) -> None:
        names = [[one.header[at] if one.header else "" for at in one.columns] for one in domains]
        self.keys = [
            dict(zip(one.columns, keys, strict=True))
            for one, keys in zip(domains, column_keys(names, pair_by), strict=True)
        ]

    def spread(self, chosen: Iterable[Mapping[int, T]]) -> list[dict[int, T]]:
        """Each domain's columns that any domain has chosen, with what the first said of them."""
        found: dict[Hashable, T] = {}
        for keys, own in zip(self.keys, chosen, strict=True):
            found = {keys[at]: value for at, value in own.items() if at in keys} | found
        return [{at: found[key] for at, key in keys.items() if key in found} for keys in self.keys]

    def spread_set(self, chosen: Iterable[Iterable[int]]) -> list[set[int]]:
        return list(map(set, self.spread(map(dict.fromkeys, chosen))))

    def unshared(self, domain: int, reasons: screening.Reasons) -> screening.Reasons:
        """Those of a domain's columns that the first domain lacks."""
        known = set(self.keys[0].values())
        return {at: why for at, why in reasons.items() if self.keys[domain][at] not in known}


def published_features(samples: Samples) -> Features:
    """Every column that no key sets aside, as a benchmark's makers gave them."""
    [features] = _read([samples], [_candidates(samples)], _Twins([samples], "auto"))
    return features


def screened_features(domains: Sequence[Samples], pair_by: PairBy) -> list[Features]:
    """Each domain's features, without the columns that cannot be any. One line names those."""
    twins = _Twins(domains, pair_by)
    kept = twins.spread_set(one.listed["keep"] | one.listed["categorical"] for one in domains)
    grouped = twins.spread_set(one.listed["group"] for one in domains)
    columns = [
        [at for at in _candidates(one) if at in keep or at not in group]
        for one, keep, group in zip(domains, kept, grouped, strict=True)
    ]

    def judged(found: Iterable[screening.Reasons]) -> list[screening.Reasons]:
        """The few rows of a target to be predicted do not overrule its source."""
        heard = [
            twins.unshared(at, own) if domains[at].is_target else own
            for at, own in enumerate(found)
        ]
        sure = twins.spread(
            {at: why for at, why in own.items() if why not in screening.DOUBTS} for own in heard
        )
        return [
            _less(own | others, keep) for own, others, keep in zip(heard, sure, kept, strict=True)
        ]

    named = judged(map(screening.by_name, domains, columns))
    for one, reasons in zip(domains, named, strict=True):
        _refuse_doubts(one, reasons)
    read = _read(domains, list(map(_without, columns, named)), twins)
    valued = judged(_in_sheet(f, screening.by_values(f.samples, f.X, f.categories)) for f in read)
    empty = list(map(_less, _empty_columns(read, twins), kept))

    screened, left_out = [], dict[str, None]()
    for at, features in enumerate(read):
        one, reasons = features.samples, empty[at] | valued[at] | named[at]
        reasons = {each: reasons[each] for each in columns[at] if each in reasons}
        _refuse_doubts(one, reasons)
        left_out |= {f"{one.name(each)!r} ({why})": None for each, why in reasons.items()}
        features = features.take(
            [i for i, each in enumerate(features.columns) if each not in reasons]
        )
        _check_usable(features, reasons)
        aside = {each for each, why in reasons.items() if why in screening.NAMING} | grouped[at]
        aside |= {
            each
            for each in one.listed["ignore"] | one.listed["where"]
            if _has_an_ids_name(one, each)
        }
        screened.append(_without_fills(replace(features, id_columns=sorted(aside)), kept[at]))
    if left_out:
        log.warning("left out %s; `keep` makes a column a feature", ", ".join(left_out))
    return _with_ids(screened, grouped)


def _without_fills(features: Features, kept: set[int]) -> Features:
    """Make gaps of the values that stand for one, such as -999."""
    X, one, fills = features.X, features.samples, {}
    largest = np.fmax(np.fmax.reduce(X), -np.fmin.reduce(X))
    for feature in np.flatnonzero(largest >= screening.FILLS.min()).tolist():
        at = features.columns[feature]
        is_number = at not in kept and feature not in features.categories
        if is_number and len(found := screening.fill_values(X[:, feature])):
            X[np.isin(X[:, feature], found), feature] = np.nan
            fills[at] = found
    if fills:
        where = listing([f"{found[0]:g} in {one.name(at)}" for at, found in fills.items()])
        log.warning("%s: took %s for missing values; `keep` keeps a column's", one.origin, where)
    return replace(features, fills=fills)


def _candidates(samples: Samples) -> list[int]:
    """The columns that no key sets aside, less the blank margins that spreadsheets leave."""
    sheet, listed = samples.sheet, samples.listed
    aside = listed["ignore"] | (listed["where"] - listed["keep"])
    if sheet.names is not None or sheet.notations is not None:  # an array has no margins
        unnamed = [at for at in samples.columns if not (sheet.names and sheet.names[at])]
        aside |= {at for at in unnamed if not any(str(each).strip() for each in sheet.columns[at])}
    return [at for at in samples.columns if at not in aside]


def _without(columns: list[int], reasons: screening.Reasons) -> list[int]:
    return [at for at in columns if at not in reasons]


def _less(reasons: screening.Reasons, kept: set[int]) -> screening.Reasons:
    return {at: why for at, why in reasons.items() if at not in kept}


def _in_sheet(features: Features, reasons: screening.Reasons) -> screening.Reasons:
    return {features.columns[at]: why for at, why in reasons.items()}


def _has_an_ids_name(samples: Samples, column: int) -> bool:
    return bool(
        samples.header and samples.header[column] and ID_NAME.fullmatch(samples.header[column])
    )


def _empty_columns(read: Sequence[Features], twins: _Twins) -> list[screening.Reasons]:
    """The columns that a target lacks. In an experiment, any domain may be a target."""
    has_target = any(each.samples.is_target for each in read)
    own = [
        _in_sheet(each, screening.by_gaps(each.samples, each.X))
        if each.samples.is_target == has_target
        else {}
        for each in read
    ]
    everywhere = twins.spread(own)
    # One file may hold domains that each fill their own columns.
    is_all = any(
        set(each.columns) <= set(empty) for each, empty in zip(read, everywhere, strict=True)
    )
    return own if is_all else everywhere


def _read(domains: Sequence[Samples], columns: list[list[int]], twins: _Twins) -> list[Features]:
    """These columns as numbers. One that has words in any domain has categories in each."""
    parsed = list(map(_numbers, domains, columns))
    have_words = twins.spread_set(
        one.listed["categorical"] | one.sheet.categorical | words
        for one, (_, words, _) in zip(domains, parsed, strict=True)
    )
    read = []
    for one, own, (X, _, errors), words in zip(domains, columns, parsed, have_words, strict=True):
        categories = {}
        for feature, at in enumerate(own):
            if at in words:
                entries = one.entries(at)
                categories[feature] = categories_of(entries)
                X[:, feature] = category_codes(entries, categories[feature])
            elif at in errors:
                raise errors[at]
        read.append(Features(one, X, own, categories))
    return read


def _numbers(
    samples: Samples, columns: list[int]
) -> tuple[Floats, set[int], dict[int, InputError]]:
    """The columns as numbers, but for those that have words, and those that fail to be either."""
    stored, words, errors = samples.sheet.columns, set[int](), dict[int, InputError]()
    if isinstance(stored, np.ndarray) and stored.dtype.kind in "biuf":
        X = stored.T[np.ix_(samples.rows, np.array(columns, dtype=int))].astype(float, copy=False)
        if not ((X > LARGEST) | (X < -LARGEST)).any():  # or the loop below says where
            return X, words, errors
    X = np.empty((len(samples.rows), len(columns)))
    for feature, at in enumerate(columns):
        try:
            numbers = samples.entries(at).numbers_unless_words()
        except InputError as error:
            errors[at] = error
            continue
        if numbers is None:
            words.add(at)
        else:
            X[:, feature] = numbers
    return X, words, errors


def _refuse_doubts(samples: Samples, reasons: screening.Reasons) -> None:
    for at, why in reasons.items():
        if why in screening.DOUBTS:
            raise InputError(
                f"{samples.sheet.origin}: {samples.sheet.title(at)} looks like an id or an index "
                f"({why}); add {at + 1} to the list `ignore`, or to `keep` if it is a feature"
            )


def _check_usable(features: Features, left_out: screening.Reasons) -> None:
    sheet, seen = features.samples.sheet, dict[str, int]()
    if not features.columns:
        causes = [f"{sheet.title(at)} is {why}" for at, why in left_out.items()][:5]
        advice = (
            f"{'; '.join(causes)}. `keep` makes a column a feature" if causes else sheet.describe()
        )
        raise InputError(f"{sheet.origin} has no column of features left: {advice}")
    for feature, (at, name) in enumerate(zip(features.columns, features.names, strict=True)):
        where, categories = (
            f"{sheet.origin}: {sheet.title(at)}",
            features.categories.get(feature, ()),
        )
        if name and seen.setdefault(name, at) != at:
            raise InputError(
                f"{where} has the name of column {seen[name] + 1}; rename it, or add {at + 1} to "
                "the list `ignore`"
            )
        if len(categories) > MAX_CATEGORIES:
            advice = f"it is {screening.TEXT}" if screening.is_prose(categories) else "merge some"
            raise InputError(
                f"{where} has {len(categories):,} categories, above the limit of "
                f"{MAX_CATEGORIES:,}; {advice}, or add {at + 1} to the list `ignore`"
            )


def _with_ids(domains: list[Features], grouped: list[set[int]]) -> list[Features]:
    """Add the ids that tie rows together: the `group` or, without one, each id that repeats.

    One that repeats only from domain to domain may be two numberings, so the labels must agree.
    """
    found, tying = [], set[str]()
    for features, group in zip(domains, grouped, strict=True):
        one = features.samples
        stated = {one.name(at): one.entries(at) for at in group}
        if one.group_vector:
            stated[one.group_vector] = one.sheet.vectors[one.group_vector].take(one.rows)
        named = [at for at in features.id_columns if _has_an_ids_name(one, at)]
        named = [
            at
            for at in named
            if at not in one.listed["ignore"] and not ROW_NAME.fullmatch(one.name(at))
        ]
        ids = {}
        for name, entries in (stated or {one.name(at): one.entries(at) for at in named}).items():
            words = np.array(["" if word.lower() in GAPS else word for word in entries.words()])
            distinct, codes = np.unique(words, return_inverse=True)
            # An id of the whole domain, or of each class, could not be kept on one side.
            is_class = screening.label_copies(1.0 * codes[one.classes.labeled, None], one.classes.y)
            if stated or (len(distinct) > 1 and not is_class):
                key = ID_ENDING.sub("", fold(name))  # subject_id is subject
                ids[key if key not in ids else fold(name)] = words
                if stated or len(set(distinct) - {""}) < np.sum(words != ""):
                    tying |= {key, fold(name)}
        found.append(ids)
    for key in {key for ids in found for key in ids} - tying:
        labeled = [
            (ids[key][each.samples.classes.labeled], each.samples.classes.y)
            for each, ids in zip(domains, found, strict=True)
            if key in ids
        ]
        if screening.name_the_same_objects(labeled):
            tying.add(key)
    return [
        replace(features, ids={name: words for name, words in ids.items() if name in tying})
        for features, ids in zip(domains, found, strict=True)
    ]
