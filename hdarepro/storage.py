"""Writing files without losing any: not the user's, and not half of one to a full disk or a kill.

Beside its outputs, a folder gets the hidden file `.hdarepro-files`, with the SHA-256 of each.
A file that does not match it is the user's, or has been edited, and is never replaced.
"""

import hashlib
import json
import logging
import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from uuid import uuid4

from hdarepro.errors import InputError

log = logging.getLogger(__name__)

RECORD = ".hdarepro-files"

_SIGNED_LABEL = re.compile(
    r"""
      [=@] | [-+/]+                            # signs alone: +, ++, +/-
    | [-+] [\d.]+ [eE] [-+] \d+                # a number with an exponent: -1e-3
    | [-+] (?! \ * [A-Za-z]{1,3} \d+ \b)       # no cell, as in -A1,
      [\w .,%°]+                               # but a number or words: -1, -ve, +5 mg
    """,
    re.VERBOSE,
)


def write_files(
    contents: Mapping[Path, bytes | str], subject: str = "", ours: Collection[str] = ()
) -> None:
    """Write these files. One that is in the way, and is not ours as we left it, is moved aside.

    So is one of ours about another `subject`, such as the predictions for another target. `ours`
    names files that the caller knows need no keeping. A link that stays is followed.
    """
    encoded = {path: _as_bytes(content) for path, content in contents.items()}
    in_the_way, files = {}, {}
    for path, content in encoded.items():
        with _explained(path):
            _check_is_plain(path)
            if path.name not in ours and (reason := _why_keep(path, content, subject)):
                in_the_way[path] = reason
            is_followed = path.is_symlink() and path not in in_the_way
            files[path.resolve() if is_followed else path] = content
    replace_files(files | _records_of(encoded, subject), in_the_way)


def replace_files(contents: Mapping[Path, bytes], kept: Mapping[Path, str] = {}) -> None:
    """Write files over whatever is there, but move the `kept` ones aside, each for its reason.

    All are first written under temporary names, so that a failure leaves the old ones whole.
    """
    staged = {path: path.parent / f".{uuid4().hex}.tmp" for path in contents}
    try:
        for path, content in contents.items():
            with _explained(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                staged[path].write_bytes(content)
                if path.exists():
                    shutil.copymode(path, staged[path])
        for path, reason in kept.items():
            with _explained(path):
                _move_aside(path, reason)
    except BaseException:
        for leftover in staged.values():
            with suppress(OSError):
                leftover.unlink()
        raise
    for path, temporary in staged.items():
        with _explained(path):
            temporary.replace(path)


def staged_files(folder: Path) -> list[Path]:
    """The files that were written, but that a kill kept from getting their names."""
    return list(folder.glob(".*.tmp"))


def check_writable(path: Path) -> None:
    """Refuse a file that could not be written, before the work that it is to hold."""
    with _explained(path):
        _check_is_plain(path)
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        with TemporaryFile(dir=folder):
            pass


def check_not_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the inputs, or a folder that holds one."""
    existing = [path for path in outputs if path.exists()]
    for read in (path for path in inputs if path.exists()):
        for written in existing:
            if written.samefile(read):
                raise InputError(
                    f"{written} is an input, so it cannot be written; give another --out"
                )
            if any(map(written.samefile, read.resolve().parents)):
                raise InputError(
                    f"{written} holds the input {read.name}, so it cannot hold the output too; "
                    "give another --out"
                )


def _as_bytes(content: bytes | str) -> bytes:
    if isinstance(content, str):
        return content.encode(errors="backslashreplace")  # it may hold an undecodable file name
    return content


def checksum(*parts: bytes | memoryview | str | Path) -> str:
    """The SHA-256 of some bytes, texts or files, one after another."""
    hashed = hashlib.sha256()
    for part in parts:
        if isinstance(part, Path):
            with part.open("rb") as file:
                hashlib.file_digest(file, lambda: hashed)
        else:
            hashed.update(_as_bytes(part) if isinstance(part, str) else part)
    return hashed.hexdigest()


def _read_record(folder: Path) -> dict[str, str]:
    """Each output's checksum, by name. Without a readable record, no file counts as ours."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / RECORD).read_bytes()))
    return {}


def _records_of(contents: Mapping[Path, bytes], subject: str) -> dict[Path, bytes]:
    """The record of each of these files' folders, with their checksums added."""
    records = {}
    for folder in {path.parent for path in contents}:
        record = _read_record(folder)
        for path, content in contents.items():
            if path.parent == folder:
                record[path.name] = f"{checksum(content)} {subject}".strip()
        records[folder / RECORD] = (json.dumps(record, indent=0, sort_keys=True) + "\n").encode()
    return records


def _check_is_plain(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"cannot write {path}: it is not a plain file; give another name")


def _why_keep(path: Path, new: bytes, subject: str) -> str | None:
    """Why the file that is there must not be replaced, if it must not."""
    present = path.read_bytes() if path.exists() else b""
    as_written = present, present.replace(b"\r\n", b"\n")  # Git may have changed its line ends
    if not present or new in as_written:
        return None
    recorded, _, about = str(_read_record(path.parent).get(path.name)).partition(" ")
    if recorded not in map(checksum, as_written):
        return "was edited, or is not known to be hdarepro's"
    return None if about == subject else "was made for other data"


def _move_aside(path: Path, reason: str) -> None:
    names = (path.with_stem(f"{path.stem}.kept-{number}") for number in count(1))
    aside = next(name for name in names if not name.exists())
    path.rename(aside)
    log.warning("%s %s; it is kept as %s", path, reason, aside)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def path_from(folder: Path, path: Path) -> str:
    """The path as a file in `folder` should spell it: relative, unless it is on another drive."""
    absolute = path.parent.resolve() / path.name  # a link keeps its name, which gives its format
    try:
        return Path(os.path.relpath(absolute, folder.resolve())).as_posix()
    except ValueError:
        return absolute.as_posix()


def inert(entry: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would compute as a formula.

    That is text which starts with =, @, + or -, unless it is a label such as -1, ++ or -ve.
    Anything but text is returned as it is.

    >>> [inert(entry) for entry in ("=A1", "-2+3", "-1", "-ve", -1)]
    ["'=A1", "'-2+3", '-1', '-ve', -1]
    """
    if not isinstance(entry, str):
        return entry
    text = entry.strip()
    is_formula = text.startswith(("=", "@", "+", "-")) and not _SIGNED_LABEL.fullmatch(text)
    return f"'{entry}" if is_formula else entry
