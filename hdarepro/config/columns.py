"""A config's columns as recipes, and whether each suits some data.

`run` and `predict` both ask here, before any work starts.
"""

import inspect
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from uuid import uuid4

import cloudpickle

from hdarepro.config.objects import Estimator, is_plain, plain
from hdarepro.config.spec import Classifier, Column, Tune
from hdarepro.errors import InputError, check_known, located
from hdarepro.methods import METHODS, Method
from hdarepro.methods.base import Sizes, unmet_requirement
from hdarepro.protocol.job import Recipe
from hdarepro.protocol.selection import Search
from hdarepro.usercode.adapters import PlainClassifier, accepts, is_instance
from hdarepro.usercode.factory import Factory, users_code
from hdarepro.usercode.fingerprint import digest
from hdarepro.usercode.lookup import built_in_factory, find_factory


@dataclass(frozen=True)
class CheckedColumn:
    """A column's recipe, and an unfitted method made from it."""

    recipe: Recipe
    model: Any

    @cached_property
    def is_cacheable(self) -> bool:
        """Whether the column is text and numbers alone. No key covers what an object does."""
        recipe = self.recipe
        grid = recipe.search.grid if recipe.search else {}
        values = [*recipe.params.values(), *(value for row in grid.values() for value in row)]
        values.append(recipe.classifier[1] if recipe.classifier else None)
        return recipe.factory.given is None and all(map(is_plain, map(_as_int, values)))

    @cached_property
    def key(self) -> str:
        """The column's part of a cache key. It holds no name, so that configs share their jobs."""
        if not self.is_cacheable:
            return uuid4().hex
        recipe, factory = self.recipe, self.recipe.factory
        settings = repr(sorted(recipe.params.items())), repr(recipe.search)
        code = factory.module, factory.name, factory.code_digest
        return digest(code, settings, recipe.train_on, recipe.control, repr(recipe.classifier))

    @property
    def parameters(self) -> dict[str, Any]:
        """The parameters that are not tuned. A built-in method's include its defaults."""
        recipe, defaults = self.recipe, {}
        if type(self.model) in METHODS.values():
            chosen = ["random_state", *(recipe.search.grid if recipe.search else ())]
            defaults = {k: v for k, v in self.model.get_params().items() if k not in chosen}
        return plain(defaults | recipe.params)

    def recipe_for(self, sizes: Sizes) -> Recipe:
        """Return the recipe with `by: auto` decided: target_cv if there are labels to hold out."""
        search = self.recipe.search
        if search is None or search.by != "auto":
            return self.recipe
        is_few = sizes.n_labeled <= sizes.n_classes and hasattr(self.model, "predict_source")
        by = "source_cv" if is_few or not sizes.n_labeled else "target_cv"
        return replace(self.recipe, search=search._replace(by=by))


def check_column(name: str, column: Column, folder: Path) -> CheckedColumn:
    """Find a column's method and make one, to refuse a wrong name or parameter early."""
    factory, params = _factory_and_params(name, column, folder)
    with located("classifier"):
        classifier = _classifier(column.classifier, folder) if column.classifier else None
    with users_code(factory):
        search = _search(column.tune, factory.load(), params)
        if search:  # an instance has a value for every parameter, also for the tuned ones
            params = {key: value for key, value in params.items() if key not in search.grid}
        recipe = Recipe(factory, params, column.train_on, search, column.control, classifier)
        checked = CheckedColumn(recipe, _first_candidate(recipe))
    if classifier and not hasattr(checked.model, "embed"):
        raise InputError("`classifier` needs a method that offers `embed`")
    if not checked.is_cacheable:
        try:
            cloudpickle.dumps(recipe)
        except Exception as error:  # pickling raises whatever the object makes it
            raise InputError(
                f"cannot be sent to a worker process ({error}); open files, locks and "
                "connections inside `fit`, not in the object or in the globals that it uses"
            ) from None
    return checked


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


def _classifier(given: Classifier, folder: Path) -> tuple[Factory, dict[str, Any]]:
    use, params = given.use, given.params
    if use == "nn":
        use, params = "sklearn.neighbors:KNeighborsClassifier", {"n_neighbors": 1} | params
    if ":" not in use or (factory := find_factory(use, folder)).user_code:
        raise InputError(f"give nn, or an installed class such as sklearn.svm:SVC, not '{use}'")
    return factory, params


