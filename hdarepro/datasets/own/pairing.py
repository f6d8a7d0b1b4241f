"""Which of a source's and a target's features are the same, where only some of them may be."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from hdarepro.datasets.own.samples import Samples
from hdarepro.errors import InputError
from hdarepro.names import fold, listing, match_names

__all__ = ["Columns", "PairBy", "Pairs", "columns_of", "paired_features"]

PairBy = Literal["auto", "name", "position", "none"]
Pairs = dict[int, int]  # from a feature's position in one domain to its position in another

_NUMBERED = re.compile(r"(.*?)(\d{1,9})", re.DOTALL)


@dataclass(frozen=True)
class Columns:
    """How the features of a source and a target relate. Positions are those in each domain's X.

    Attributes
    ----------
    shared : tuple of (int, int)
        The source's and the target's position of each feature that has values in both.
    own : list of int
        The target's other features that have values.
    unused : list of int
        The source's other features.
    empty : list of int
        The target's features without any value.
    are_same : bool
        Whether the two have the same features in the same order, empty ones included.
    summary : str
        The counts and names, as a sentence.
    alternative : {"name", "position"} or None
        A way of pairing under which more features would be shared.
    """

    shared: tuple[tuple[int, int], ...]
    own: list[int]
    unused: list[int]
    empty: list[int]
    are_same: bool
    summary: str
    alternative: PairBy | None

    @property
    def in_source(self) -> list[int]:
        """The shared features' positions in the source."""
        return [at for at, _ in self.shared]

    @property
    def in_target(self) -> list[int]:
        """The shared features' positions in the target."""
        return [at for _, at in self.shared]


def paired_features(source: Samples, target: Samples, pair_by: PairBy) -> Pairs:
    """Pair the features that are meant to be the same, whatever values they hold."""
    if pair_by == "none":
        return {}
    if pair_by == "name":
        return match_names(source.names, target.names)
    is_equally_wide = source.width == target.width
    if pair_by == "position" and not is_equally_wide:
        raise InputError(
            f"{source.origin} has {source.width:,} features and {target.origin} {target.width:,}, "
            "so they cannot be paired by position; ignore the columns that only one has"
        )
    if pair_by == "position" or (is_equally_wide and _names_say_nothing(source, target)):
        return {at: at for at in range(source.width)}
    return _by_telling_names(source, target)


def columns_of(source: Samples, target: Samples, pairs: Pairs, pair_by: PairBy) -> Columns:
    """Sort the features into shared, own and unused. A pair needs values of one kind in both."""
    empty_in_source, empty = _empty_features(source), _empty_features(target)
    source_categories = source.features.coding.categories
    target_categories = target.features.coding.categories
    shared = {
        at: other
        for at, other in sorted(pairs.items())
        if not (at in empty_in_source or other in empty)
        and (at in source_categories) == (other in target_categories)
    }
    own = sorted(set(range(target.width)) - set(shared.values()) - empty)
    unused = [at for at in range(source.width) if at not in shared]

    parts = [f"{len(shared):,} shared"]
    for samples, positions, role in (
        (target, own, "of the target's own"),
        (source, unused, "of the source's unused"),
        (target, sorted(empty), "empty in the target"),
    ):
        if positions:
            names = [samples.names[at] for at in positions] if samples.names else []
            examples = f" ({listing(names, limit=4)})" if names else ""
            parts.append(f"{len(positions):,} {role}{examples}")
    return Columns(
        shared=tuple(shared.items()),
        own=own,
        unused=unused,
        empty=sorted(empty),
        are_same=source.width == target.width and pairs == {at: at for at in range(source.width)},
        summary=f"Columns: {'; '.join(parts)}.",
        alternative=_alternative(source, target, pairs) if pair_by == "auto" else None,
    )


def _empty_features(samples: Samples) -> set[int]:
    return set(np.flatnonzero(np.isnan(samples.features.X).all(axis=0)).tolist())


def _names_say_nothing(source: Samples, target: Samples) -> bool:
    """Whether one has no names but 0, 1, 2, ..., or both have the same count, as x0... and x1..."""
    stems = [set(_counted_stems(samples)) for samples in (source, target)]
    if any(found <= {""} for found in stems):
        return True
    return stems[0] == stems[1] and len(stems[0]) == 1 and None not in stems[0]


def _by_telling_names(source: Samples, target: Samples) -> Pairs:
    """Pair by name, but not x1 with x1 where one table counts to x40 and the other to x64."""
    matches = match_names(source.names, target.names)
    ours, theirs = _counted_stems(source), _counted_stems(target)
    matched = set(matches.values())
    our_uneven = {stem for at, stem in enumerate(ours) if at not in matches}
    their_uneven = {stem for at, stem in enumerate(theirs) if at not in matched}
    pairs = {}
    for at, other in matches.items():
        both_count = ours[at] is not None and theirs[other] is not None
        if not (both_count and (ours[at] in our_uneven or theirs[other] in their_uneven)):
            pairs[at] = other
    return pairs


def _counted_stems(samples: Samples) -> list[str | None]:
    """For each feature, the x of a name in a series x0, x1, ... or x1, x2, ...; else None."""
    numbers = defaultdict(list)
    # The header, since a series still counts when one of its columns is ignored.
    for name in samples.header:
        if parts := _NUMBERED.fullmatch(fold(name)):
            numbers[parts[1]].append(int(parts[2]))
    counting = {stem for stem, found in numbers.items() if _count_from_start(found)}
    split = [_NUMBERED.fullmatch(fold(name)) for name in samples.names]
    return [parts[1] if parts and parts[1] in counting else None for parts in split]


def _count_from_start(numbers: Sequence[int]) -> bool:
    first = min(numbers)
    is_unbroken = sorted(numbers) == list(range(first, first + len(numbers)))
    return len(numbers) > 1 and first <= 1 and is_unbroken


def _alternative(source: Samples, target: Samples, pairs: Pairs) -> PairBy | None:
    if len(match_names(source.names, target.names)) > len(pairs):
        return "name"
    # A name that both have, in two different places, shows that the positions differ.
    are_in_place = all(at == other for at, other in pairs.items())
    if source.width == target.width > len(pairs) and are_in_place:
        return "position"
    return None
