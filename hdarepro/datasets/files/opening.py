"""The ways in which a file fails before its format matters."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hdarepro.errors import InputError

__all__ = ["parsing", "read_lines"]


def read_lines(path: Path, encoding: str) -> list[str]:
    """The lines of a text file, each ending in a plain newline but perhaps the last."""
    _check(path)
    advice = "set `encoding` (such as cp1252 or utf-16), or `format` if it is not text"
    try:
        with path.open(encoding=encoding) as file:
            lines = file.readlines()
    except LookupError:
        raise InputError(f"{path}: '{encoding}' is not a known `encoding`") from None
    except UnicodeError:
        raise InputError(f"{path} is not {encoding} text; {advice}") from None
    if any("\0" in line for line in lines):
        raise InputError(f"{path} holds NUL bytes, so it is not {encoding} text; {advice}")
    # Only utf-8-sig and utf-16 drop the byte-order mark, which would become part of a label.
    return [line.removeprefix("\ufeff") for line in lines]


@contextmanager
def parsing(path: Path, kind: str) -> Iterator[None]:
    """Report a library's failure to parse a binary file as bad input."""
    _check(path)
    try:
        yield
    except MemoryError:
        raise InputError(f"{path} is damaged, or too large for this machine's memory") from None
    except Exception as error:  # damage surfaces as anything from zlib.error to IndexError
        cause = " ".join(str(error).split())[:100]
        raise InputError(f"{path} is cut short, damaged or not a {kind} file ({cause})") from error


def _check(path: Path) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder, not a file")
        with path.open("rb") as file:
            start = file.read(256)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if not start:
        raise InputError(f"{path} is empty")
    if start.lstrip().lower().startswith((b"<!doctype html", b"<html")):
        raise InputError(f"{path} is an HTML page, not data; download the file itself again")
