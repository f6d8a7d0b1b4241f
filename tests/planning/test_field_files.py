"""The layouts in which the field's own programs keep their splits."""

import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat, savemat

import hdarepro


def cells(*arrays):
    held = np.empty((1, len(arrays)), object)
    for at, array in enumerate(arrays):
        held[0, at] = np.asarray(array, float)
    return held


def rows_of(role, trial):
    listed = pd.read_csv("splits/study_splits.csv")
    return sorted(listed.row[(listed.role == role) & (listed.trial == trial)])


def test_splits_in_hoffmans_layout_run_from_any_path(lab):
    source, labeled, test = [1, 2, 21, 22, 41, 42], [3, 23, 43], [9, 10, 29, 49]
    later = [[row + 1 for row in rows] for rows in (source, labeled, test)]
    train = {"source": cells(source, later[0]), "target": cells(labeled, later[1])}
    savemat("s_lab-field.mat", {"train": train, "test": {"target": cells(test, later[2])}})
    one_each = {"labeled_per_class": 1}
    config = lab.config(splits="s_{source}-{target}.mat", trials=2, source={}, target=one_each)
    lab.ok("splits", config)
    assert [rows_of(role, 2) for role in ("source", "labeled", "test")] == later


def test_a_target_that_holds_its_trials_in_cell_arrays_is_run_on_them(lab):
    rng = np.random.default_rng(0)
    y = np.repeat([1, 2, 3], 10)
    X = np.eye(3, 4)[y - 1] + rng.normal(size=(30, 4))
    savemat("source.mat", {"source_features": X + rng.normal(size=X.shape), "source_labels": y})
    parts = {"training": [np.r_[0:30:5], np.r_[1:30:5]], "testing": [np.r_[2:30:3], np.r_[9:15]]}
    parts["testing"] = [
        np.setdiff1d(*pair) for pair in zip(parts["testing"], parts["training"], strict=True)
    ]
    savemat(
        "target.mat",
        {f"{part}_features": cells(*(X[at] for at in rows)) for part, rows in parts.items()}
        | {f"{part}_labels": cells(*(y[at, None] for at in rows)) for part, rows in parts.items()},
    )
    trials = lab.run(
        dataset={"domains": {"lab": "source.mat", "field": "target.mat"}},
        methods={"near": {"use": "sklearn.neighbors:NearestCentroid", "train_on": "target"}},
        trials=2,
        target={},
    ).trials
    for trial, (train, test) in enumerate(zip(*parts.values(), strict=True)):
        means = np.array([X[train][y[train] == label].mean(axis=0) for label in (1, 2, 3)])
        nearest = np.linalg.norm(X[test, None] - means, axis=2).argmin(axis=1) + 1
        assert trials.accuracy[trial] == pytest.approx(100 * np.mean(nearest == y[test]))
        assert trials.n_test[trial] == len(test)


def test_exported_features_are_those_that_the_row_numbers_index(lab):
    config = lab.config(source={"per_class": 5, "preprocess": ["zscore"]})
    *_, features = hdarepro.export_splits(config, features=True)
    listed = pd.read_csv("splits/study_splits.csv").groupby("role").matrix.first()
    source, target = (pd.read_csv(f"{n}.csv").drop(columns="label") for n in ("lab", "field"))
    matrices = loadmat(features)
    np.testing.assert_allclose(matrices[listed["test"]], target)
    scaled = (source - source.mean()) / source.std()
    np.testing.assert_allclose(matrices[listed["source"]], scaled, rtol=0.02)
