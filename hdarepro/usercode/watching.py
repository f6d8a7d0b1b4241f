"""The files that a user's method depends on, so that the cache sees a change to any of them."""

import ast
import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from hdarepro.storage import checksum
from hdarepro.usercode.imports import is_users, users_modules

ABSENT, UNKNOWN = "absent", "changed while the job ran"

_FILE_NAME = re.compile(r"[^\0\n]{1,250}\.[A-Za-z]\w{0,15}")
_watching: list["Opened"] = []


@dataclass
class Opened:
    """The paths that this process has opened since some time."""

    since: float = field(default_factory=time.time)
    read: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)

    def checksums(self, texts: Sequence[str]) -> dict[str, str]:
        """Return a checksum of each file that was read, imported, or named in code or in `texts`.

        A compiled library or a child process opens its files unseen, but not unnamed. An installed
        package stands here as its record of installation, whose path holds its version.
        """
        modules = [file.absolute() for file in users_modules().values() if file]
        files = {Path(name) for name in self.read if is_users(name) and not name.endswith(".pyc")}
        for module in (file for file in modules if file.suffix == ".py" and file.is_file()):
            files |= _named(_literals(module, module.stat().st_mtime_ns), [module.parent, Path()])
        files |= _named(texts, [Path()]) | {*modules}
        files = {file for file in files if str(file) not in self.written and not _is_live(file)}
        loaded = {name.partition(".")[0] for name in sys.modules}
        files |= {record for record, names in _installed().items() if names & loaded}
        return {str(file): _state(file, self.since) for file in sorted(files)}


@contextmanager
def files_read() -> Iterator[Opened]:
    """Note each file that is opened within."""
    _start_listening()
    _watching.append(opened := Opened())
    try:
        yield opened
    finally:
        _watching.remove(opened)


def are_unchanged(files: dict[str, str]) -> bool:
    """Whether these files still have these checksums."""
    return all(_state(Path(file), time.time()) == old for file, old in files.items())


@cache
def _start_listening() -> None:
    sys.addaudithook(_hear)  # once, since a hook cannot be removed


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if _watching and event == "open" and not isinstance(arguments[0], int):
        path, flags = os.path.abspath(os.fsdecode(arguments[0])), arguments[2]  # noqa: PTH100
        opened = _watching[-1]
        is_new = flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL) and path not in opened.read
        (opened.written if is_new else opened.read).add(path)


def _named(texts: Sequence[str], folders: Sequence[Path]) -> set[Path]:
    names = [Path(text).expanduser() for text in texts if _FILE_NAME.fullmatch(text)]
    return {(folder / name).absolute() for name in names for folder in folders}


@cache
def _literals(module: Path, modified: int) -> list[str]:
    with suppress(SyntaxError, ValueError):
        constants = (node for node in ast.walk(ast.parse(module.read_bytes())))
        values = (node.value for node in constants if isinstance(node, ast.Constant))
        return [value for value in values if isinstance(value, str)]
    return []


def _is_live(file: Path) -> bool:
    """Whether it is the system's report on itself, which differs at each reading."""
    return file.parts[1:2] in [("proc",), ("sys",), ("dev",)]


@cache
def _installed() -> dict[Path, set[str]]:
    """The record of each installed distribution, and the top-level names that it provides."""
    found = {}
    for distribution in distributions():
        lines = (distribution.read_text("RECORD") or "").splitlines()
        names = {re.split("[/.,]", line)[0] for line in lines} - {"hdarepro"}
        for line in lines:
            if re.match(r"[^/]+\.dist-info/METADATA,", line):
                found[Path(str(distribution.locate_file(line.partition(",")[0])))] = names
    return found


def _state(file: Path, since: float) -> str:
    try:
        status = file.stat()
        if not file.is_file():
            return ABSENT
        return (
            UNKNOWN
            if status.st_mtime > since
            else _checksum(file, status.st_ctime_ns, status.st_size)
        )
    except OSError:
        return ABSENT


@cache
def _checksum(file: Path, changed: int, size: int) -> str:
    """Weights may take gigabytes, so they are read once for all the jobs."""
    return checksum(file)
