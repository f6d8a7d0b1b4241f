"""The data of the benchmarks: the real files at scale 1, and synthetic rows beyond it."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.io import loadmat
from sklearn.preprocessing import normalize
from sklearn.preprocessing import scale as zscore

from hdarepro.arrays import Floats, Ints

JITTER = 0.3
FILES = {"surf": ("{}_SURF_L10.mat", "fts"), "decaf6": ("{}_decaf.mat", "feas")}


class Domain(NamedTuple):
    """Rows in random order, and labels from 0."""

    X: Floats
    y: Ints

    def take(self, rows: Ints | slice) -> "Domain":
        return Domain(self.X[rows], self.y[rows])

    def first_of_each_class(self, count: int) -> Ints:
        return np.concatenate([np.flatnonzero(self.y == c)[:count] for c in np.unique(self.y)])


def office(domain: str, features: str, scale: int = 1) -> Domain:
    """A domain of Office-Caltech-10, as stored if `scale` is 1.

    Otherwise it has `scale` times the rows, drawn with replacement. Each entry is then multiplied
    by its own log-normal factor, which keeps the zeros and gives the rows full rank.
    """
    name, key = FILES[features]
    folder = Path(os.environ.get("HDAREPRO_DATA", "data"))
    path = folder / "office-caltech10" / name.format(domain)
    if (domain, features) == ("caltech", "surf"):
        path = path.with_name("Caltech10_SURF_L10.mat")
    if not path.is_file():
        raise SystemExit(f"{path} is missing: run `hdarepro data fetch`, or set HDAREPRO_DATA")
    stored, rng = loadmat(path), np.random.default_rng(0)
    X, y = stored[key].astype(float), stored["labels"].ravel().astype(int) - 1
    if scale == 1:
        return Domain(X, y).take(rng.permutation(len(y)))
    X, y = Domain(X, y).take(rng.integers(len(y), size=scale * len(y)))
    return Domain(X * rng.lognormal(sigma=JITTER, size=X.shape), y)


def heterogeneous(
    source: tuple[str, str] = ("amazon", "surf"),
    target: tuple[str, str] = ("webcam", "decaf6"),
    scale: int = 1,
) -> dict[str, Any]:
    """`fit`'s arguments under the protocol of Yan et al., for two (domain, features) pairs.

    Rows have unit length. A class has 20 source rows and 3 labeled target rows, times `scale`.
    """
    S, T = (Domain(normalize(X), y) for X, y in (office(*source, scale), office(*target, scale)))
    return _arguments(S.take(S.first_of_each_class(20 * scale)), T, 3 * scale)


def homogeneous(
    source: str = "amazon", target: str = "caltech", scale: int = 1, per_class: int | None = None
) -> tuple[Floats, Ints, Floats]:
    """Source rows, their labels and target rows: SURF, prepared as by Fernando et al.

    The source is whole, or has `per_class` times `scale` rows a class.
    """
    domains = office(source, "surf", scale), office(target, "surf", scale)
    S, T = (Domain(zscore(normalize(X, "l1")), y) for X, y in domains)
    if per_class:
        S = S.take(S.first_of_each_class(per_class * scale))
    return S.X, S.y, T.X


def gaussian_classes(
    n_target: int, width: int = 256, n_classes: int = 10, n_source: int = 200
) -> dict[str, Any]:
    """`fit`'s arguments for overlapping classes of unit rows, with a shift between the domains."""
    rng = np.random.default_rng(0)
    centres = 0.25 * rng.normal(size=(n_classes, width))

    def draw(n: int) -> Domain:
        y = np.arange(n) % n_classes
        shifted = centres + 0.1 * rng.normal(size=centres.shape)
        return Domain(normalize(shifted[y] + rng.normal(size=(n, width))), y)

    return _arguments(draw(n_source), draw(n_target), 3)


def _arguments(source: Domain, target: Domain, labeled_per_class: int) -> dict[str, Any]:
    labeled = target.first_of_each_class(labeled_per_class)
    return {
        "X_source": source.X,
        "y_source": source.y,
        "X_unlabeled": np.delete(target.X, labeled, axis=0),
        "X_labeled": target.X[labeled],
        "y_labeled": target.y[labeled],
    }