def _search(tune: Tune | None, maker: Any, params: dict[str, Any]) -> Search | None:
    if tune is None:
        return None
    grid = tune.stated_grid
    if not grid:
        if not hasattr(maker, "default_grid"):
            raise InputError("has no `default_grid` for `auto`; give `tune` a `by` and a `grid`")
        grid = {key: list(row) for key, row in maker.default_grid.items() if key not in params}
    return Search(tune.by, grid, tune.folds, tune.record_grid) if grid else None


def _first_candidate(recipe: Recipe) -> Any:
    """Make the first candidate. A built-in method also checks every other value of the grid."""
    maker, grid = recipe.factory.load(), recipe.search.grid if recipe.search else {}
    for name in (*recipe.params, *grid):
        if not is_instance(maker) and not accepts(maker, name):
            check_known("parameter", name, inspect.signature(maker).parameters)
    model = recipe.first_candidate()
    if isinstance(model, Method):
        model.check_params()
        for name, values in grid.items():
            for value in values:
                other = copy(model)
                setattr(other, name, value)
                other.check_params()
    return model


def _as_int(value: Any) -> Any:
    """Return a `DefaultDim` as a plain int, and any other value as it is."""
    return int(value) if isinstance(value, int) else value


def check_suitability(
    recipe: Recipe, model: Any, sizes: Sizes, two_spaces: str | None, how_to_label: str
) -> None:
    """Refuse a method, or a way of tuning it, that needs what the data does not give.

    `model` is the recipe's unfitted method, and `two_spaces` says why the domains' features
    differ, if they do. `how_to_label` tells the user how to get labeled target rows.
    """

    def lacks(method: Any) -> str | None:
        if two_spaces and "equal_widths" in getattr(method, "requires", ()):
            return f"one feature space, but {two_spaces}"
        return unmet_requirement(method, sizes)

    if unmet := lacks(model):
        fitting = [name for name, cls in METHODS.items() if not lacks(cls())]
        advice = f"methods that fit: {', '.join(fitting)}"
        if not fitting:
            advice = f"no built-in method fits until you {how_to_label}"
        raise InputError(f"needs {unmet}; {advice}")
    _check_calls(model, sizes, how_to_label)

    by = recipe.search.by if recipe.search else None
    has_one_space = sizes.source_width == sizes.target_width and not two_spaces
    if by == "source_cv" and not (has_one_space or hasattr(model, "predict_source")):
        raise InputError("source_cv needs a method that classifies source rows; use target_cv")
    if by == "target_cv" and not sizes.n_labeled:
        raise InputError(f"target_cv needs labeled target rows; {how_to_label}")
    if by == "reverse_cv" and _needs_target_labels(model):
        raise InputError("reverse_cv is for methods that need no target labels; use target_cv")
    if by == "reverse_cv" and not has_one_space:
        raise InputError("reverse_cv needs one feature space for both domains; use target_cv")


def _needs_target_labels(model: Any) -> bool:
    """Whether a method declares so, or its `fit` cannot be called without them."""
    labeled = inspect.signature(model.fit).parameters.get("X_labeled")
    is_required = labeled is not None and labeled.default is labeled.empty
    return is_required or "labeled_target" in getattr(model, "requires", ())


def _check_calls(model: Any, sizes: Sizes, how_to_label: str) -> None:
    """Refuse a method whose `fit` or `predict` does not take the arguments that it would get."""
    if isinstance(model, PlainClassifier):
        model = model.classifier
        _check_call(model, "fit", ["X", "y"], [])
    else:
        named, hint = ["X_unlabeled"], ""
        if accepts(model.fit, "X_labeled"):
            if sizes.n_labeled:
                named += ["X_labeled", "y_labeled"]
            else:
                hint = f"; there are no labeled target rows until you {how_to_label}"
        _check_call(model, "fit", ["X_source", "y_source"], named, hint)
    _check_call(model, "predict", ["X"], [])


def _check_call(
    model: Any, function: str, positional: list[str], named: list[str], hint: str = ""
) -> None:
    try:
        inspect.signature(getattr(model, function)).bind(*positional, **dict.fromkeys(named))
    except TypeError as error:
        arguments = ", ".join([*positional, *(f"{name}=…" for name in named)])
        call = f"{type(model).__name__}.{function}({arguments})"
        raise InputError(f"cannot call {call}: {error}{hint}") from None
