"""The user's own modules, which each job imports afresh."""

import importlib
import json
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))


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
