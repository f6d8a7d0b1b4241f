"""Turn a column of labels into classes, and refuse the labels that may be none."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from hdarepro.arrays import Ints, Labels
from hdarepro.datasets.files.label_columns import as_labels
from hdarepro.datasets.files.sheet import BOOLEANS, NUMBER, Entries, canonical, comparable
from hdarepro.datasets.files.spec import DataFile
from hdarepro.errors import InputError
from hdarepro.labels import (
    MANY_CLASSES,
    have_fractions,
    looks_missing,
    minus_one_may_mean_unlabeled,
)
from hdarepro.names import listing

log = logging.getLogger(__name__)

_SUMMARIES = {"total", "totals", "grand total", "sum", "mean", "average"}
_COMPOUND = re.compile(rf"[^;]+(;\s*{NUMBER.pattern})+", re.IGNORECASE)
_EXACT = "set `exact_labels: true` if"


@dataclass(frozen=True, eq=False)
class Classes:
    """The classes of one column of labels."""

    kept: Ints  # the entries that `relabel` does not leave out
    labeled: Ints  # those of them that have a label, as positions in `kept`
    y: Labels  # one for each of `labeled`
    spellings: dict[str, Any]  # for each class as text, how the user wrote it


def read_classes(
    entries: Entries,
    spec: DataFile,
    origin: str,
    source_classes: Collection[str] | None = None,
    needs_placeholder: bool = False,
) -> Classes:
    """Turn labels into classes: by `label_part`, then `relabel`, then `threshold`.

    Labels may be missing only where `source_classes` is given: in a target to be predicted.
    `needs_placeholder` says that the format, like LIBSVM, wants some label on every line.
    """
    written = entries.words()
    words = _parts(written, entries, spec)
    renamed = _renamed(set(words), spec)
    kept = np.flatnonzero([renamed[word] is not None for word in words])
    if not len(kept):
        raise InputError(f"{origin}: `relabel` leaves no samples")
    _note_relabeling(words, len(kept), spec, origin)
    entries, written = entries.take(kept), [written[at] for at in kept]
    words = [str(canonical(str(renamed[words[at]]).strip())) for at in kept]

    gaps = _gaps(set(words), spec, source_classes, entries.is_declared)
    if "-1" in gaps:
        log.warning("%s: took the label -1, which the source lacks, to mean unlabeled", origin)
    if source_classes is not None and not spec.exact_labels and spec.threshold is None:
        mark = _placeholder(words, gaps, source_classes, needs_placeholder)
        if mark is not None:
            spelled_alike = {word for word in set(words) if plain(word) == plain(mark)}
            gaps |= spelled_alike
            count = sum(word in spelled_alike for word in words)
            note = (
                "%s: took the label %r, which %s samples have, to mean unlabeled; %s it is a class"
            )
            log.warning(note, origin, mark, f"{count:,} of its {len(words):,}", _EXACT)
    is_labeled = np.array([word not in gaps for word in words])
    if source_classes is None and not is_labeled.all():
        raise _missing_label(entries, words, int(is_labeled.argmin()))
    labeled = np.flatnonzero(is_labeled)
    entries, words = entries.take(labeled), [words[at] for at in labeled]

    if spec.threshold is not None:
        words = _cut(words, spec.threshold, entries)
    y = as_labels(np.array(words, dtype=str), entries.place)
    spellings = {str(label): label for label in np.unique(y).tolist()}
    if spec.threshold is None:
        for at, word, value in zip(labeled, words, entries.values.tolist(), strict=True):
            if word == written[at] and _is_as_typed(value):
                spellings[word] = value.strip() if isinstance(value, str) else value
    if words and not spec.exact_labels and source_classes is None:
        _check_classes(words, entries, origin)
    return Classes(kept, labeled, y, spellings)


def typed_labels(spellings: dict[Any, Any], are_text: bool) -> dict[Any, Any]:
    """Give each label's spelling the type that pandas would, which is one for all of them.

    `are_text` says that the spellings come from a format such as CSV, where 2 is text too.

    Examples
    --------
    >>> typed_labels({1: "01", 10: "10"}, are_text=True)
    {1: 1, 10: 10}
    """
    texts = {label: str(spelling) for label, spelling in spellings.items()}
    if not are_text:
        has_words = any(isinstance(spelling, str) for spelling in spellings.values())
        return texts if has_words else spellings
    typed: dict[Any, Any] = texts
    if all(text.lower() in BOOLEANS for text in texts.values()):
        typed = {label: text.lower() == "true" for label, text in texts.items()}
    elif all(isinstance(label, int) for label in texts):
        are_floats = all("." in text for text in texts.values())
        typed = {label: float(label) if are_floats else label for label in texts}
    elif all(NUMBER.fullmatch(label) for label in texts):
        typed = {label: float(label) for label in texts}
    # Two classes, such as 1.1 and 1.10, must not become one number.
    return typed if len(set(typed.values())) == len(texts) else texts


def plain(word: str) -> str:
    """A label or a category without what a slip changes: case, spacing and a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", word).casefold().split()).rstrip(".")


def _is_as_typed(value: Any) -> bool:
    """Whether a value is what the user wrote. MATLAB, and pandas beside a gap, make 2 into 2.0."""
    return not isinstance(value, bytes) and not (isinstance(value, float) and value.is_integer())


