"""What a method is given, and how it is called."""

import inspect
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hdarepro.arrays import Floats, Labels
from hdarepro.errors import InputError


@dataclass(frozen=True)
class Training:
    """Everything that a method may see. It has no place for a test label."""

    X_source: Floats
    y_source: Labels
    X_unlabeled: Floats
    X_labeled: Floats
    y_labeled: Labels

    def call(self, fit: Any, *first: Any) -> Any:
        """Call `fit` or `fit_grid` on copies, so that a method that writes to them harms none."""
        named = {"X_unlabeled": self.X_unlabeled.copy()}
        if len(self.y_labeled) and accepts(fit, "X_labeled"):
            named |= {"X_labeled": self.X_labeled.copy(), "y_labeled": self.y_labeled.copy()}
        return fit(*first, self.X_source.copy(), self.y_source.copy(), **named)

    def under_control(self, control: str | None, rng: np.random.Generator) -> "Training":
        if control == "noise_source":
            scale = np.sqrt(np.mean(self.X_source**2))  # keeps penalties as strong as they were
            return replace(self, X_source=scale * rng.standard_normal(self.X_source.shape))
        if control == "shuffled_labels":
            return replace(self, y_source=rng.permutation(self.y_source))
        return self


def control_applies(control: str | None, model: Any) -> bool:
    """A control says nothing about a method that never reads what it spoils."""
    spoiled = {"noise_source": "source", "shuffled_labels": "source_labels"}
    return control is None or spoiled[control] not in getattr(model, "ignores", ())


def accepts(function: Any, name: str) -> bool:
    parameters = inspect.signature(function).parameters
    return name in parameters or any(p.kind is p.VAR_KEYWORD for p in parameters.values())


def checked_labels(predictions: Any, n_rows: int, classes: Labels) -> Labels:
    """What a method predicted, refused unless it is one known label for each row."""
    labels = np.asarray(predictions)
    if labels.shape not in ((n_rows,), (n_rows, 1)):
        raise InputError(f"predict returned shape {labels.shape} for {n_rows} rows")
    known = set(classes.tolist())
    for label in set(labels.ravel().tolist()) - known:
        raise InputError(
            f"predict returned {label!r}, which is not one of the labels {classes[:10].tolist()}"
        )
    return labels.ravel().astype(classes.dtype)
