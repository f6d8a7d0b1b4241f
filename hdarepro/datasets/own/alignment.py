"""Making a label, a feature's position and a category's code mean the same in every domain."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from hdarepro.datasets.files.sheet import BOOLEANS, FEW_COLUMNS, NUMBER
from hdarepro.datasets.files.spec import PairBy
from hdarepro.datasets.own.classes import plain
from hdarepro.datasets.own.features import Features, merged_categories, places_among
from hdarepro.datasets.own.samples import Samples
from hdarepro.errors import InputError, option
from hdarepro.names import column_keys, counted_stems, listing, match_names


@dataclass(frozen=True)
class Columns:
    """How the features of a source and a target relate. Positions are those in each domain's X.

    Attributes
    ----------
    in_source, in_target : list of int
        Each domain's position of each feature that has values in both.
    own, unused : list of int
        The target's other features, and the source's.
    are_same : bool
        Whether the two have the same features in the same order.
    summary : str
        The counts and names, as a sentence.
    alternative : {"name", "position"} or None
        A way of pairing under which more features would be shared.
    """

    in_source: list[int]
    in_target: list[int]
    own: list[int]
    unused: list[int]
    are_same: bool
    summary: str
    alternative: PairBy | None


def with_common_labels(domains: Sequence[Samples]) -> list[Samples]:
    """Give every domain's labels one type, and refuse a class that goes by two names."""
    labels = {label for samples in domains for label in samples.spellings}
    # pandas writes True, R writes TRUE, and MATLAB stores 1.
    if len(labels) > 2 and {label.lower() for label in labels} <= {*BOOLEANS, "0", "1"}:
        domains = [_with_numbered_booleans(samples) for samples in domains]
    checked = [samples for samples in domains if not samples.spec.exact_labels]
    _check_spellings(checked)
    kind = str if any(samples.classes.y.dtype.kind == "U" for samples in domains) else np.int64
    if kind is np.int64:
        _check_numbering(checked)
    return [
        replace(one, classes=replace(one.classes, y=one.classes.y.astype(kind))) for one in domains
    ]


def with_common_indices(domains: Sequence[Samples]) -> list[Samples]:
    """Settle where LIBSVM files start and end, which they cannot show, as zeros are not written."""
    files = [one for one in domains if one.sheet.first_index is not None]
    ends = {
        one.sheet.width - 1 for one in files if one.sheet.first_index == 0 and not one.spec.width
    }
    settled = {}
    for one in files:
        sheet, is_unstated = one.sheet, one.spec.width is None and one.spec.first_index is None
        if is_unstated and sheet.first_index == 1 and sheet.width in ends:
            columns = np.vstack([np.zeros(len(sheet)), sheet.columns])
            sheet = replace(sheet, columns=columns, first_index=0)
        settled[one] = replace(one, sheet=sheet)
    for a, b in permutations(settled.values(), 2):
        if (a.sheet.first_index, a.spec.first_index, b.sheet.first_index) == (1, None, 0):
            raise InputError(
                f"only one of {a.origin} and {b.origin} starts at index 0; set `first_index` "
                "for both"
            )
    for a, b in permutations(settled.values(), 2):
        if a.sheet.width != b.sheet.width and not (a.spec.width and b.spec.width):
            raise InputError(
                f"{a.origin} reaches feature {a.sheet.width} and {b.origin} feature "
                f"{b.sheet.width}; set `width` for both: {max(a.sheet.width, b.sheet.width)} if "
                "they share their features, else each file's own"
            )
    return [settled.get(one, one) for one in domains]


def aligned(domains: Sequence[Features], pair_by: PairBy) -> list[Features]:
    """Put domains with the same names in one order, and code a feature's categories alike."""
    domains, orders = list(domains), dict[frozenset[Hashable], list[Hashable]]()
    if pair_by in ("auto", "name"):
        for at, keys in enumerate(column_keys([each.names for each in domains], "name")):
            places = {key: place for place, key in enumerate(keys)}
            domains[at] = domains[at].take(
                [places[key] for key in orders.setdefault(frozenset(keys), keys)]
            )

    all_keys = column_keys([each.names for each in domains], pair_by)
    twins = defaultdict(list)
    for features, keys in zip(domains, all_keys, strict=True):
        for at in features.categories:
            twins[keys[at]].append((features, at))
    common = {key: _common_categories(columns) for key, columns in twins.items()}
    return [
        _recoded(features, {at: common[keys[at]] for at in features.categories})
        for features, keys in zip(domains, all_keys, strict=True)
    ]


