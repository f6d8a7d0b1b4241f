"""How a worker makes a column's method."""

import importlib
import traceback
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sklearn import config_context

from hdarepro.errors import InputError, printable, suggest
from hdarepro.protocol.selection import Search
from hdarepro.usercode.adapters import build
from hdarepro.usercode.files import UserCode
from hdarepro.usercode.imports import is_users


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
        if self.given is not None:
            return self.given
        with config_context():  # importing skada switches on metadata routing for everyone
            module = importlib.import_module(self.module)
        if not callable(found := getattr(module, self.name, None)):
            classes = [name for name, value in vars(module).items() if isinstance(value, type)]
            raise InputError(f"there is no class '{self.name}'; {suggest(self.name, classes)}")
        return found


@dataclass(frozen=True)
class Recipe:
    factory: Factory
    params: dict[str, Any]
    train_on: str | None
    search: Search | None
    control: str | None

    def make(self, candidate: Mapping[str, Any], seed: int) -> Any:
        return build(self.factory.load(), {**self.params, **candidate}, self.train_on, seed)


def describe(error: BaseException) -> str:
    """An error as one line, with its place if that is in the user's own code."""
    text = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    if isinstance(error, MemoryError):
        text = f"out of memory ({error}); use fewer rows or features, or fewer --jobs"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_users(f.filename)]
    frames = [frame for frame in frames if Path(frame.filename).suffix == ".py"]  # not Cython's
    place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
    return printable(" ".join(text.split())[:500] + place)
