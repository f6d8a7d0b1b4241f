"""Making a label, a feature's position and a category's code mean the same in every domain."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np

from hdarepro.datasets.files.entries import BOOLEANS
from hdarepro.datasets.files.names import FEW_COLUMNS
from hdarepro.datasets.own.classes import plain
from hdarepro.datasets.own.pairing import Columns, PairBy, Pairs, columns_of, paired_features
from hdarepro.datasets.own.samples import Samples
from hdarepro.errors import InputError
from hdarepro.names import fold, listing, match_names

__all__ = ["aligned", "aligned_pair", "with_common_labels"]


def aligned(given: dict[str, Samples]) -> dict[str, Samples]:
    """Align the domains of an experiment, whose methods pair equally wide ones by position."""
    domains = dict(zip(given, with_common_labels(list(given.values())), strict=True))
    for a, b in combinations(domains, 2):
        _check_libsvm(domains[a], domains[b])
        domains[b] = _in_order_of(domains[a], domains[b])
    for a, b in combinations(domains, 2):
        first, second = domains[a], domains[b]
        doubts = _name_doubts(first, second)
        doubts += _category_doubts(first, second, _same_features(first, second))
        domains[a], domains[b] = first.warned(*doubts), second.warned(*doubts)
    for a, b in permutations(domains, 2):
        pairs = _same_features(domains[a], domains[b])
        domains[a] = _with_common_categories(domains[a], domains[b], pairs)
    return domains


def aligned_pair(
    source: Samples, target: Samples, pair_by: PairBy
) -> tuple[Samples, Samples, Columns]:
    """Align a source and a target to be predicted, which may share only some of their features."""
    if pair_by != "none":
        _check_libsvm(source, target)
    if pair_by in ("auto", "name"):
        target = _in_order_of(source, target)
    pairs = paired_features(source, target, pair_by)
    doubts = _category_doubts(source, target, pairs)
    if pair_by == "auto" and source.names and target.names:
        matches = match_names(source.names, target.names)
        if unlike := [at for at in pairs if matches.get(at) != pairs[at]]:
            doubts.append(
                f"the column names of {source.origin} and {target.origin} differ, and are paired "
                f"by position, as {source.names[unlike[0]]!r} with {target.names[unlike[0]]!r}"
            )
    source = _with_common_categories(source, target, pairs)
    target = _with_common_categories(target, source, {there: at for at, there in pairs.items()})
    return source, target.warned(*doubts), columns_of(source, target, pairs, pair_by)


def with_common_labels(domains: Sequence[Samples]) -> list[Samples]:
    """Give every domain's labels one type, and refuse a class that is spelled in two ways."""
    labels = {label for samples in domains for label in samples.spellings}
    # pandas writes True, R writes TRUE, and MATLAB stores 1.
    if len(labels) > 2 and {label.lower() for label in labels} <= {*BOOLEANS, "0", "1"}:
        domains = [_with_numbered_booleans(samples) for samples in domains]
    _check_spellings(domains)
    kind = str if any(samples.y.dtype.kind == "U" for samples in domains) else np.int64
    return [replace(samples, y=samples.y.astype(kind)) for samples in domains]


def _with_numbered_booleans(samples: Samples) -> Samples:
    numbers = {label: BOOLEANS.get(label.lower(), label) for label in samples.spellings}
    y = np.array([numbers[str(label)] for label in samples.y.tolist()], dtype=np.int64)
    spellings = {numbers[label]: spelling for label, spelling in samples.spellings.items()}
    return replace(samples, y=y, spellings=spellings)


def _check_spellings(domains: Sequence[Samples]) -> None:
    """Refuse 'Setosa' beside 'setosa', unless `exact_labels` says that they are two classes."""
    seen: dict[str, tuple[str, str]] = {}
    for samples in domains:
        if samples.spec.exact_labels:
            continue
        for label in samples.spellings:
            twin, twin_origin = seen.setdefault(plain(label), (label, samples.origin))
            if twin != label:
                raise InputError(
                    f"{samples.origin} has the label {label!r}, and {twin_origin} has {twin!r}; "
                    "spell them alike, merge them with `relabel`, or set `exact_labels: true` if "
                    "they are different classes"
                )