def columns_of(source: Features, target: Features, pair_by: PairBy) -> Columns:
    """Sort the features of a source and a target to be predicted into shared, own and unused."""
    widths = len(source.columns), len(target.columns)
    if pair_by == "position" and widths[0] != widths[1]:
        raise InputError(
            f"{source.samples.origin} has {widths[0]:,} features and {target.samples.origin} "
            f"{widths[1]:,}, so they cannot be paired by position; ignore the columns that only "
            "one has"
        )
    ours, theirs = column_keys([source.names, target.names], pair_by)
    places = {key: at for at, key in enumerate(theirs)}
    pairs = {at: places[key] for at, key in enumerate(ours) if key in places}
    by_name = match_names(source.names, target.names) if any(source.names) else {}
    if pair_by == "auto" and not _only_adds_a_few_columns(source, target, pairs):
        pairs = _without_uneven_series(source, target, pairs)
    empty = set(np.flatnonzero(np.isnan(source.X).all(axis=0)))
    shared = {
        at: other
        for at, other in pairs.items()
        if at not in empty and (at in source.categories) == (other in target.categories)
    }
    own = sorted(set(range(widths[1])) - set(shared.values()))
    unused = [at for at in range(widths[0]) if at not in shared]

    parts = [f"{len(shared):,} shared"]
    if pair_by == "auto" and len(pairs) > len(by_name):
        parts[0] += (
            f", paired by position (for different features, pass {option('pair_by', 'none')})"
        )
    for names, positions, role in (
        (target.names, own, "of the target's own"),
        (source.names, unused, "of the source's unused"),
    ):
        if positions:
            examples = f" ({listing([names[at] for at in positions], 4)})" if any(names) else ""
            parts.append(f"{len(positions):,} {role}{examples}")

    # A name that both have, in two different places, shows that the positions differ.
    are_in_place = widths[0] == widths[1] and all(at == other for at, other in pairs.items())
    alternative: PairBy | None = None
    if pair_by == "auto" and len(by_name) > len(pairs):
        alternative = "name"
    elif pair_by == "auto" and are_in_place and len(pairs) < widths[0]:
        alternative = "position"
    are_same, summary = are_in_place and len(pairs) == widths[0], f"Columns: {'; '.join(parts)}."
    return Columns(list(shared), list(shared.values()), own, unused, are_same, summary, alternative)


def _only_adds_a_few_columns(source: Features, target: Features, pairs: dict[int, int]) -> bool:
    """Whether a target without labels has every feature of the source's, and a few more."""
    n_extra = len(target.columns) - len(source.columns)
    has_all = len(pairs) == len(source.columns)
    return has_all and not len(target.samples.classes.y) and n_extra <= min(FEW_COLUMNS, len(pairs))


def _without_uneven_series(
    source: Features, target: Features, pairs: dict[int, int]
) -> dict[int, int]:
    """Do not pair x1 with x1 where one table counts to x40 and the other to x64."""
    ours, theirs = (counted_stems(each.names, each.samples.header) for each in (source, target))
    paired = set(pairs.values())
    uneven = {stem for at, stem in enumerate(ours) if at not in pairs}
    uneven |= {stem for at, stem in enumerate(theirs) if at not in paired}
    return {
        at: other
        for at, other in pairs.items()
        if None in (ours[at], theirs[other]) or not {ours[at], theirs[other]} & uneven
    }


def _with_numbered_booleans(samples: Samples) -> Samples:
    numbers = {label: BOOLEANS.get(label.lower(), label) for label in samples.spellings}
    y = np.array([numbers[str(label)] for label in samples.classes.y.tolist()], dtype=np.int64)
    spellings = {numbers[label]: spelling for label, spelling in samples.spellings.items()}
    return replace(samples, classes=replace(samples.classes, y=y, spellings=spellings))


def _check_spellings(domains: Sequence[Samples]) -> None:
    """Refuse 'Setosa' beside 'setosa'."""
    seen: dict[str, tuple[str, str]] = {}
    for samples in domains:
        for label in samples.spellings:
            twin, twin_origin = seen.setdefault(plain(label), (label, samples.origin))
            if twin != label:
                raise InputError(
                    f"{samples.origin} has the label {label!r}, and {twin_origin} has {twin!r}; "
                    "spell them alike, merge them with `relabel`, or set `exact_labels: true` if "
                    "they are different classes"
                )


def _check_numbering(domains: Sequence[Samples]) -> None:
    """Refuse classes that count from 0 in one domain, as in Python, and from 1 in another."""
    numberings = {frozenset(map(int, one.spellings)): one for one in domains if one.spellings}
    for (ours, a), (theirs, b) in permutations(numberings.items(), 2):
        if a.is_target or ours != set(range(min(ours), max(ours) + 1)) or min(ours) not in (0, 1):
            continue
        shift = 1 if min(ours) == 1 else -1
        if not theirs <= ours and {label + shift for label in theirs} <= ours:
            renumbering = ", ".join(f"{label - shift}: {label}" for label in sorted(ours))
            raise InputError(
                f"{a.origin} numbers its classes from {min(ours)}, and {b.origin} seems to number "
                f"them from {min(ours) - shift}; give the second `relabel: {{{renumbering}}}`, or "
                "`exact_labels: true` if equal numbers are the same class"
            )


def _common_categories(columns: list[tuple[Features, int]]) -> tuple[str, ...]:
    """The categories of one feature in all domains. Refuse M and F beside male and female."""
    (first, at), *others = columns
    ours = first.categories[at]
    for other, there in others:
        theirs, column = other.categories[there], other.columns[there]
        are_numbers = any(each and all(map(NUMBER.fullmatch, each)) for each in (ours, theirs))
        is_telling = min(len(ours), len(theirs)) > (0 if are_numbers else 1)
        is_settled = any(one.samples.listed["keep"] & {one.columns[at]} for one, at in columns)
        if is_telling and not is_settled and set(map(plain, ours)).isdisjoint(map(plain, theirs)):
            raise InputError(
                f"{other.samples.origin}: {other.samples.sheet.title(column)} has "
                f"{listing(theirs, 4)}, and {first.samples.origin} has {listing(ours, 4)} there, "
                "with no category in common; spell them alike, or list the column in `ignore`, or "
                "in `keep` if they do differ"
            )
    return merged_categories([features.categories[at] for features, at in columns])


def _recoded(features: Features, categories: dict[int, tuple[str, ...]]) -> Features:
    if categories == features.categories:
        return features
    X = features.X.copy()
    for at, common in categories.items():
        present = ~np.isnan(X[:, at])
        codes = np.array(places_among(features.categories[at], common))
        X[present, at] = codes[X[present, at].astype(int)]
    return replace(features, X=X, categories=categories)
