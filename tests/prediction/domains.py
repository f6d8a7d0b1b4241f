"""Small domains for the tests of prediction."""

import numpy as np
import pandas as pd

WORDS = np.array(["ash", "elm", "oak"])


def domain(seed, width=5, per_class=30, order=(0, 1, 2), labels=WORDS, gap=5):
    """Classes that lie `gap` apart, each along the axis that `order` says."""
    codes = np.tile(np.arange(len(labels)), per_class)
    noise = np.random.default_rng(seed).normal(size=(len(codes), width))
    return gap * np.eye(3, width)[np.take(order, codes)] + noise, np.asarray(labels)[codes]


def with_few(y, n_labeled=12, gap=None):
    """The first labels, and gaps."""
    return [*y[:n_labeled].tolist(), *[gap] * (len(y) - n_labeled)]


def with_random(y, n_labeled=20, seed=0):
    is_labeled = np.random.default_rng(seed).permutation(len(y)) < n_labeled
    return np.where(is_labeled, y.astype(object), None)


def table(X, y=None, names=("pH", "iron", "zinc", "clay", "sand", "silt", "lime")):
    frame = pd.DataFrame(X, columns=names[: X.shape[1]])
    return frame if y is None else frame.assign(label=y)


def skewed(X, y):
    """Nine rows in ten are ash."""
    rows = np.r_[np.flatnonzero(y == "ash"), np.flatnonzero(y != "ash")[: np.sum(y == "ash") // 9]]
    return X[rows], y[rows]


def accuracy(model, y):
    return np.mean(model.predictions.prediction.to_numpy() == y)


def config(source, target, /, **keys):
    return {"dataset": {"domains": {"lab": source, "field": target}}} | keys
