import json

import numpy as np
import pandas as pd
import pytest

from tests.lab import method_file

MINE = {"use": "mine.py:Mine"}
RECORD = "np.savez(f'{self.k}.npz', s=X_source, u=X_unlabeled, l=X_labeled); X_source[:] = 0"


def test_all_methods_of_a_trial_see_one_split_whatever_another_does_to_it(lab):
    lab.write("mine.py", method_file(fit=RECORD))
    lab.run(methods={"a": MINE | {"params": {"k": 1}}, "b": MINE | {"params": {"k": 2}}}, trials=1)
    with np.load("1.npz") as first, np.load("2.npz") as second:
        assert [first[part].shape for part in "sul"] == [(30, 6), (51, 6), (9, 6)]
        assert all(np.array_equal(first[part], second[part]) for part in "sul")


def test_test_fraction_keeps_the_test_rows_out_of_the_pool(lab):
    predict = "np.save('test.npy', X) or np.resize(self.classes, len(X))"
    lab.write("mine.py", method_file(fit=RECORD, predict=predict))
    target = {"labeled_per_class": 3, "test_fraction": 0.4}
    lab.run(methods={"mine": MINE}, target=target, trials=1)
    with np.load("0.npz") as seen:
        test, pool = np.load("test.npy")[:, 0], seen["u"][:, 0]
    assert (len(test), len(pool), len({*test, *pool})) == (20, 31, 51)


@pytest.mark.parametrize(("use", "file"), [("mine.py", "mine.py"), ("kit.mine", "kit/mine.py")])
@pytest.mark.parametrize("edited", ["itself", "its helper"])
def test_editing_a_method_invalidates_its_cells(lab, use, file, edited):
    lab.write("helper.py", "SHIFT = 0\n")
    source = method_file(
        predict="np.resize(np.roll(self.classes, SHIFT), len(X))", top="from helper import SHIFT"
    )
    lab.write(file, source)
    before = lab.run(methods={"softmax": {}, "mine": {"use": f"{use}:Mine"}}).trials
    if edited == "itself":
        lab.write(file, source.replace(", SHIFT)", ", 1)"))
    else:
        lab.write("helper.py", "SHIFT = 1\n")
    assert "3 cached, 3 to compute" in lab.ok("run", "study.yaml").err
    assert not lab.result().trials.equals(before)


def test_an_own_method_is_tuned_and_its_choice_stored(lab):
    fit = "self.model = SVC(kernel='linear').fit(X_source, np.roll(y_source, self.k))"
    lab.write("mine.py", method_file(fit, "self.model.predict(X)", "from sklearn.svm import SVC"))
    tune = {"by": "source_cv", "grid": {"k": [1, 0, 2]}}
    trials = lab.run(methods={"mine": MINE | {"tune": tune}}, source={"per_class": "all"}).trials
    assert [json.loads(text) for text in trials.selected] == [{"k": 0}] * 3


@pytest.mark.parametrize(
    ("source", "use", "expected"),
    [
        (method_file(), "mine.py:Mien", "did you mean 'Mine'?"),
        (method_file(), "other.py:Mine", "there is no file"),
        (method_file(), "no_such_package.x:Mine", "no module 'no_such_package'"),
        ("def (:", "mine.py:Mine", "is not valid Python"),
        ("import no_such_package", "mine.py:Mine", "(mine.py, line 1)"),
        ("class Mine: pass", "mine.py:Mine", "needs the methods `fit` and `predict`"),
        ("", "sklearn.svm:SVC", "set `train_on`"),
    ],
)
def test_a_method_that_cannot_be_made_is_refused(lab, source, use, expected):
    lab.write("mine.py", source)
    assert expected in lab.refuses(methods={"mine": {"use": use}})


@pytest.mark.parametrize(
    ("predict", "expected"),
    [("np.zeros(len(X), int)", "not one of the labels"), ("X", "returned shape (51, 6)")],
)
def test_predictions_that_are_not_labels_fail_the_cell(lab, predict, expected):
    lab.write("mine.py", method_file(predict=predict))
    code, _, err = lab.call("run", lab.config(methods={"mine": MINE}))
    assert (code, expected in err) == (1, True)


def test_a_scikit_learn_classifier_equals_the_built_in_one(lab):
    svc = {"use": "sklearn.svm:SVC", "params": {"kernel": "linear"}}
    methods = {side: svc | {"train_on": side} for side in ("source", "target", "both")}
    trials = lab.run(methods=methods | {"na": {}, "svm": {}}).trials
    accuracy = trials.groupby("method").accuracy.apply(list)
    assert (accuracy["source"], accuracy["target"]) == (accuracy["na"], accuracy["svm"])
    assert accuracy["both"] not in (accuracy["na"], accuracy["svm"])


def test_a_random_classifier_gets_the_cells_seed(lab):
    forest = {"use": "sklearn.ensemble:ExtraTreesClassifier", "train_on": "both"}
    methods = {"forest": forest | {"params": {"n_estimators": 2}}}
    first, second = (lab.run("--no-cache", methods=methods).trials for _ in range(2))
    assert first.equals(second)


@pytest.mark.parametrize(
    "column",
    [
        {"use": "skada:CORAL"},
        {
            "use": "skada:SubspaceAlignment",
            "tune": {"by": "source_cv", "grid": {"n_components": [2, 4]}},
        },
    ],
    ids=["CORAL", "tuned SA"],
)
def test_a_skada_method_keeps_the_class_labelled_minus_one(lab, column):
    pytest.importorskip("skada")
    words = lab.run(methods={"theirs": column}).trials
    for name in ("lab.csv", "field.csv"):
        table = pd.read_csv(name)
        table.assign(label=table.label.factorize()[0] - 1).to_csv(name, index=False)
    assert lab.run(methods={"theirs": column}).trials.equals(words)
    assert words.accuracy.mean() > 50