def _check_libsvm(a: Samples, b: Samples) -> None:
    """Refuse LIBSVM files whose first or last feature is in doubt, since zeros are not written."""
    if a.first_index is None or b.first_index is None:
        return
    one_based = a if a.first_index == 1 else b
    if a.first_index != b.first_index and one_based.spec.first_index is None:
        raise InputError(
            f"only one of {a.origin} and {b.origin} starts at index 0; set `first_index` for both"
        )
    width_a, width_b = a.features.coding.width, b.features.coding.width
    if width_a != width_b and not (a.spec.width and b.spec.width):
        raise InputError(
            f"{a.origin} reaches feature {width_a} and {b.origin} feature {width_b}; set `width` "
            f"for both: {max(width_a, width_b)} if they share their features, else each file's own"
        )


def _in_order_of(model: Samples, samples: Samples) -> Samples:
    """The samples with their features in the model's order, if the two have the same names."""
    coding, wanted = samples.features.coding, model.features.coding.names
    if not wanted or not coding.names:
        return samples
    matches = match_names(wanted, coding.names)
    if not len(matches) == len(wanted) == len(coding.names):
        return samples
    order = [matches[at] for at in range(len(wanted))]
    coding = replace(
        coding,
        names=tuple(coding.names[at] for at in order),
        categories={order.index(at): names for at, names in coding.categories.items()},
        positions=tuple(coding.positions[at] for at in order),
    )
    X = samples.features.X.take(order, axis=1)
    return replace(samples, features=replace(samples.features, X=X, coding=coding))


def _name_doubts(a: Samples, b: Samples) -> list[str]:
    """Warn of names that differ, and refuse those that contradict a pairing by position."""
    ours, theirs = a.features.coding.names, b.features.coding.names
    if not ours or not theirs:
        return []
    both, matches = f"{a.origin} and {b.origin}", match_names(ours, theirs)
    shared = set(matches.values())
    odd = [name for at, name in enumerate(ours) if at not in matches]
    odd += [name for at, name in enumerate(theirs) if at not in shared]
    if len(ours) != len(theirs):
        is_slip = len(odd) <= min(FEW_COLUMNS, len(matches))
        advice = "list them in `ignore` if the domains should have the same features"
        return [f"{both} differ only in the columns {listing(odd)}; {advice}"] if is_slip else []
    for at, other in match_names(ours, theirs, forms=(str, fold)).items():
        if at != other:
            raise InputError(
                f"{both} have {ours[at]!r} in different places, and cannot be aligned by name "
                f"because {listing(odd)} are in only one; give the same features the same names, "
                "and different features different ones"
            )
    if not odd:
        return []
    at = next(at for at in range(len(ours)) if matches.get(at) != at)
    return [
        f"{both} are equally wide, but share {len(matches)} of {len(ours)} column names; methods "
        f"that need the same features pair them by position, as {ours[at]!r} with {theirs[at]!r}"
    ]


def _same_features(a: Samples, b: Samples) -> Pairs:
    """For each of a's features that b has too, its position there."""
    if a.width == b.width:
        return {at: at for at in range(a.width)}
    return match_names(a.names, b.names)


def _category_doubts(a: Samples, b: Samples, pairs: Pairs) -> list[str]:
    doubts = []
    for at, other in pairs.items():
        ours, theirs = a.features.coding.categories.get(at), b.features.coding.categories.get(other)
        if not ours and not theirs:
            continue
        column = f"column {a.names[at]!r}" if a.names else f"feature {at + 1}"
        where = f"{a.origin} and {b.origin}: {column}"
        if ours and theirs:
            union = sorted({*ours, *theirs})
            if set(ours).isdisjoint(theirs) or len(set(map(plain, union))) < len(union):
                doubts.append(f"{where} may spell one category in two ways: {listing(union)}")
        elif not np.isnan(b.features.X[:, other] if ours else a.features.X[:, at]).all():
            doubts.append(
                f"{where} holds categories in one and numbers in the other; list it in "
                "`categorical` for both if it is the same feature"
            )
    return doubts


def _with_common_categories(samples: Samples, other: Samples, pairs: Pairs) -> Samples:
    """The samples with each categorical column coded by its own categories and the other's."""
    theirs = other.features.coding.categories
    if not theirs:
        return samples
    X, categories = samples.features.X.copy(), dict(samples.features.coding.categories)
    for at, there in pairs.items():
        present = ~np.isnan(X[:, at])
        if there in theirs and (at in categories or not present.any()):
            own = categories.get(at, ())
            categories[at] = tuple(sorted({*own, *theirs[there]}))
            codes = np.array([categories[at].index(category) for category in own])
            X[present, at] = codes[X[present, at].astype(int)]
    coding = replace(samples.features.coding, categories=categories)
    return replace(samples, features=replace(samples.features, X=X, coding=coding))
