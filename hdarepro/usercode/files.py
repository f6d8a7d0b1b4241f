"""A user's Python files, carried as text so that every worker runs what the cache key names."""

import linecache
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any


@dataclass(frozen=True)
class UserCode(MetaPathFinder, Loader):
    """An importer of some modules."""

    modules: dict[str, tuple[str, str]]  # each one's file and source, by name
    roots: tuple[str, ...]  # the folders that they were found in

    @contextmanager
    def importable(self) -> Iterator[None]:
        """The roots are on the path too, for processes that the method starts itself."""
        path = list(sys.path)
        sys.meta_path.insert(0, self)
        sys.path += self.roots
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            sys.path[:] = path

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name in self.modules:
            file = Path(self.modules[name][0])
            spec = ModuleSpec(name, self, origin=str(file))
            spec.has_location = True
            if file.name == "__init__.py":
                spec.submodule_search_locations = [str(file.parent)]
            return spec
        if any(known.startswith(f"{name}.") for known in self.modules):  # a folder without __init__
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [
                str(Path(root, *name.split("."))) for root in self.roots
            ]
            return spec
        return None

    def exec_module(self, module: ModuleType) -> None:
        file, source = self.modules[module.__name__]
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        exec(compile(source, file, "exec", dont_inherit=True), module.__dict__)
