"""Making a label, a feature's position and a category's code mean the same in every domain."""

import unicodedata
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np

from hdarepro.datasets.files.entries import BOOLEANS
from hdarepro.datasets.files.names import FEW_COLUMNS, fold, listing, match_names
from hdarepro.datasets.own.samples import Samples
from hdarepro.errors import InputError

__all__ = ["aligned"]

Domains = dict[str, Samples]


def aligned(given: Domains) -> Domains:
    domains = _with_common_labels(given)
    for a, b in combinations(domains, 2):
        _check_libsvm(domains[a], domains[b])
        domains[b] = _in_order_of(domains[a], domains[b])
    for a, b in combinations(domains, 2):
        for doubt in _name_doubts(domains[a], domains[b]) + _category_doubts(
            domains[a], domains[b]
        ):
            domains[a], domains[b] = domains[a].warned(doubt), domains[b].warned(doubt)
    for a, b in permutations(domains, 2):
        domains[a] = _with_categories_of(domains[b], domains[a])
    return domains


def _with_common_labels(domains: Domains) -> Domains:
    labels = {label for samples in domains.values() for label in samples.spellings}
    # pandas writes True, R writes TRUE, and MATLAB stores 1.
    if len(labels) > 2 and {label.lower() for label in labels} <= {*BOOLEANS, "0", "1"}:
        domains = {name: _with_numbered_booleans(samples) for name, samples in domains.items()}
    _check_spellings(domains)
    kind = str if any(samples.y.dtype.kind == "U" for samples in domains.values()) else np.int64
    return {name: replace(samples, y=samples.y.astype(kind)) for name, samples in domains.items()}


def _with_numbered_booleans(samples: Samples) -> Samples:
    numbers = {label: BOOLEANS.get(label.lower(), label) for label in samples.spellings}
    y = np.array([numbers[str(label)] for label in samples.y.tolist()], dtype=np.int64)
    spellings = {numbers[label]: spelling for label, spelling in samples.spellings.items()}
    return replace(samples, y=y, spellings=spellings)


def _check_spellings(domains: Domains) -> None:
    """'Setosa' beside 'setosa' is usually a slip, but 'A' beside 'a' may be two letters."""
    seen: dict[str, tuple[str, str]] = {}
    for samples in domains.values():
        if samples.spec.exact_labels:
            continue
        for label in samples.spellings:
            twin, twin_origin = seen.setdefault(_plain(label), (label, samples.origin))
            if twin != label:
                raise InputError(
                    f"{samples.origin} has the label {label!r}, and {twin_origin} has {twin!r}; "
                    "spell them alike, merge them with `relabel`, or set `exact_labels: true` if "
                    "they are different classes"
                )


def _plain(word: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", word).casefold().split()).rstrip(".")


def _check_libsvm(a: Samples, b: Samples) -> None:
    """Zeros are not written, so a file shows neither its first feature nor its last."""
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
    """Methods pair the features of equally wide domains by position, so names must not object."""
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


def _same_features(a: Samples, b: Samples) -> dict[int, int]:
    """For each of a's features that b has too, its position there."""
    ours, theirs = a.features.coding, b.features.coding
    if len(ours.positions) == len(theirs.positions):
        return {at: at for at in range(len(ours.positions))}
    return match_names(ours.names or (), theirs.names or ())


def _category_doubts(a: Samples, b: Samples) -> list[str]:
    doubts, names = [], a.features.coding.names
    for at, other in _same_features(a, b).items():
        ours, theirs = a.features.coding.categories.get(at), b.features.coding.categories.get(other)
        if not ours and not theirs:
            continue
        where = f"{a.origin} and {b.origin}: " + (
            f"column {names[at]!r}" if names else f"feature {at + 1}"
        )
        if ours and theirs:
            union = sorted({*ours, *theirs})
            if set(ours).isdisjoint(theirs) or len(set(map(_plain, union))) < len(union):
                doubts.append(f"{where} may spell one category in two ways: {listing(union)}")
        elif not np.isnan(b.features.X[:, other] if ours else a.features.X[:, at]).all():
            doubts.append(
                f"{where} holds categories in one and numbers in the other; list it in "
                "`categorical` for both if it is the same feature"
            )
    return doubts


def _with_categories_of(other: Samples, samples: Samples) -> Samples:
    """The samples with each categorical column coded by the categories of both."""
    theirs = other.features.coding.categories
    if not theirs:
        return samples
    X, categories = samples.features.X.copy(), dict(samples.features.coding.categories)
    for at, there in _same_features(samples, other).items():
        present = ~np.isnan(X[:, at])
        if there in theirs and (at in categories or not present.any()):
            own = categories.get(at, ())
            categories[at] = tuple(sorted({*own, *theirs[there]}))
            codes = np.array([categories[at].index(category) for category in own])
            X[present, at] = codes[X[present, at].astype(int)]
    coding = replace(samples.features.coding, categories=categories)
    return replace(samples, features=replace(samples.features, X=X, coding=coding))
