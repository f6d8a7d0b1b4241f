"""Finding what a column's `use` names: a built-in method, or a class in a file or a module."""

import ast
import os
import sys
import sysconfig
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import decode_source, find_spec
from pathlib import Path

from hdarepro.errors import InputError, suggest
from hdarepro.methods import METHODS
from hdarepro.usercode.factory import Factory, UserCode
from hdarepro.usercode.fingerprint import (
    ROOT,
    digest,
    module_file,
    own_code,
    package_code,
    source_files,
)
from hdarepro.usercode.watching import is_users

ALIAS = "hdarepro_user_method"  # a file called select.py must not stand in for that module


def built_in_factory(cls: type) -> Factory:
    return Factory(cls.__module__, cls.__name__, own_code(cls.__module__))


def find_factory(use: str, folder: Path) -> Factory:
    """Return the factory that `use` names, without running any of its code."""
    place, colon, name = (part.strip() for part in use.rpartition(":"))
    if not colon:
        if use not in METHODS:
            raise InputError(
                f"unknown method '{use}'; {suggest(use, METHODS)} "
                "(your own needs `use: file.py:Class` or `use: package.module:Class`)"
            )
        return built_in_factory(METHODS[use])
    try:
        if place.endswith(".py"):
            return _from_file(folder / Path(place).expanduser(), name, folder)
        if not all(part.isidentifier() for part in place.split(".")):
            raise InputError(f"write '{use}' as file.py:Class or package.module:Class")
        if module_file([folder], place) and not place.startswith("hdarepro."):
            return _carried([folder], place, name)
    except (SyntaxError, UnicodeError) as error:
        raise InputError(f"{use} is not valid Python: {error}") from None
    return Factory(place, name, digest(package_code(_installed(place)), _surroundings()))


def _from_file(path: Path, name: str, folder: Path) -> Factory:
    """Return a file's factory, in a module so named that the file's relative imports work."""
    if not path.is_file():
        raise InputError(f"there is no file {path}; paths are relative to the config")
    path = Path(os.path.normpath(path.absolute()))
    imports = (n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.ImportFrom))
    depth = min(max((node.level for node in imports), default=0), len(path.parents) - 1)
    while depth < len(path.parents) - 1 and (path.parents[depth] / "__init__.py").is_file():
        depth += 1
    root = path.parents[depth]
    parts = path.relative_to(root).with_suffix("").parts
    roots = list(dict.fromkeys([root, path.parent, folder.absolute()]))
    if depth and module_file([path.parent], parts[0]):  # it would stand in for its own package
        roots.remove(path.parent)
    if "." in "".join(parts) or _is_taken(parts[0]):
        return _carried(roots, ALIAS, name, path)
    return _carried(roots, ".".join(parts).removesuffix(".__init__"), name)


def _is_taken(top: str) -> bool:
    """Whether Python or an installed package has a module of this name."""
    installed = [entry for entry in sys.path if not is_users(str(Path(entry).absolute()))]
    is_ours = top == "hdarepro"
    return is_ours or top in sys.stdlib_module_names or bool(PathFinder.find_spec(top, installed))


def _carried(roots: list[Path], module: str, name: str, path: Path | None = None) -> Factory:
    """Return a factory that carries the text of its module, and of the local ones it imports."""
    files = source_files(roots, module, path)
    modules = {
        each: (str(file.absolute()), decode_source(file.read_bytes()))
        for each, file in sorted(files.items())
        if each.partition(".")[0] != "hdarepro"
    }
    code = UserCode(modules, tuple(str(root.absolute()) for root in roots))
    return Factory(module, name, digest(modules, code.roots, _surroundings()), code)


def _surroundings() -> list[object]:
    """Return what else decides a user's method: the code of ours, and its search path."""
    folders = (str(Path(entry).absolute()) for entry in sys.path)
    scripts = sysconfig.get_path("scripts")
    searched = [f for f in folders if is_users(f) and f != scripts and Path(f).is_dir()]
    return [_library_code(), searched]


@cache
def _library_code() -> list[str]:
    return [package_code(ROOT / "hdarepro" / part) for part in ("methods", "numerics")]


def _installed(module: str) -> Path:
    """Return the folder or file of the installed package that holds this module."""
    top = module.partition(".")[0]
    spec = None if top == "__main__" else find_spec(top)
    if spec is None or not (spec.submodule_search_locations or spec.has_location):
        hints = {
            "skada": "; install hdarepro's extra `skada`",
            "__main__": "; give the class itself as `use`",
        }
        raise InputError(f"no module '{top}' is installed or beside the config{hints.get(top, '')}")
    return Path(next(iter(spec.submodule_search_locations or [str(spec.origin)])))
