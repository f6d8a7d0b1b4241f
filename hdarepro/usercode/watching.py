"""The modules and files that a user's method depends on.

Each job imports the modules afresh, and the cache sees a change to any of the files.
"""

import ast
import importlib
import json
import os
import re
import sys
import sysconfig
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from hdarepro.storage import checksum

_PACKAGE = Path(__file__).parents[1]
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))

ABSENT, UNKNOWN = "absent", "changed while the job ran"

_FILE_NAME = re.compile(r"[^\0\n]{1,250}\.[A-Za-z]\w{0,15}")
_watching: list["Opened"] = []


@contextmanager
def fresh_imports() -> Iterator[None]:
    """Forget the user's modules that are imported within, and so their module-level state."""
    before, path, no_bytecode = set(sys.modules), list(sys.path), sys.dont_write_bytecode
    sys.dont_write_bytecode = True  # a .pyc misses an edit made within the same second
    importlib.invalidate_caches()
    try:
        yield
    finally:
        if new := sys.modules.keys() - before:
            _forget(new)
        sys.path[:], sys.dont_write_bytecode = path, no_bytecode


def _forget(names: set[str]) -> None:
    """Unload those of these modules that are the user's."""
    files = users_modules()
    # Compiled code cannot be imported twice, so a package that has some stays as it is.
    compiled = {_top(name) for name, file in files.items() if file and file.suffix != ".py"}
    for name in files.keys() & names:
        if _top(name) not in compiled:
            del sys.modules[name]


def users_modules() -> dict[str, Path | None]:
    """Return the loaded modules that are the user's, and their files. A bare folder has none."""
    found: dict[str, Path | None] = {}
    for name, module in list(sys.modules.items()):
        names = getattr(module, "__dict__", {})  # asking a lazy module would import it
        if isinstance(file := names.get("__file__"), str):
            if is_users(file):
                found[name] = Path(file)
        elif "." not in name and any(map(is_users, names.get("__path__", ()))):
            found[name] = None
    for name, module in list(sys.modules.items()):
        if _top(name) in found and not getattr(module, "__dict__", {}).get("__file__"):
            found[name] = None
    return found


@cache
def is_users(place: str) -> bool:
    """Whether a file or folder is neither Python's, nor ours, nor installed from a registry."""
    path = Path(place)
    if path.is_relative_to(_PACKAGE) or place.startswith("<"):
        return False
    if {"site-packages", "dist-packages"} & set(path.parts):
        return any(map(path.is_relative_to, _installed_from_source()))
    return not path.is_relative_to(_STANDARD_LIBRARY)


@cache
def _installed_from_source() -> set[Path]:
    """The packages that pip built from a folder or a repository, as PEP 610 records."""
    places = set()
    for distribution in distributions():
        origin = json.loads(distribution.read_text("direct_url.json") or "{}")
        is_conda = (distribution.read_text("INSTALLER") or "").startswith("conda")
        if origin.keys() & {"dir_info", "vcs_info"} and not is_conda:
            tops = {file.parts[0] for file in distribution.files or () if file.suffix == ".py"}
            places |= {Path(str(distribution.locate_file(top))) for top in tops - {".."}}
    return places


def _top(name: str) -> str:
    return name.partition(".")[0]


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
    elif _watching and event in ("os.listdir", "os.scandir") and not isinstance(arguments[0], int):
        folder = os.path.abspath(os.fsdecode(arguments[0] or "."))  # noqa: PTH100
        if folder not in map(os.path.abspath, sys.path):  # imports list those, and results go there
            _watching[-1].read.add(folder)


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
        if file.is_dir():
            return checksum(repr(sorted(each.name for each in file.iterdir())))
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
