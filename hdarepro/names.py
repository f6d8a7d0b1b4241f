"""The names of the metrics, and when two columns' names are the same."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Literal, get_args

Metric = Literal["accuracy", "balanced_accuracy", "macro_f1", "divergence"]
METRICS = get_args(Metric)
SCORES = METRICS[:3]  # those that follow from a method's predictions

_NUMBERED = re.compile(r"(.*?)(\d{1,9})", re.DOTALL)


def fold(name: str) -> str:
    """A name without its case and outer spaces."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def simplified(name: str) -> str:
    """A name without the punctuation that programs rewrite: R makes `2nd try` into `X2nd.try`."""
    return re.sub(r"[\W_]+", "", fold(re.sub(r"^X(?=[\d.])", "", name)))


def match_names(
    wanted: Sequence[str],
    offered: Sequence[str],
    forms: Sequence[Callable[[str], str]] = (str, fold, simplified),
) -> dict[int, int]:
    """Find each wanted name among those offered: as written, in any case, or in any punctuation.

    Parameters
    ----------
    wanted, offered : sequence of str
        Two tables' column names. A name that could be either of two others matches neither.
    forms : sequence of callable, default=(str, fold, simplified)
        The forms in which to compare the names, strictest first.

    Returns
    -------
    dict of int to int
        From a position in `wanted` to the position of that name in `offered`.

    Examples
    --------
    >>> match_names(["sepal length", "age", "CD4+"], ["CD4-", "Sepal.Length"])
    {0: 1}
    """
    matches: dict[int, int] = {}
    for form in forms:
        ours = _unique_forms(wanted, form, set(matches))
        theirs = _unique_forms(offered, form, set(matches.values()))
        for name, at in ours.items():
            if name in theirs and not _have_other_signs(wanted[at], offered[theirs[name]]):
                matches[at] = theirs[name]
    return matches


def column_keys(tables: Sequence[Sequence[str]], pair_by: str = "auto") -> list[list[Hashable]]:
    """Give each table's columns a key, which is equal where two are the same feature.

    "name" and "position" pair them so, and "none" not at all. "auto" goes by name, but by position
    among equally wide tables whose names say nothing: "", or 0, 1, 2, or x0, x1 beside x1, x2.

    Examples
    --------
    >>> column_keys([["age", "Mass"], ["mass"], ["", ""]], "name")
    [[0, 1], [1], [2, 3]]
    """
    known: list[str] = []
    by_name: list[list[Hashable]] = []
    for names in tables:
        found = match_names(names, known) if any(names) and pair_by != "none" else {}
        new = [at for at in range(len(names)) if at not in found]
        found |= {at: len(known) + number for number, at in enumerate(new)}
        known += [names[at] for at in new]
        by_name.append([found[at] for at in range(len(names))])
    of_width = defaultdict(list)
    for names, keys in zip(tables, by_name, strict=True):
        of_width[len(names)].append((names, frozenset(keys)))
    positional = {
        width
        for width, alike in of_width.items()
        if pair_by in ("auto", "position")
        and len({keys for _, keys in alike}) > (pair_by == "auto")
        and (pair_by == "position" or _say_nothing([names for names, _ in alike]))
    }
    return [
        [(len(keys), at) for at in range(len(keys))] if len(keys) in positional else keys
        for keys in by_name
    ]


def counted_stems(names: Sequence[str], header: Sequence[str]) -> list[str | None]:
    """For each name, the x of a series x0, x1, ... or x1, x2, ... in the header, or else None."""
    numbers = defaultdict(list)
    for parts in filter(None, map(_NUMBERED.fullmatch, map(fold, header))):
        numbers[parts[1]].append(int(parts[2]))
    counting = {
        stem
        for stem, found in numbers.items()
        if len(found) > 1
        and sorted(found) in (list(range(len(found))), list(range(1, len(found) + 1)))
    }
    split = map(_NUMBERED.fullmatch, map(fold, names))
    return [parts[1] if parts and parts[1] in counting else None for parts in split]


def _say_nothing(tables: Sequence[Sequence[str]]) -> bool:
    """Whether a table has no names but numbers, or all have one word with a number."""
    if any(not any(names) or set(counted_stems(names, names)) == {""} for names in tables):
        return True
    stems = {stem for names in tables for stem in counted_stems(names, names)}
    return len(stems) == 1 and None not in stems


def listing(names: Sequence[object], limit: int = 8) -> str:
    """Names for a message, with the middle of a long list left out."""
    shown = [repr(str(name)[:40]) for name in names]
    return ", ".join(shown if len(shown) <= limit else [*shown[: limit - 2], "...", *shown[-2:]])


def _unique_forms(
    names: Sequence[str], form: Callable[[str], str], taken: set[int]
) -> dict[str, int]:
    forms = {at: form(name) for at, name in enumerate(names) if at not in taken}
    counts = Counter(forms.values())
    return {name: at for at, name in forms.items() if counts[name] == 1}


def _have_other_signs(name: str, other: str) -> bool:
    """Whether they differ as CD4+ and CD4- do. A program may drop a sign, but turns none round."""
    ours, theirs = (set("+-<>").intersection(text) for text in (name, other))
    return bool(ours - theirs and theirs - ours)
