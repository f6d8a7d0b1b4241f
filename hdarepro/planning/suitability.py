"""Whether a method suits some data. `run` and `predict` both ask here, before any work starts."""

import inspect
from typing import Any

from hdarepro.errors import InputError
from hdarepro.methods import METHODS
from hdarepro.methods.base import Sizes, unmet_requirement
from hdarepro.protocol.recipe import Recipe
from hdarepro.usercode.adapters import PlainClassifier, accepts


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
