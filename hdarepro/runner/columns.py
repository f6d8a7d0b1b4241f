"""A config's columns as recipes, checked before any work starts."""

import inspect
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from hdarepro.config.spec import Column, Spec
from hdarepro.datasets.preprocess import pca_width
from hdarepro.errors import InputError, check_known, suggest
from hdarepro.methods import METHODS, Method
from hdarepro.methods.base import Sizes, unmet_requirement
from hdarepro.protocol.training import accepts
from hdarepro.protocol.trial import Search
from hdarepro.runner.fingerprint import ROOT, digest, module_file, own_code, package_code
from hdarepro.runner.recipe import Factory, Recipe
from hdarepro.runner.user_code import ENTRY, UserCode


def prepare(name: str, column: Column, folder: Path) -> tuple[Recipe, Any]:
    """The column's recipe, and an unfitted method made from it."""
    try:
        factory = _factory(column.use or name, folder)
    except (SyntaxError, UnicodeError) as error:
        raise InputError(f"{column.use} is not valid Python: {error}") from None
    search = Search(**column.tune.model_dump()) if column.tune else None
    recipe = Recipe(factory, column.params, column.train_on, search, column.control)
    try:
        with redirect_stdout(sys.stderr):
            return recipe, _specimen(recipe)
    except (Exception, SystemExit) as error:  # the user's code may raise anything
        raise InputError(factory.describe(error)) from None


def resolved_parameters(recipe: Recipe, model: Any) -> dict[str, Any]:
    """The parameters that stay fixed. Those of a built-in method include its defaults."""
    if type(model) not in METHODS.values():
        return recipe.params
    chosen = ["random_state", *(recipe.search.grid if recipe.search else ())]
    return {k: v for k, v in model.get_params().items() if k not in chosen} | recipe.params


def check_fit(recipe: Recipe, model: Any, spec: Spec, sizes: Sizes) -> None:
    """Refuse a method that needs what this task does not give."""
    reduced = pca_width(spec.source.preprocess + spec.target.preprocess) is not None

    def lacks(method: Any) -> str | None:
        if reduced and "equal_widths" in getattr(method, "requires", ()):
            return "one feature space, but the step pca gives each domain its own"
        return unmet_requirement(method, sizes)

    if unmet := lacks(model):
        fitting = [name for name, cls in METHODS.items() if not lacks(cls())]
        advice = f"methods that fit: {', '.join(fitting)}"
        if not fitting:
            advice = "no built-in method fits until target.labeled_per_class is set"
        raise InputError(f"needs {unmet}; {advice}")
    by = recipe.search.by if recipe.search else None
    one_space = sizes.source_width == sizes.target_width and not reduced
    if by == "source_cv" and not (one_space or hasattr(model, "predict_source")):
        raise InputError("source_cv needs a method that classifies source rows; use target_cv")
    if by == "target_cv" and sizes.n_labeled < 2 * sizes.n_classes:
        raise InputError("target_cv needs a target.labeled_per_class of 2 or more")
    if spec.metric == "divergence" and not hasattr(model, "embed"):
        raise InputError("`metric: divergence` needs a method that offers `embed`")


def _factory(use: str, folder: Path) -> Factory:
    place, colon, name = (part.strip() for part in use.rpartition(":"))
    if not colon:
        if use not in METHODS:
            raise InputError(
                f"unknown method '{use}'; {suggest(use, METHODS)} "
                "(your own needs `use: file.py:Class` or `use: package.module:Class`)"
            )
        cls = METHODS[use]
        return Factory(cls.__module__, cls.__name__, own_code(cls.__module__))
    if place.endswith(".py"):
        if not (path := folder / Path(place).expanduser()).is_file():
            raise InputError(f"there is no file {path}; paths are relative to the config")
        place, code = ENTRY, UserCode.read(path.parent, ENTRY, path)
    elif not all(part.isidentifier() for part in place.split(".")):
        raise InputError(f"write '{use}' as file.py:Class or package.module:Class")
    elif module_file(folder, place) and not place.startswith("hdarepro."):
        code = UserCode.read(folder, place)
    else:
        return Factory(place, name, digest(package_code(_installed(place)), _library_code()))
    sources = {module: source for module, (_, source) in sorted(code.modules.items())}
    return Factory(place, name, digest(sources, _library_code()), code)


def _library_code() -> list[str]:
    """A user's method may build on any of ours."""
    return [package_code(ROOT / "hdarepro" / part) for part in ("methods", "numerics")]


def _installed(module: str) -> Path:
    top = module.partition(".")[0]
    spec = find_spec(top)
    if spec is None or not (spec.submodule_search_locations or spec.has_location):
        extra = "; install hdarepro's extra `skada`" if top == "skada" else ""
        raise InputError(f"no module '{top}' is installed or beside the config{extra}")
    return Path(next(iter(spec.submodule_search_locations or [str(spec.origin)])))


def _specimen(recipe: Recipe) -> Any:
    """The first candidate. A built-in method also has every other value of the grid checked."""
    factory, grid = recipe.factory.load(), recipe.search.grid if recipe.search else {}
    for name in (*recipe.params, *grid):
        if not accepts(factory, name):
            check_known("parameter", name, inspect.signature(factory).parameters)
    first = {name: values[0] for name, values in grid.items()}
    model = recipe.make(first, seed=0)
    if isinstance(model, Method):
        for change in [{}, *({name: value} for name in grid for value in grid[name])]:
            recipe.make(first | change, seed=0).check_params()
    return model
