"""Other libraries' estimators behind the `fit` and `predict` of a method."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np
from sklearn import config_context

from hdarepro.arrays import Floats, Labels
from hdarepro.errors import InputError
from hdarepro.protocol.training import accepts


def build(
    factory: Callable[..., Any], params: Mapping[str, Any], train_on: str | None, seed: int
) -> Any:
    """A fresh method, with the cell's seed as its `random_state` unless `params` has one."""
    seeded = "random_state" in inspect.signature(factory).parameters
    model = factory(**({"random_state": seed} if seeded else {}) | dict(params))
    name = type(model).__name__
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise InputError(f"{name} needs the methods `fit` and `predict`")
    takes = inspect.signature(model.fit).parameters
    if _is_skada(model) or "X_unlabeled" in takes:
        if train_on:
            raise InputError(f"`train_on` is for plain classifiers, and {name} is not one")
        return model if "X_unlabeled" in takes else Skada(model)
    if train_on:
        return PlainClassifier(model, train_on)
    if accepts(model.fit, "X_unlabeled") and "X" not in takes:
        return model
    raise InputError(
        f"{name}.fit takes no X_unlabeled; for a plain classifier, set `train_on` to source, "
        "target or both"
    )


class PlainClassifier:
    """A scikit-learn classifier on the labeled rows of the source, the target or both."""

    def __init__(self, classifier: Any, train_on: str) -> None:
        self.classifier, self.train_on = classifier, train_on
        self.requires = {
            "source": {"equal_widths"},
            "target": {"labeled_target"},
            "both": {"equal_widths", "labeled_target"},
        }[train_on]
        self.ignores = {"source", "source_labels"} if train_on == "target" else set()

    def fit(self, X_source: Floats, y_source: Labels, **target: Any) -> Self:
        parts = [] if self.train_on == "target" else [(X_source, y_source)]
        if self.train_on != "source":
            parts.append((target["X_labeled"], target["y_labeled"]))
        self.classifier.fit(*map(np.concatenate, zip(*parts, strict=True)))
        return self

    def predict(self, X: Floats) -> Labels:
        return self.classifier.predict(X)


class Skada:
    """A skada estimator, without target labels.

    skada reads the label −1 as unlabeled, writes into y, and wants the source rows first.
    """

    requires = frozenset({"equal_widths", "unlabeled_target"})
    SOURCE, TARGET = 1, -2

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X_source: Floats, y_source: Labels, X_unlabeled: Floats, **labeled: Any) -> Self:
        self.classes_, codes = np.unique(y_source, return_inverse=True)
        X = np.vstack([X_source, labeled.get("X_labeled", X_unlabeled[:0]), X_unlabeled])
        y = np.concatenate([codes, np.full(len(X) - len(codes), -1)])
        with config_context(enable_metadata_routing=True):
            self.estimator.fit(X, y, sample_domain=np.where(y < 0, self.TARGET, self.SOURCE))
        return self

    def predict(self, X: Floats) -> Labels:
        return self._predict(X, self.TARGET)

    def predict_source(self, X: Floats) -> Labels:
        return self._predict(X, self.SOURCE, allow_source=True)

    def _predict(self, X: Floats, domain: int, **options: bool) -> Labels:
        with config_context(enable_metadata_routing=True):
            codes = self.estimator.predict(X, sample_domain=np.full(len(X), domain), **options)
        return self.classes_[np.asarray(codes, int)]


def _is_skada(model: Any) -> bool:
    parts = [model, *(step for _, step in getattr(model, "steps", ()))]
    return any(cls.__module__.startswith("skada.") for part in parts for cls in type(part).__mro__)
