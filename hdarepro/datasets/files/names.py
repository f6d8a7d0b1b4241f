"""What a column's name says, and when two names are the same."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

__all__ = [
    "FEW_COLUMNS",
    "ID_NAME",
    "LABEL_NAMES",
    "fold",
    "listing",
    "match_names",
    "names_labels",
    "simplified",
]

# Not `y` or `target`: these are as likely to be a feature, or a label in a headerless file.
LABEL_NAMES = ("label", "labels", "class")
ID_NAME = re.compile(
    r"(?i:id|idx|index|row|row[ _.]?(id|names?|number)|nr\.?|no\.|#|(.*[ _.-])id|id[ _.-].*"
    r"|(sample|subject|patient|user|record)id|unnamed: \d+(\.\d+)?|level_0)|.*[a-z]I[Dd]"
)
# Tables that differ in no more columns are meant to have the same features. Beyond that, as with
# f1 to f40 beside f1 to f64, they have different features that were numbered alike.
FEW_COLUMNS = 3


_LABEL_VARIABLE = re.compile(
    r"(?i:.*(label|gnd|class).*|(.*[_.])?y([_.].*|\d*|[stlu]|src|tar|tgt|source|target|train|test))"
)


def names_labels(variable: str) -> bool:
    """Whether a variable's name says that it holds labels, as Yt, y_test and gnd2 do."""
    return bool(_LABEL_VARIABLE.fullmatch(variable))


def fold(name: str) -> str:
    """A name without its case and outer spaces."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def simplified(name: str) -> str:
    """A name as little as R and other programs leave of it: `2nd try` becomes `X2nd.try`."""
    return re.sub(r"[\W_]+", "", fold(re.sub(r"^X(?=[\d.])", "", name)))


def match_names(
    wanted: Sequence[str],
    offered: Sequence[str],
    forms: Sequence[Callable[[str], str]] = (str, fold, simplified),
) -> dict[int, int]:
    """The position in `offered` of each wanted name that is there, in the first form that tells."""
    matches: dict[int, int] = {}
    for form in forms:
        ours = _unique_forms(wanted, form, set(matches))
        theirs = _unique_forms(offered, form, set(matches.values()))
        matches |= {at: theirs[name] for name, at in ours.items() if name in theirs}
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
