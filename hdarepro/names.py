"""When two column names are the same. The readers and the estimators both go by this rule."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

__all__ = ["fold", "listing", "match_names", "simplified"]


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
