"""Readers for the few data sets that a file's keys cannot describe."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from hdarepro.datasets.domain import Domain, whole_file
from hdarepro.datasets.files.mat import read_mat
from hdarepro.datasets.files.spec import DataFile

Fetch = Callable[[str], Path]

_ADULT_COLUMNS = (
    *("age", "workclass", "fnlwgt", "education", "education-num", "marital-status", "occupation"),
    *("relationship", "race", "sex", "capital-gain", "capital-loss", "hours-per-week"),
    *("native-country", "income"),
)


def _wifi(file: DataFile, fetch: Fetch) -> Domain:
    """A label is an (x, y) position, numbered here in sorted order."""
    path = fetch(file.path)
    fields = read_mat(path)["dataset"]
    places = np.unique(fields["src_labels"], axis=0)
    labels = (fields[file.y][:, None] == places).all(axis=2).argmax(axis=1) + 1
    return whole_file(fields[file.x].T, labels, {file.path: path})


def _wikipedia(file: DataFile, fetch: Fetch) -> Domain:
    """The training rows, then the test rows; each part has a matrix and a list of its own."""
    lists = [f"wikipedia/{part}set_txt_img_cat.list" for part in ("train", "test")]
    paths = {name: fetch(name) for name in (file.path, *lists)}
    variables = read_mat(paths[file.path])
    X = np.vstack([variables[f"{file.x}_{part}"] for part in ("tr", "te")])
    y = np.concatenate([np.loadtxt(paths[name], dtype=np.int64, usecols=2) for name in lists])
    return whole_file(X, y, paths)


def _digits(file: DataFile, _: Fetch) -> Domain:
    """scikit-learn's digits, as pixels or as their sums along rows, columns and diagonals."""
    from sklearn.datasets import load_digits

    digits = load_digits()
    [(first, last)] = file.rows or [(1, len(digits.target))]
    images, y = digits.images[first - 1 : last], digits.target[first - 1 : last]
    if file.x == "pixels":
        return whole_file(images.reshape(len(y), -1), y, {})
    views = images, images[:, ::-1]
    diagonals = [np.trace(view, offset, 1, 2) for view in views for offset in range(-7, 8)]
    return whole_file(np.column_stack([images.sum(axis=1), images.sum(axis=2), *diagonals]), y, {})


def _adult(file: DataFile, fetch: Fetch) -> Domain:
    """The census rows that `where` takes, with the categories coded alike in every domain.

    Two columns are left out: a sampling weight, and `education-num` again in words.
    """
    import pandas as pd

    path = fetch(file.path)
    table = pd.read_csv(path, names=_ADULT_COLUMNS, skipinitialspace=True, na_values="?")
    [(selector, wanted)] = (file.where or {}).items()
    features = table.drop(columns=["fnlwgt", "education", "income"])
    categories = {}
    for at, name in enumerate(features.columns):
        if not pd.api.types.is_numeric_dtype(features[name]):
            codes, names = pd.factorize(features[name], sort=True)
            features[name], categories[at] = np.where(codes < 0, np.nan, codes), tuple(names)
    whole = whole_file(features.to_numpy(float), np.array(table.income.tolist()), {file.path: path})
    whole = replace(whole, columns=tuple(features.columns), categories=categories)
    return whole.take(np.flatnonzero(table[selector].isin(wanted)))


LAYOUTS = {"wifi": _wifi, "wikipedia": _wikipedia, "digits": _digits, "adult": _adult}
