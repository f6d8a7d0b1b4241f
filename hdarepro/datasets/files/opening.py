"""Open a data file, unpack it, and say plainly why it cannot be read."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from webencodings import decode

from hdarepro.errors import InputError

COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma}


def plain_suffix(name: str) -> str:
    """The suffix that names the format: .csv for data.CSV.gz."""
    path = Path(name.lower())
    return Path(path.stem).suffix if path.suffix in COMPRESSIONS else path.suffix


def read_lines(path: Path, encoding: str | None) -> list[str]:
    """The lines of a text file, each ending in a plain newline but perhaps the last."""
    name = encoding or "UTF-8"
    advice = "set `encoding` (such as cp1252 or utf-16), or `format` if it is not text"
    with opened(path, f"a {path.suffix} file") as stream:
        content = stream.read()
    try:
        text = content.decode(encoding) if encoding else decode(content, name, "strict")[0]
    except LookupError:
        raise InputError(f"{path}: '{encoding}' is not a known `encoding`") from None
    except UnicodeError:
        raise InputError(f"{path} is not {name} text; {advice}") from None
    if "\0" in text:
        raise InputError(f"{path} holds NUL bytes, so it is not {name} text; {advice}")
    # A byte-order mark that is left, as in files that were joined, would become part of a label.
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    return re.findall(r"[^\n]*\n|[^\n]+", text)


@contextmanager
def opened(path: Path, kind: str) -> Iterator[Any]:
    """The file's bytes, decompressed. A library's failure to parse them becomes bad input."""
    _check(path)
    try:
        with COMPRESSIONS.get(path.suffix.lower(), io).open(path, "rb") as stream:
            yield stream
    except InputError:
        raise
    except ImportError:
        raise InputError(f"to read {path}, run: pip install openpyxl pyarrow") from None
    except MemoryError:
        raise InputError(f"{path} is damaged, or too large for this machine's memory") from None
    except Exception as error:  # damage surfaces as anything from zlib.error to IndexError
        cause = " ".join(str(error).split())[:100]
        raise InputError(f"{path} is cut short, damaged or not {kind} ({cause})") from error


def _check(path: Path) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder, not a file")
        with path.open("rb") as file:
            start = file.read(256)
    except (OSError, ValueError) as error:  # ValueError: a NUL in the path
        advice = ""
        if "\\" in str(path) or not str(path).isprintable():
            advice = "; write a path with / in place of each backslash"
        raise InputError(
            f"cannot read {path}: {getattr(error, 'strerror', error)}{advice}"
        ) from None
    if not start:
        raise InputError(f"{path} is empty")
    if start.lstrip().lower().startswith((b"<!doctype html", b"<html")):
        raise InputError(f"{path} is an HTML page, not data; download the file itself again")
