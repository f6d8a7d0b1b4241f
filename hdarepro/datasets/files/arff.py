"""Weka's ARFF files, dense or sparse.

SciPy reads neither Weka's own quoting, nor strings, nor sparse rows. liac-arff reads no dates, and
was last released in 2020.
"""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hdarepro.datasets.files.opening import read_lines
from hdarepro.datasets.files.records import note_lines
from hdarepro.datasets.files.sheet import Sheet, check_size
from hdarepro.errors import InputError

_QUOTED = r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_COMMENT = re.compile(rf"((?<!\w){_QUOTED})|%.*")
_WEIGHT = re.compile(r"(?<=\S)[\s,]+\{\s*[\d.eE+-]+\s*\}$")
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*({_QUOTED}\s*(?=,|$)|[^,]*)")
_BETWEEN_SPACES = re.compile(rf"{_QUOTED}|[^\s,]+")  # Weka separates values by either
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class _Attribute(NamedTuple):
    name: str
    is_numeric: bool
    values: tuple[str, ...] = ()  # of a nominal attribute


def read_arff(path: Path, encoding: str | None) -> Sheet:
    """The table in an ARFF file. Nominal attributes are categorical; strings and dates are text."""
    attributes: list[_Attribute] = []
    rows: dict[int, str] | None = None
    comments, weighted = [], []
    for line, written in enumerate(read_lines(path, encoding), 1):
        text = (_COMMENT.sub(r"\1", written) if "%" in written else written).strip()
        if rows is None:
            if text.lower().startswith("@attribute"):
                attributes.append(_attribute(f"{path}, line {line}", text))
            elif text.lower().startswith("@data"):
                rows = {}
        elif text:
            rows[line] = _WEIGHT.sub("", text) if text.endswith("}") else text
            if rows[line] != text:
                weighted.append(line)
        elif written.strip():
            comments.append(line)
    if not attributes or not rows:
        raise InputError(
            f"{path} is cut short or not an ARFF file: it needs @attribute lines, then @data and "
            "rows; correct it, or set `format`"
        )
    if any(text.startswith("{") for text in rows.values()):
        check_size(len(rows), len(attributes), str(path))
    # Weka declares a column of zeros and ones as nominal too; as numbers it means the same.
    nominal = [
        at for at, one in enumerate(attributes) if one.values and set(one.values) != {"0", "1"}
    ]
    note_lines(f"{path}: skipped comments", comments)
    note_lines(f"{path}: the samples' weights are not used", weighted)
    return Sheet(
        str(path),
        _columns(path, rows, attributes),
        names=[attribute.name.strip() for attribute in attributes],
        categorical=frozenset(nominal),
        lines=list(rows),
        is_text=True,
    )


def _attribute(where: str, text: str) -> _Attribute:
    if match := _ATTRIBUTE.fullmatch(text):
        name, kind = _unquoted(match[1]), match[2]
        if kind.startswith("{") and kind.endswith("}"):
            split = _BETWEEN_COMMAS if "," in kind else _BETWEEN_SPACES
            return _Attribute(name, False, tuple(map(_unquoted, split.findall(kind[1:-1]))))
        if kind.lower().startswith(("numeric", "real", "integer")):
            return _Attribute(name, True)
        if kind.lower().startswith(("string", "date")):
            return _Attribute(name, False)
    raise InputError(
        f"{where} is cut short, or declares no numeric, nominal, string or date attribute; "
        "correct it, and give each part of a relational attribute a column of its own"
    )


def _columns(path: Path, rows: dict[int, str], attributes: list[_Attribute]) -> list[Any]:
    # A sparse row leaves out each 0, and each nominal attribute's first value.
    columns = [
        np.zeros(len(rows))
        if one.is_numeric
        else np.full(len(rows), one.values[0] if one.values else "", dtype=object)
        for one in attributes
    ]
    allowed = [{"", "?", *one.values} if one.values else None for one in attributes]
    for row, (line, text) in enumerate(rows.items()):
        for at, value in _row(f"{path}, line {line}", text, len(attributes)).items():
            known = allowed[at]
            try:
                if known and value not in known:
                    raise ValueError(value)
                columns[at][row] = np.nan if value in ("", "?") else value
            except ValueError:
                raise InputError(
                    f"{path}, line {line} has {value[:40]!r} for {attributes[at].name[:40]!r}, "
                    "which its @attribute line does not allow; correct it, or write ? if it is "
                    "missing"
                ) from None
    return columns


def _row(where: str, text: str, width: int) -> dict[int, str]:
    """The values that a line states, by the position of their attribute."""
    if text.startswith("{"):
        tokens = _BETWEEN_SPACES.findall(text[1:-1])
        indices = [int(token) for token in tokens[::2] if re.fullmatch("[0-9]{1,9}", token)]
        is_whole = text.endswith("}") and 2 * len(set(indices)) == len(tokens)
        if not is_whole or max(indices, default=0) >= width:
            raise InputError(
                f"{where} is cut short, or not a sparse row such as {{0 1.5, 3 yes}} with "
                f"different indices below {width}; correct it"
            )
        return dict(zip(indices, map(_unquoted, tokens[1::2]), strict=True))
    values = _BETWEEN_SPACES.findall(text)
    if len(values) != width:  # other programs leave values empty, or spaces unquoted
        values = _BETWEEN_COMMAS.findall(text)
    if len(values) != width:
        raise InputError(
            f"{where} has {len(values)} values, but the file declares {width} attributes; "
            "complete or remove the line"
        )
    return dict(enumerate(map(_unquoted, values)))


def _unquoted(value: str) -> str:
    value = value.strip()
    if len(value) < 2 or value[0] not in "'\"" or value[-1] != value[0]:
        return value
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), value[1:-1])
