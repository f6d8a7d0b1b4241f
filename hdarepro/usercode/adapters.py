"""Any method behind one `fit` and `predict`, and checks of everything that it returns."""

import inspect
import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.pipeline import Pipeline

from hdarepro.arrays import Floats, Labels
from hdarepro.errors import InputError, check_known, printable
from hdarepro.names import SCORES

Diagnostic = tuple[int, str, float]


def checked_predictions(returned: Any, n_rows: int, classes: Labels, by: str = "predict") -> Labels:
    """Return a method's predictions, or refuse them unless each row has one known label."""
    labels = np.asarray(returned)
    if labels.shape not in ((n_rows,), (n_rows, 1)):
        raise InputError(f"{by} returned shape {labels.shape} for {n_rows} rows")
    unknown = set(labels.ravel().tolist()) - set(classes.tolist())
    if unknown:
        raise InputError(
            f"{by} returned {min(unknown, key=repr)!r}, which is not one of the labels "
            f"{classes[:10].tolist()}"
        )
    return labels.ravel().astype(classes.dtype)


def checked_embeddings(returned: Any, n_source: int, n_target: int) -> list[tuple[Floats, Floats]]:
    """Return what `embed` gave, or refuse it unless it is a list of pairs of finite matrices."""
    wanted = f"a list of (source, target) matrices of {n_source} and {n_target} rows, equally wide"
    try:
        pairs = [
            (np.asarray(first, float), np.asarray(second, float)) for first, second in returned
        ]
    except (TypeError, ValueError):
        raise InputError(f"embed must return {wanted}") from None
    if not pairs:
        raise InputError(f"embed returned nothing; it must return {wanted}")
    for source, target in pairs:
        width = source.shape[-1] if source.ndim else 0
        if (source.shape, target.shape) != ((n_source, width), (n_target, width)):
            raise InputError(f"embed returned {source.shape} and {target.shape}, not {wanted}")
        if not (np.isfinite(source).all() and np.isfinite(target).all()):
            raise InputError("embed returned NaN or infinity")
    return pairs


def checked_diagnostics(model: Any) -> Iterator[Diagnostic]:
    """Yield the rows of `diagnostics_`. One that is named like a score gets the prefix "own"."""
    for row in getattr(model, "diagnostics_", ()):
        try:
            step, metric, value = row
            step, metric, value = int(step), printable(str(metric)), float(value)
        except (TypeError, ValueError):
            raise InputError(f"diagnostics_ holds {row!r}, not (step, metric, value)") from None
        if metric in (*SCORES, "chance") or not re.match(r"\w", metric):
            metric = f"own {metric}"
        yield step, metric, value


def build(factory: Any, params: Mapping[str, Any], train_on: str | None, seed: int) -> Any:
    """Return a fresh method, with the job's seed as its `random_state` unless it is given one."""
    with config_context(enable_metadata_routing=True):  # skada's reweighting needs it already here
        model = fresh(factory, deepcopy(dict(params)), seed)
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
        f"{name}.fit takes no X_unlabeled; give the target's rows that name or, for a plain "
        "classifier, set `train_on` to source, target or both"
    )


def is_instance(factory: Any) -> bool:
    """Whether this is a method to copy, and not a class or a function that makes one."""
    return not isinstance(factory, type) and (hasattr(factory, "fit") or not callable(factory))


def fresh(factory: Any, params: dict[str, Any], seed: int) -> Any:
    if not is_instance(factory):
        is_seeded = "random_state" in inspect.signature(factory).parameters
        return factory(**({"random_state": seed} if is_seeded else {}) | params)
    model = deepcopy(factory)
    if getattr(model, "random_state", 0) is None:
        model.random_state = seed
    if hasattr(model, "set_params"):
        model.set_params(**params)
    else:
        for name, value in params.items():
            setattr(model, check_known("parameter", name, dir(model)), value)
    return model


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
        X, y = map(np.concatenate, zip(*parts, strict=True))
        self.classes_, codes = np.unique(y, return_inverse=True)
        self._decoding: Labels | None = None
        try:  # the labels as they are come first, since a parameter may name one
            self.classifier.fit(X, y)
        except ValueError:
            if np.array_equal(y, codes) or _names_a_label(self.classifier):
                raise
            self.classifier.fit(X, codes)  # XGBoost takes only 0, 1, 2 …
            self._decoding = self.classes_
        return self

    def predict(self, X: Floats) -> Labels:
        return _decoded(self.classifier.predict(X), len(X), self._decoding)


def _names_a_label(classifier: Any) -> bool:
    weights, constant = (getattr(classifier, name, None) for name in ("class_weight", "constant"))
    return isinstance(weights, dict) or constant is not None


def _decoded(returned: Any, n_rows: int, classes: Labels | None) -> Labels:
    if classes is None:
        return returned
    return classes[checked_predictions(returned, n_rows, np.arange(len(classes)))]


class OnEmbedding:
    """A method whose labels come from another classifier, trained on what its `embed` gives.

    That learns from the labeled rows, of either domain, whose labels the method reads.
    """

    _PASSED_ON = "embed", "diverged_", "diagnostics_", "dim", "dim_"

    def __init__(self, method: Any, classifier: Any) -> None:
        self.method, self.classifier = method, PlainClassifier(classifier, "source")
        self.heading = "+".join(type(each).__name__ for each in (method, classifier))

    def __getattr__(self, name: str) -> Any:
        if name not in self._PASSED_ON:
            raise AttributeError(name)
        return getattr(self.method, name)

    def fit(self, X_source: Floats, y_source: Labels, X_unlabeled: Floats, **labeled: Any) -> Self:
        self._X_source, self._a_target_row = X_source.copy(), X_unlabeled[:1].copy()
        labeled = labeled if accepts(self.method.fit, "X_labeled") else {}
        copies = {name: value.copy() for name, value in labeled.items()}
        self.method.fit(X_source, y_source.copy(), X_unlabeled=X_unlabeled, **copies)
        Z, Z_labeled = self._embedded(self._X_source, labeled.get("X_labeled", self._a_target_row))
        if labeled and "source_labels" in getattr(self.method, "ignores", ()):
            Z, y_source = Z_labeled, labeled["y_labeled"]  # nothing has aligned the classes
        elif labeled and getattr(self.method, "reads_target_labels", True):
            Z, y_source = np.vstack([Z, Z_labeled]), np.r_[y_source, labeled["y_labeled"]]
        self.classifier.fit(Z, y_source)
        return self

    def predict(self, X: Floats) -> Labels:
        return self.classifier.predict(self._embedded(self._X_source, X)[1])

    def predict_source(self, X: Floats) -> Labels:
        return self.classifier.predict(self._embedded(X, self._a_target_row)[0])

    def _embedded(self, X_source: Floats, X_target: Floats) -> list[Floats]:
        """Both domains' rows. Where the method has several spaces, they stand side by side."""
        returned = self.method.embed(X_source.copy(), X_target.copy())
        spaces = checked_embeddings(returned, len(X_source), len(X_target))
        return [np.hstack(parts) for parts in zip(*spaces, strict=True)]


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
        return _decoded(codes, len(X), self.classes_)


def _is_skada(model: Any) -> bool:
    steps = model.steps if isinstance(model, Pipeline) else ()
    parts = [model, *(step for _, step in steps)]
    return any(cls.__module__.startswith("skada.") for part in parts for cls in type(part).__mro__)


def accepts(function: Any, name: str) -> bool:
    """Whether the function takes an argument of this name."""
    parameters = inspect.signature(function).parameters
    return name in parameters or any(p.kind is p.VAR_KEYWORD for p in parameters.values())
