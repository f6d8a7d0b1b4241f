"""A user's Python files, carried as text so that every worker runs what the cache key names."""

import importlib
import linecache
import sys
from dataclasses import dataclass
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from hdarepro.runner.fingerprint import imported_files

ENTRY = "hdarepro_user_method"  # a file called select.py must not stand in for that module


@dataclass(frozen=True)
class UserCode(MetaPathFinder, Loader):
    """An importer of some modules: their file names and source, by module name."""

    modules: dict[str, tuple[str, str]]

    @classmethod
    def read(cls, root: Path, module: str, path: Path | None = None) -> "UserCode":
        files = imported_files(root, module, path).items()
        return cls(
            {name: (str(file.absolute()), decode_source(file.read_bytes())) for name, file in files}
        )

    def load(self, module: str) -> ModuleType:
        """Import one of the modules. Other user code is unloaded, since names may clash."""
        if self not in sys.meta_path:
            for other in [finder for finder in sys.meta_path if isinstance(finder, UserCode)]:
                sys.meta_path.remove(other)
                for name in other.modules:
                    if getattr(sys.modules.get(name), "__loader__", None) is other:
                        del sys.modules[name]
            sys.meta_path.insert(0, self)
        return importlib.import_module(module)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name in self.modules:
            file = self.modules[name][0]
            spec = ModuleSpec(name, self, origin=file, is_package=file.endswith("__init__.py"))
            spec.has_location = True
            return spec
        if any(known.startswith(f"{name}.") for known in self.modules):  # a folder without __init__
            return ModuleSpec(name, None, is_package=True)
        return None

    def exec_module(self, module: ModuleType) -> None:
        file, source = self.modules[module.__name__]
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
        exec(compile(source, file, "exec", dont_inherit=True), module.__dict__)
