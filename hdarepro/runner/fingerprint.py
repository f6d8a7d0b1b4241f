"""Digests of the code that a cell runs, so that an edit invalidates what it could change."""

import ast
import hashlib
import json
import platform
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba")
ROOT = Path(__file__).parents[2]


def digest(*parts: Any) -> str:
    """The order of a mapping counts: a grid's order breaks its ties."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


@cache
def library_versions() -> dict[str, str]:
    python = ".".join(platform.python_version_tuple()[:2])
    return {"python": python, **{name: version(name) for name in LIBRARIES}}


@cache
def own_code(module: str) -> str:
    """A module of this package and all that it imports. The registry would add every method."""
    files = imported_files(ROOT, module, within="hdarepro")
    return files_digest(path for path in files.values())


@cache
def package_code(package: Path) -> str:
    return files_digest(package.rglob("*.py") if package.is_dir() else [package])


def files_digest(paths: Iterable[Path]) -> str:
    contents = (path.read_bytes().replace(b"\r\n", b"\n") for path in paths)
    return digest(sorted(hashlib.sha256(content).hexdigest() for content in contents))


def module_file(root: Path, module: str) -> Path | None:
    stem = root.joinpath(*module.split("."))
    options = stem / "__init__.py", stem.with_name(f"{stem.name}.py")
    return next((path for path in options if path.is_file()), None)


def imported_files(
    root: Path, module: str, path: Path | None = None, within: str | None = None
) -> dict[str, Path]:
    """The module's file, and those under `root` that it imports, directly or not.

    With `within`, only that package's plain modules are followed, and not its `__init__` files.
    """
    found: dict[str, Path] = {}
    pending = [(module, path or module_file(root, module))]
    while pending:
        name, file = pending.pop()
        if file is None or name in found:
            continue
        if within and (file.name == "__init__.py" or not name.startswith(f"{within}.")):
            continue
        found[name] = file
        package = name if file.name == "__init__.py" else name.rpartition(".")[0]
        for imported in (name, *_imports(file.read_bytes(), file.name, package)):
            parts = imported.split(".")
            for end in range(1, len(parts) + 1):
                pending.append((part := ".".join(parts[:end]), module_file(root, part)))
    return found


@cache
def _imports(source: bytes, filename: str, package: str) -> list[str]:
    def names(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{parent}.{alias.name}" for alias in node.names)

    return [name for node in ast.walk(ast.parse(source, filename)) for name in names(node)]