def _parts(words: list[str], entries: Entries, spec: DataFile) -> list[str]:
    """Take the part that is the class from compound labels such as class;dose."""
    filled = [at for at, word in enumerate(words) if not looks_missing(word)]
    if spec.label_part is None:
        is_settled = spec.exact_labels or spec.relabel
        if filled and not is_settled and all(_COMPOUND.fullmatch(words[at]) for at in filled):
            raise InputError(
                f"{entries.place(filled[0])} is {words[filled[0]][:40]!r}, values joined by ';'; "
                f"set `label_part: 1` if the first is the class, or {_EXACT} the whole is"
            )
        return words
    parts = list(words)
    for at in filled:
        pieces = words[at].split(";")
        if len(pieces) < spec.label_part:
            raise InputError(
                f"{entries.place(at)} is {words[at][:40]!r}, which has no part {spec.label_part} "
                "for `label_part`; parts are joined by ';'"
            )
        parts[at] = pieces[spec.label_part - 1].strip()
    return parts


def _renamed(words: set[str], spec: DataFile) -> dict[str, str | None]:
    """Each label's name after `relabel`, or None if it is left out."""
    new_names = {comparable(old): new for old, new in (spec.relabel or {}).items()}
    # YAML respells TRUE and 1.10, which must still join the file's class of that name.
    staying = {
        comparable(word): word for word in sorted(words) if comparable(word) not in new_names
    }
    joined = {old: new and staying.get(comparable(new), new) for old, new in new_names.items()}
    return {word: joined.get(comparable(word), word) for word in words}


def _note_relabeling(words: list[str], n_kept: int, spec: DataFile, origin: str) -> None:
    present = set(map(comparable, set(words)))
    if unused := [old for old in spec.relabel or () if comparable(old) not in present]:
        log.warning("%s: `relabel` names %s, which no sample has", origin, listing(unused))
    if n_kept < len(words):
        log.warning("%s: `relabel` left out %s samples", origin, f"{len(words) - n_kept:,}")


def _gaps(
    words: set[str], spec: DataFile, source_classes: Collection[str] | None, is_declared: bool
) -> set[str]:
    """The words that stand for no label. NA is one, unless the format declares it a class."""
    if spec.exact_labels:
        return {""}
    missing = set() if is_declared else set(filter(looks_missing, words))
    nones = {word for word in words if word.lower() == "none"}
    if source_classes is not None:
        gaps = (missing | nones) - set(source_classes)
        is_value = spec.threshold is not None or "-1" in source_classes
        if not is_value and "-1" in words and minus_one_may_mean_unlabeled(words - gaps):
            gaps.add("-1")
        return gaps | {""}
    others = words - missing - nones - {""}
    are_numbers = others and all(
        NUMBER.fullmatch(word) or word.lower() in BOOLEANS for word in others
    )
    return missing | {""} | (nones if are_numbers else set())


def _placeholder(
    words: list[str], gaps: set[str], source_classes: Collection[str], is_needed: bool
) -> str | None:
    """The label that a target has on most of its rows only to fill them, such as `unknown`."""
    counts = Counter(word for word in words if word not in gaps)
    if not counts:
        return None
    ((commonest, count),) = counts.most_common(1)
    if is_needed and count == len(words) > 1:
        return commonest
    if 2 * count <= len(words) or set(counts) == {"-1", "1"}:
        return None
    classes = {plain(comparable(label)) for label in source_classes}
    known = {word for word in counts if plain(comparable(word)) in classes}
    # Where none of several labels is the source's, the classes have other names, as Y and N.
    return commonest if commonest not in known and (known or len(counts) == 1) else None


def _missing_label(entries: Entries, words: list[str], at: int) -> InputError:
    word = words[at]
    advice = f"; or {_EXACT} it is a class" if word else ""
    return InputError(
        f"{entries.place(at)} is {word or 'missing'}, but every sample needs a label, except in "
        f"the target of `predict`; leave such samples out (`relabel: {{{word!r}: null}}`){advice}"
    )


def _cut(words: list[str], threshold: float, entries: Entries) -> list[str]:
    for at, word in enumerate(words):
        if not NUMBER.fullmatch(word):
            raise InputError(f"{entries.place(at)} is {word[:40]!r}, but `threshold` needs numbers")
    return ["1" if float(word) > threshold else "0" for word in words]


def _check_classes(words: list[str], entries: Entries, origin: str) -> None:
    """Refuse labels that may be totals, measurements, or scikit-learn's mark for no label."""
    classes = sorted(set(words))
    if words[-1].lower() in _SUMMARIES and words.count(words[-1]) == 1:
        raise InputError(
            f"{entries.place(len(words) - 1)} marks a summary ({words[-1]!r}); remove its row, or "
            f"{_EXACT} it is a class"
        )
    if len(classes) > MANY_CLASSES and (have_fractions(classes) or len(classes) > len(words) / 2):
        raise InputError(
            f"{origin} has {len(classes):,} different labels in {len(words):,} samples, such as "
            f"{listing(classes[:2])}, which look like continuous values or ids; cut them at a "
            f"`threshold`, or {_EXACT} each is a class"
        )
    is_scale = classes == ["-1", "0", "1"] and 2 * words.count("-1") <= len(words)
    if len(classes) > 2 and minus_one_may_mean_unlabeled(classes) and not is_scale:
        raise InputError(
            f"{origin} has the label -1; if it marks unlabeled samples, leave them out "
            f"(`relabel: {{-1: null}}`), or {_EXACT} it is a class"
        )
