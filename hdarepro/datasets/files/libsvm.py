"""LIBSVM text: `label index:value index:value ...` on each line."""

import re
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from hdarepro.datasets.files.opening import read_lines
from hdarepro.datasets.files.records import note_lines
from hdarepro.datasets.files.sheet import Entries, Sheet, check_size
from hdarepro.datasets.files.spec import DataFile
from hdarepro.errors import InputError

_LABEL = re.compile(r"[^\s,;|]+(;[\d.]+)*")
_PAIR = re.compile(r"(qid|\d+):[+-]?([\d.]+(e[+-]?\d+)?|inf|nan)", re.IGNORECASE)


def is_libsvm(lines: list[str]) -> bool:
    """Whether the first line that has more than a label goes on with index:value pairs."""
    for text in lines:
        label, *pairs = text.partition("#")[0].split() or ["0"]
        if not _LABEL.fullmatch(label):
            return False
        if pairs:
            return bool(_PAIR.fullmatch(pairs[0]))
    return False


def read_libsvm(path: Path, spec: DataFile) -> Sheet:
    """The samples in a LIBSVM file, made dense."""
    # The labels are split off, since scikit-learn takes only numbers for them.
    lines, labels, pairs, comments = [], [], [], []
    for line, text in enumerate(read_lines(path, spec.encoding), 1):
        if tokens := text.partition("#")[0].split():
            if "," in tokens[0]:
                raise InputError(
                    f"{path}, line {line} starts with {tokens[0][:40]!r}, not with one label; "
                    "correct it, or set `format`"
                )
            has_label = ":" not in tokens[0]
            lines.append(line)
            labels.append(tokens.pop(0) if has_label else "")
            pairs.append(" ".join(tokens))
        elif text.strip():
            comments.append(line)
    X = _matrix(path, lines, pairs)
    if not X.nnz:
        raise InputError(f"{path} has no index:value pairs; set `format` if it is not LIBSVM text")

    def line_of(entry: np.intp) -> str:
        return f"{path}, line {lines[np.searchsorted(X.indptr, entry, side='right') - 1]}"

    lowest, highest = int(X.indices.min()), int(X.indices.max())
    first = min(lowest, 1) if spec.first_index is None else spec.first_index
    width = spec.width or highest + 1 - first
    if lowest < first:
        raise InputError(f"{line_of(X.indices.argmin())} has index 0, but `first_index` is 1")
    if highest - first >= width:
        raise InputError(
            f"{line_of(X.indices.argmax())} has index {highest}, beyond `width: {width}`"
        )
    check_size(len(lines), width, str(path))
    matrix = sparse.csr_array((X.data, X.indices - first, X.indptr), shape=(len(lines), width))
    label_entries = Entries(np.array(labels), lambda at: f"{path}, line {lines[at]}: the label")
    note_lines(f"{path}: skipped comments", comments)
    return Sheet(
        str(path),
        matrix.toarray().T,
        labels=label_entries,
        lines=lines,
        is_text=True,
        first_index=first,
    )


def _matrix(path: Path, lines: list[int], pairs: list[str]) -> Any:
    """A CSR matrix whose columns are the indices as written."""
    try:
        return _parsed(pairs)
    except (ValueError, OverflowError):
        # scikit-learn wants ascending indices, and does not say which line is wrong.
        return _parsed(
            [
                _in_order(f"{path}, line {line}", text)
                for line, text in zip(lines, pairs, strict=True)
            ]
        )


def _in_order(where: str, pairs: str) -> str:
    """One line's pairs by ascending index, or a refusal that names the line."""
    try:
        tokens = [token for token in pairs.split() if not token.startswith("qid:")]
        ordered = " ".join(sorted(tokens, key=lambda token: int(token.partition(":")[0])))
        _parsed([ordered])
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"{where} is not a label and distinct index:value pairs, such as 3:0.5 "
            f"({str(error)[:100]}); correct it, or set `format`"
        ) from None
    return ordered


def _parsed(pairs: list[str]) -> Any:
    from sklearn.datasets import load_svmlight_file  # slow to import

    content = "".join(f"0 {text}\n" for text in pairs).encode()
    return load_svmlight_file(BytesIO(content), zero_based=True)[0]
