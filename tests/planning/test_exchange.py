"""Splits out, and splits and predictions back in."""

import pandas as pd
import pytest
from scipy.io import loadmat
from sklearn.svm import SVC

SPLITS = "splits/study_splits.csv"


@pytest.fixture
def splits(lab):
    lab.ok("splits", lab.config())
    return pd.read_csv(SPLITS)


@pytest.fixture
def predictions(splits):
    """An SVM run outside, on the exported rows."""
    field, parts = pd.read_csv("field.csv"), []
    X, y = field.drop(columns="label").to_numpy(), field.label.to_numpy()
    for _, rows in splits.groupby("trial"):
        labeled, test = rows.row[rows.role == "labeled"] - 1, rows[rows.role == "test"]
        svm = SVC(kernel="linear").fit(X[labeled], y[labeled])
        parts.append(test.assign(prediction=svm.predict(X[test.row - 1])))
    return pd.concat(parts)[["source", "target", "trial", "row", "prediction"]]


def test_the_two_files_hold_the_same_rows_and_no_test_label(splits):
    entries = loadmat("splits/study_splits.mat", simplify_cells=True)["splits"]
    assert len(entries) == 3
    for (trial, role), rows in splits.groupby(["trial", "role"]):
        assert entries[trial - 1][f"{role}_rows"].tolist() == rows.row.tolist()
        assert rows.label.isna().all() == (role in ("unlabeled", "test"))


@pytest.mark.parametrize("suffix", ["csv", "mat"])
def test_splits_read_back_give_the_same_trials(lab, splits, suffix):
    drawn = lab.run("--no-cache").trials
    file = f"splits/study_splits.{suffix}"
    assert lab.run("--no-cache", splits=file, source={}, target={}).trials.equals(drawn)


def test_the_file_decides_the_rows_and_not_the_seed(lab, splits):
    drawn = lab.run(methods=["svm"]).trials
    assert lab.run(methods=["svm"], splits=SPLITS, seed=5).trials.equals(drawn)
    assert not lab.run(methods=["svm"], seed=5).trials.equals(drawn)


def test_splits_that_do_not_fit_are_refused(lab, splits):
    assert "no trial 4" in lab.refuses(splits=SPLITS, trials=4)
    assert "contradict source.per_class" in lab.refuses(splits=SPLITS, source={"per_class": 5})
    leak = splits[splits.role == "labeled"].head(1).assign(role="test")
    pd.concat([splits, leak]).assign(label="").to_csv("leak.csv", index=False)
    assert "a labeled row is also a test row" in lab.refuses(splits="leak.csv")
    pd.read_csv("lab.csv")[::-1].to_csv("lab.csv", index=False)
    assert "have other labels in the data" in lab.refuses(splits=SPLITS)


@pytest.mark.parametrize(
    "options", [{}, {"sep": ";", "encoding": "utf-8-sig", "lineterminator": "\r\n"}]
)
def test_predictions_from_outside_score_as_the_same_method_inside(lab, predictions, options):
    predictions.sample(frac=1, random_state=0).to_csv("theirs.csv", index=False, **options)
    trials = lab.run(methods={"svm": {}, "theirs": {"predictions": "theirs.csv"}}).trials
    inside, outside = trials.groupby("method").accuracy.apply(list)
    assert inside == outside


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda table: table[1:], "has no prediction for test row"),
        (lambda table: pd.concat([table, table[:1]]), "is listed twice"),
        (lambda table: table.assign(row=table.row + 1), "is not a test row"),
        (lambda table: table.assign(prediction=0), "not one of the labels"),
        (lambda table: table[table.trial < 3], "has no predictions for trial 3"),
        (lambda table: table.drop(columns="row"), "row"),
    ],
)
def test_predictions_are_checked_against_the_split(lab, predictions, spoil, expected):
    spoil(predictions).to_csv("theirs.csv", index=False)
    assert expected in lab.refuses(methods={"theirs": {"predictions": "theirs.csv"}})
