"""A config's columns as recipes, checked before any work starts."""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

import cloudpickle

from hdarepro.config.objects import Estimator, is_plain, plain
from hdarepro.config.spec import Column, Tune
from hdarepro.errors import InputError, check_known
from hdarepro.methods import METHODS, Method
from hdarepro.methods.base import Sizes
from hdarepro.planning.factories import built_in_factory, find_factory
from hdarepro.planning.fingerprint import digest
from hdarepro.protocol.recipe import Factory, Recipe, describe
from hdarepro.protocol.selection import Search
from hdarepro.usercode.adapters import accepts, is_instance
from hdarepro.usercode.imports import fresh_imports


@dataclass(frozen=True)
class Prepared:
    """A column's recipe, and an unfitted method made from it."""

    recipe: Recipe
    model: Any

    @cached_property
    def is_cacheable(self) -> bool:
        """No key could cover all that decides what a Python object does."""
        recipe = self.recipe
        grid = recipe.search.grid if recipe.search else {}
        values = [*recipe.params.values(), *(value for row in grid.values() for value in row)]
        return recipe.factory.given is None and all(map(is_plain, map(_as_int, values)))

    @cached_property
    def key(self) -> str:
        """No name of an experiment or a column is in it, so configs share their jobs."""
        if not self.is_cacheable:
            return uuid4().hex
        recipe, factory = self.recipe, self.recipe.factory
        settings = repr(sorted(recipe.params.items())), repr(recipe.search)
        code = factory.module, factory.name, factory.code_digest
        return digest(code, settings, recipe.train_on, recipe.control)

    @property
    def parameters(self) -> dict[str, Any]:
        """Those that stay fixed. A built-in method's include its defaults."""
        recipe, defaults = self.recipe, {}
        if type(self.model) in METHODS.values():
            chosen = ["random_state", *(recipe.search.grid if recipe.search else ())]
            defaults = {k: v for k, v in self.model.get_params().items() if k not in chosen}
        return plain(defaults | recipe.params)

    def recipe_for(self, sizes: Sizes) -> Recipe:
        """The recipe with `by: auto` decided: on the target's labels, where they can validate."""
        search = self.recipe.search
        if search is None or search.by != "auto":
            return self.recipe
        is_few = sizes.n_labeled <= sizes.n_classes and hasattr(self.model, "predict_source")
        by = "source_cv" if is_few or not sizes.n_labeled else "target_cv"
        return replace(self.recipe, search=search._replace(by=by))


def prepare(name: str, column: Column, folder: Path) -> Prepared:
    factory, params = _factory_and_params(name, column, folder)
    with users_code(factory):
        search = _search(column.tune, factory.load(), params)
        if search:  # an instance has a value for every parameter, also for the tuned ones
            params = {key: value for key, value in params.items() if key not in search.grid}
        recipe = Recipe(factory, params, column.train_on, search, column.control)
        prepared = Prepared(recipe, _specimen(recipe))
    if not prepared.is_cacheable:
        try:
            cloudpickle.dumps(recipe)
        except Exception as error:  # pickling raises whatever the object makes it
            raise InputError(
                f"cannot be sent to a worker process ({error}); open files, locks and "
                "connections inside `fit`, not in the object or in the globals that it uses"
            ) from None
    return prepared


@contextmanager
def users_code(factory: Factory) -> Iterator[None]:
    """Run a method's own code in this process. It may print, and it may raise anything."""
    try:
        with redirect_stdout(sys.stderr), fresh_imports(), factory.importable():
            yield
    except (Exception, SystemExit) as error:
        raise InputError(describe(error)) from None


def _factory_and_params(name: str, column: Column, folder: Path) -> tuple[Factory, dict[str, Any]]:
    if not isinstance(column.use, Estimator):
        return find_factory(column.use or name, folder), column.params
    given = column.use.given
    if any(given is cls for cls in METHODS.values()):
        return built_in_factory(given), column.params
    if type(given) in METHODS.values():  # its parameters say all about it, so it can be cached
        defaults = type(given)().get_params()
        stated = {
            key: value
            for key, value in given.get_params(deep=False).items()
            if type(value) is not type(defaults[key]) or value != defaults[key]
        }
        return built_in_factory(type(given)), stated | column.params
    return Factory("", plain(given), "", given=given), column.params


def _search(tune: Tune | None, maker: Any, params: dict[str, Any]) -> Search | None:
    if tune is None:
        return None
    grid = tune.stated_grid
    if not grid:
        if not hasattr(maker, "default_grid"):
            raise InputError("has no `default_grid` for `auto`; give `tune` a `by` and a `grid`")
        grid = {key: list(row) for key, row in maker.default_grid.items() if key not in params}
    return Search(tune.by, grid, tune.folds, tune.record_grid) if grid else None


def _specimen(recipe: Recipe) -> Any:
    """The first candidate. A built-in method also has every other value of the grid checked."""
    maker, grid = recipe.factory.load(), recipe.search.grid if recipe.search else {}
    for name in (*recipe.params, *grid):
        if not is_instance(maker) and not accepts(maker, name):
            check_known("parameter", name, inspect.signature(maker).parameters)
    model = recipe.make({name: values[0] for name, values in grid.items()}, seed=0)
    if isinstance(model, Method):
        model.check_params()
        for name, values in grid.items():
            for value in values:
                setattr(other := copy(model), name, value)
                other.check_params()
    return model


def _as_int(value: Any) -> Any:
    """A default dimension is an int of a class of its own."""
    return int(value) if isinstance(value, int) else value
