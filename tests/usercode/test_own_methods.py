import json
import os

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


@pytest.mark.parametrize("name", ["KMMReweight", "DiscriminatorReweight", "OTLabelProp"])
def test_skadas_reweighting_and_label_propagation_run(lab, name):
    pytest.importorskip("skada")
    assert lab.run(methods={"theirs": {"use": f"skada:{name}"}}, trials=1).trials.accuracy[0] > 45


CODED = """
from sklearn.neighbors import NearestCentroid

class Coded(NearestCentroid):
    def fit(self, X, y):
        if sorted(set(y)) != [0, 1, 2]:
            raise ValueError("labels must count from 0")
        return super().fit(X, y)
"""


def test_a_classifier_that_needs_labels_from_zero_gets_them(lab):
    lab.write("coded.py", CODED)
    uses = {"coded": "coded.py:Coded", "plain": "sklearn.neighbors:NearestCentroid"}
    trials = lab.run(
        methods={k: {"use": use, "train_on": "both"} for k, use in uses.items()}
    ).trials
    accuracy = trials.groupby("method").accuracy.apply(list)
    assert accuracy["coded"] == accuracy["plain"]


@pytest.mark.parametrize(("constant", "code"), [("oak", 0), (0, 1)])
def test_a_parameter_that_names_a_label_is_never_read_as_a_code(lab, constant, code):
    params = {"strategy": "constant", "constant": constant}
    column = {"use": "sklearn.dummy:DummyClassifier", "params": params, "train_on": "source"}
    assert lab.call("run", lab.config(methods={"constant": column})).code == code


@pytest.mark.parametrize(
    ("arguments", "target", "named"),
    [
        ("X_source, y_source, X_unlabeled, weights", {"labeled_per_class": 3}, "'weights'"),
        ("X_source, y_source, X_unlabeled, X_labeled", {"labeled_per_class": 3}, "'y_labeled'"),
        ("X_source, y_source, X_unlabeled, X_labeled, y_labeled", {}, "'X_labeled'"),
    ],
)
def test_a_fit_that_cannot_be_called_is_refused_before_any_work(lab, arguments, target, named):
    lab.write(
        "mine.py", f"class Mine:\n  def fit(self, {arguments}): ...\n  def predict(self, X): ..."
    )
    assert named in lab.refuses(methods={"mine": MINE}, target=target)


TUNED = {"tune": {"by": "source_cv", "grid": {"k": [0, 1]}}}


@pytest.mark.parametrize(
    ("member", "column", "changes", "expected"),
    [
        ("def predict_source(self, X): return ['ash']", TUNED, {}, "predict_source returned shape"),
        (
            "def predict_source(self, X): return [0] * len(X)",
            TUNED,
            {},
            "predict_source returned 0",
        ),
        ("def staged_predict(self, X): yield ['ash']", {}, {}, "staged_predict returned shape"),
        ("def staged_predict(self, X): yield [0] * len(X)", {}, {}, "staged_predict returned 0"),
        (
            "def embed(self, S, T): return [(S, T[1:])]",
            {},
            {"metric": "divergence"},
            "embed returned",
        ),
        ("def embed(self, S, T): return [(S, T * np.nan)]", {}, {"metric": "divergence"}, "NaN"),
        ("def fit_grid(self, *a, **k): yield 7, self", TUNED, {}, "fit_grid yielded 7"),
        ("diagnostics_ = [('loss', 1)]", {}, {}, "not (step, metric, value)"),
    ],
)
def test_everything_that_a_method_returns_is_checked(lab, member, column, changes, expected):
    lab.write("mine.py", f"{method_file()}\n    {member}\n")
    code, _, err = lab.call("run", lab.config(methods={"mine": MINE | column}, **changes))
    assert (code, expected in err) == (1, True)


def test_an_error_text_stays_text(lab):
    lab.write("mine.py", method_file(fit=r"raise OSError(os.fsdecode(b'caf\xe9 \x1b[2J'))"))
    code, out, err = lab.call("run", lab.config(methods={"mine": MINE, "svm": {}}))
    assert (code, "±" in out, "\x1b[2J" in err) == (1, True, False)
    assert r"caf\udce9 \x1b[2J" in lab.result().trials.message[0]


@pytest.mark.parametrize(("keys", "advice"), [({}, "X_unlabeled"), ({"train_on": "both"}, "'Z'")])
def test_a_third_argument_of_fit_is_refused(lab, keys, advice):
    lab.write("mine.py", "class Mine:\n def fit(self, X, y, Z): pass\n def predict(self, X): pass")
    assert advice in lab.refuses(methods={"mine": {"use": "mine.py:Mine"} | keys})


def test_an_own_method_is_timed_in_processor_time_with_its_child_processes(lab, monkeypatch):
    clock = {"processor": 0.0, "children": 0.0}
    monkeypatch.setattr("time.process_time", lambda: clock["processor"])
    monkeypatch.setattr("os.times", lambda: os.times_result((0, 0, clock["children"], 0, 0)))
    monkeypatch.setattr("time.test_clock", clock, raising=False)
    lab.write("mine.py", method_file("time.test_clock.update(processor=100, children=20)"))
    manifest = lab.run(methods={"mine": {"use": "mine.py:Mine"}}, trials=1).manifest
    assert manifest.seconds == {"mine": 120}


def test_a_fit_draws_from_global_generators_that_have_the_jobs_seed(lab):
    own_draw = "np.random.RandomState(self.random_state).rand()"
    lab.write("mine.py", method_file(f"assert np.random.rand() == {own_draw}"))
    assert set(lab.run(methods={"mine": MINE}).trials.status) == {"ok"}
