"""A method's class, in a form that any process can import."""

import importlib
import linecache
import sys
import traceback
from bdb import BdbQuit
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from sklearn import config_context

from hdarepro.errors import DEBUGGING, InputError, printable, suggest
from hdarepro.usercode.watching import fresh_imports, is_users


@dataclass(frozen=True)
class UserCode(MetaPathFinder, Loader):
    """An importer of a user's Python files.

    It carries them as text, so that every worker runs the code that the cache key covers.
    """

    modules: dict[str, tuple[str, str]]  # each one's file and source, by name
    roots: tuple[str, ...]  # the folders that they were found in

    @contextmanager
    def importable(self) -> Iterator[None]:
        """Let `import` find these modules.

        The roots join `sys.path` too, for processes that the method starts itself.
        """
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


@dataclass(frozen=True)
class Factory:
    """A class or function that makes a method, by name; or the object that a notebook gave."""

    module: str
    name: str
    code_digest: str
    user_code: UserCode | None = None
    given: Any = None

    @property
    def is_built_in(self) -> bool:
        return self.module.startswith("hdarepro.") and self.given is None

    def importable(self) -> AbstractContextManager[None]:
        return self.user_code.importable() if self.user_code else nullcontext()

    def load(self) -> Any:
        """Return the class, function or instance. Call it within `importable`."""
        if self.given is not None:
            return self.given
        with config_context():  # importing skada switches on metadata routing for everyone
            module = importlib.import_module(self.module)
        if not callable(found := getattr(module, self.name, None)):
            classes = [name for name, value in vars(module).items() if isinstance(value, type)]
            raise InputError(f"there is no class '{self.name}'; {suggest(self.name, classes)}")
        return found


@contextmanager
def users_code(factory: Factory) -> Iterator[None]:
    """Run a method's own code in this process.

    What it prints goes to stderr, and whatever it raises becomes an InputError.
    """
    imports = nullcontext() if factory.is_built_in else fresh_imports()
    try:
        with redirect_stdout(sys.stderr), imports, factory.importable():
            yield
    except (Exception, SystemExit) as error:
        raise InputError(describe(error)) from None


def describe(error: BaseException) -> str:
    """Return an error as one line, with its place if that is in the user's own code.

    For a user who is debugging, print it whole as well.
    """
    if DEBUGGING.get():
        if isinstance(error, BdbQuit):
            raise KeyboardInterrupt from None
        traceback.print_exception(error)
    text = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if isinstance(error, BdbQuit):
        text = "a breakpoint needs --debug"
    if isinstance(error, MemoryError):
        text = f"out of memory ({error}); use fewer rows or features, or fewer --jobs"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_users(f.filename)]
    frames = [frame for frame in frames if Path(frame.filename).suffix == ".py"]  # not Cython's
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return printable(" ".join(text.split())[:500] + place)
