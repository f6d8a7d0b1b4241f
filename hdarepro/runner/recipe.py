"""How a worker makes a column's method."""

import importlib
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sklearn import config_context

from hdarepro.errors import InputError, suggest
from hdarepro.protocol.adapters import build
from hdarepro.protocol.trial import Search
from hdarepro.runner.user_code import UserCode


@dataclass(frozen=True)
class Factory:
    """A class or function that makes a method."""

    module: str
    name: str
    code_digest: str
    user_code: UserCode | None = None

    def load(self) -> Callable[..., Any]:
        load = self.user_code.load if self.user_code else importlib.import_module
        with config_context():  # importing skada switches on metadata routing for everyone
            module = load(self.module)
        if not callable(found := getattr(module, self.name, None)):
            classes = [name for name, value in vars(module).items() if isinstance(value, type)]
            raise InputError(f"there is no class '{self.name}'; {suggest(self.name, classes)}")
        return found

    def describe(self, error: BaseException) -> str:
        """An error as one line, with its place if that is in the user's own code."""
        text = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        files = [file for file, _ in self.user_code.modules.values()] if self.user_code else []
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in files]
        place = f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
        return " ".join(text.split())[:500] + place


@dataclass(frozen=True)
class Recipe:
    factory: Factory
    params: dict[str, Any]
    train_on: str | None
    search: Search | None
    control: str | None

    def make(self, candidate: Mapping[str, Any], seed: int) -> Any:
        return build(self.factory.load(), {**self.params, **candidate}, self.train_on, seed)
