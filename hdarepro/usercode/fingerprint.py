"""Digests of the code that a job runs, so that an edit invalidates what it could change."""

import ast
import json
import platform
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, distribution, version
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

from hdarepro.storage import checksum

LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba")
ROOT = Path(__file__).parents[2]

# These list every method and every command, so they count only for code that imports from them.
_REGISTRIES = "hdarepro", "hdarepro.methods"


def digest(*parts: Any) -> str:
    """Return a hash of some JSON data. The order of a mapping counts, as a grid's breaks ties."""
    return checksum(json.dumps(parts))


@cache
def library_versions() -> dict[str, str]:
    python = ".".join(platform.python_version_tuple()[:2])
    return {"python": python, **{name: version(name) for name in LIBRARIES}}


@cache
def own_code(module: str, root: Path = ROOT) -> str:
    """Return a digest of a module of hdarepro, and of all of hdarepro that it imports."""
    files = source_files([root], module, within="hdarepro")
    if module not in files:
        raise FileNotFoundError(f"found no Python source of {module} to make a cache key from")
    return files_digest(files)


def package_code(package: Path) -> str:
    """Return a digest of all the Python files in a folder, or of one file."""
    if not package.is_dir():
        return files_digest({package.name: package})
    files = package.rglob("*.py")
    return files_digest({file.relative_to(package).as_posix(): file for file in files})


def files_digest(files: Mapping[str, Path]) -> str:
    if not files:  # it would stay the same through every edit
        raise FileNotFoundError("found no Python source to make a cache key from")
    contents = {name: file.read_bytes().replace(b"\r\n", b"\n") for name, file in files.items()}
    return digest(sorted((name, checksum(text)) for name, text in contents.items()))


def module_file(roots: Sequence[Path], module: str) -> Path | None:
    for root in roots:
        stem = root.joinpath(*module.split("."))
        for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
            if path.is_file():
                return path
    return None


def source_files(
    roots: Sequence[Path], module: str, path: Path | None = None, within: str = ""
) -> dict[str, Path]:
    """Return the module's file, and those under the roots that it imports, directly or not.

    `path` is the module's file, if its name does not lead there. `within` names the only package
    to follow.
    """
    found: dict[str, Path] = {}
    pending = {module: path} if path else {}
    pending |= _files_run_by(module, roots)
    while pending:
        name, file = pending.popitem()
        if name in found or (within and name.partition(".")[0] != within):
            continue
        found[name] = file
        package = name if file.name == "__init__.py" else name.rpartition(".")[0]
        for imported in _imports(file.read_bytes(), file.name, package):
            pending |= _files_run_by(imported, roots)
    return found


def _files_run_by(imported: str, roots: Sequence[Path]) -> dict[str, Path]:
    """Return the files that an import runs: for a.b.c, those of a and of a.b too."""
    parts = imported.split(".")
    names = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
    files = {name: file for name in names if (file := module_file(roots, name))}
    for parent in list(files)[:-1]:
        if parent in _REGISTRIES:
            del files[parent]
    return files


@cache
def _imports(source: bytes, filename: str, package: str) -> list[str]:
    """Return the full name of everything that a file imports, anywhere in it."""
    depth = len(package.split(".")) if package else 0

    def names(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= depth:
            parent = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{parent}.{alias.name}" for alias in node.names)

    return [name for node in _statements(ast.parse(source, filename)) for name in names(node)]


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a syntax tree without its expressions, which are most of it and hold no import."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _statements(child)


@cache
def own_commit() -> str | None:
    """Return the commit of hdarepro, if it runs from a clone or was installed from a repository."""
    if (ROOT / ".git").exists() and (ROOT / "pyproject.toml").exists():
        return commit_of([ROOT / "hdarepro"])
    with suppress(PackageNotFoundError):
        origin = json.loads(distribution("hdarepro").read_text("direct_url.json") or "{}")
        return origin.get("vcs_info", {}).get("commit_id")
    return None


def commit_of(paths: Sequence[Path]) -> str | None:
    """Return the commit of the repository that holds these files, marked if they differ."""

    def git(*arguments: str | Path) -> str:
        command: list[str | Path] = [
            "git",
            "--no-optional-locks",
            "-C",
            paths[0].parent,
            *arguments,
        ]
        return subprocess.run(command, capture_output=True, check=True).stdout.decode().strip()

    try:
        commit, edits = git("rev-parse", "HEAD"), git("status", "--porcelain", "--", *paths)
    except (OSError, UnicodeError, subprocess.CalledProcessError):
        return None
    return f"{commit}-dirty" if edits else commit
