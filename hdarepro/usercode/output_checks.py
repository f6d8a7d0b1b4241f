"""Checks of everything that a method returns."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from hdarepro.arrays import Floats, Labels
from hdarepro.errors import InputError, printable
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
