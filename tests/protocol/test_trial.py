from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.svm import SVC

from hdarepro.errors import RankError
from hdarepro.methods import METHODS
from hdarepro.protocol.job import run_trial
from hdarepro.protocol.scores import chance_divergence, classification_scores, divergence
from hdarepro.protocol.selection import Search, Selection, Training, best_first, stratified_folds
from hdarepro.usercode.adapters import build
from tests.problems import blobs

ARRAYS, Y_TEST = blobs(noise=2.0, per_class=(12, 4, 15))
DATA = Training(**ARRAYS)
SCRAMBLED = np.random.default_rng(0).permutation(Y_TEST)
COSTS = [0.001, 0.01, 1]


def maker(name):
    small = {"dim": 2} if "dim" in METHODS[name]().get_params() else {}
    return lambda candidate: build(METHODS[name], small | candidate, None, seed=0)


def trial(name, y_test=Y_TEST, data=DATA, **options):
    return run_trial(maker(name), data, data.X_unlabeled, y_test, 0, **options)


@pytest.mark.parametrize("name", METHODS)
def test_scrambling_the_test_labels_changes_no_prediction(name):
    true, scrambled = trial(name), trial(name, SCRAMBLED)
    assert true.predictions == scrambled.predictions
    assert true.scores["accuracy"] > scrambled.scores["accuracy"]


@pytest.mark.parametrize(
    ("name", "search"),
    [
        ("tca", Search("source_cv", {"dim": [1, 3, 6], "C": COSTS})),
        ("jcsl", Search("source_cv", {"dim": [1, 3], "beta": COSTS}, record_grid=True)),
        ("dca", Search("target_cv", {"C": COSTS})),
    ],
)
def test_selection_never_reads_the_test_labels(name, search):
    true, scrambled = (trial(name, y, search=search) for y in (Y_TEST, SCRAMBLED))
    assert (true.selected, true.predictions) == (scrambled.selected, scrambled.predictions)
    assert set(true.selected) == set(search.grid)


def test_source_cv_scores_equal_scikit_learns():
    folds = PredefinedSplit(stratified_folds(DATA.y_source, 2))
    found = Selection(maker("na"), [{"C": C} for C in COSTS], DATA).cross_validate(True, 2)
    for index, C in enumerate(COSTS):
        held_out = cross_val_predict(
            SVC(kernel="linear", C=C), DATA.X_source, DATA.y_source, cv=folds, params={}
        )
        assert found[index] == pytest.approx(100 * np.mean(held_out == DATA.y_source))


def test_the_oracle_takes_the_best_test_accuracy():
    each = [trial("pca_t", search=Search("oracle", {"dim": [dim]})) for dim in (1, 2, 8)]
    accuracies = [found.scores["accuracy"] for found in each]
    best = trial("pca_t", search=Search("oracle", {"dim": [1, 2, 8]}))
    assert best.scores["accuracy"] == max(accuracies) > min(accuracies)


def test_ties_go_to_the_first_candidate_and_a_diverged_one_loses():
    assert best_first({2: 50.0, 0: -np.inf, 1: 50.0, 3: 60.0}) == [3, 1, 2]


def test_candidates_above_the_rank_are_left_out_of_the_stored_grid():
    assert trial("pca_t", search=Search("source_cv", {"dim": [2, 50]})).searched == {"dim": [2]}
    with pytest.raises(RankError, match="add lower ones"):
        trial("pca_t", search=Search("source_cv", {"dim": [50]}))


@pytest.mark.parametrize("name", ["na", "pca_t", "sa", "gfk", "tca", "sstca", "tsl", "jcsl"])
def test_source_cv_takes_a_class_with_one_source_row(name):
    kept = np.r_[np.flatnonzero(DATA.y_source != 2), np.argmax(DATA.y_source == 2)]
    data = replace(DATA, X_source=DATA.X_source[kept], y_source=DATA.y_source[kept])
    grid = {"beta" if name == "jcsl" else "C": COSTS} | ({"dim": [1]} if name != "na" else {})
    grid |= {"source_basis": ["lda"]} if name in ("sa", "gfk") else {}
    assert trial(name, data=data, search=Search("source_cv", grid)).scores["accuracy"] > 34


def test_the_controls_spoil_the_source_and_nothing_else():
    noise, shuffled = (
        DATA.under_control(control, np.random.default_rng(0))
        for control in ("noise_source", "shuffled_labels")
    )
    assert abs(np.corrcoef(noise.X_source.ravel(), DATA.X_source.ravel())[0, 1]) < 0.15
    assert np.linalg.norm(noise.X_source) == pytest.approx(np.linalg.norm(DATA.X_source), rel=0.1)
    assert sorted(shuffled.y_source) == sorted(DATA.y_source)
    assert np.mean(shuffled.y_source == DATA.y_source) < 0.6
    assert noise.X_unlabeled is shuffled.X_unlabeled is DATA.X_unlabeled
    assert noise.y_labeled is shuffled.y_labeled is DATA.y_labeled


def test_the_last_rounds_accuracy_is_the_trials():
    found = trial("dca")
    by_round = {step: value for step, metric, value in found.diagnostics if metric == "accuracy"}
    assert list(by_round) == list(range(1, 11))
    assert by_round[10] == pytest.approx(found.scores["accuracy"])


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
def test_scores_equal_scikit_learns():
    rng = np.random.default_rng(0)
    truth, said = rng.choice(4, 200, p=[0.6, 0.2, 0.15, 0.05]), rng.choice([0, 1, 2, 4], 200)
    assert classification_scores(truth, said) == pytest.approx(
        {
            "accuracy": 100 * metrics.accuracy_score(truth, said),
            "balanced_accuracy": 100 * metrics.balanced_accuracy_score(truth, said),
            "macro_f1": 100 * metrics.f1_score(truth, said, average="macro"),
        }
    )


@pytest.mark.parametrize(("shift", "bayes"), [(0, 50), (2, 84.1), (20, 100)])
def test_divergence_is_near_the_bayes_accuracy_whatever_the_sizes(shift, bayes):
    rng = np.random.default_rng(0)
    source, target = rng.normal(size=(400, 2)), rng.normal(size=(2000, 2)) + [shift, 0]  # noqa: RUF005
    assert divergence([(source, target)], rng) == pytest.approx(bayes, abs=3)


class Threshold:
    """Says 1 above a cut."""

    def __init__(self, cut):
        self.cut = cut

    def fit(self, X_source, y_source, X_unlabeled):
        return self

    def predict(self, X):
        return (X[:, 0] > self.cut).astype(int)


@pytest.mark.parametrize(("metric", "cut"), [("accuracy", 99), ("balanced_accuracy", 13.5)])
def test_tuning_maximises_the_metric(metric, cut):
    X, y = np.arange(20.0)[:, None], np.isin(np.arange(20), [14, 15]).astype(int)
    search = Search("source_cv", {"cut": [13.5, 99]})
    data = Training(X, y, X, X[:0], y[:0])
    found = run_trial(
        lambda params: Threshold(**params), data, X[:3], y[:3], 0, search=search, metric=metric
    )
    assert found.selected == {"cut": cut}


def test_tuning_works_where_one_of_two_classes_has_one_row():
    kept = np.r_[np.flatnonzero(DATA.y_source == 0), np.argmax(DATA.y_source == 1)]
    data = replace(DATA, X_source=DATA.X_source[kept], y_source=DATA.y_source[kept])
    assert trial("na", data=data, search=Search("source_cv", {"C": COSTS})).searched == {"C": COSTS}


def test_one_label_a_class_cannot_validate_and_says_so():
    kept = np.unique(DATA.y_labeled, return_index=True)[1]
    data = replace(DATA, X_labeled=DATA.X_labeled[kept], y_labeled=DATA.y_labeled[kept])
    with pytest.warns(UserWarning, match="no candidate could be validated"):
        found = trial("svm", data=data, search=Search("target_cv", {"C": [1.0, 5.0]}))
    assert found.predictions == trial("svm", data=data).predictions


def test_a_grid_that_gets_cut_says_so():
    with pytest.warns(UserWarning, match="1 of the grid's 2 candidates were left out.*rank"):
        trial("pca_t", search=Search("source_cv", {"dim": [2, 50]}))


def test_at_their_own_sizes_chance_is_the_larger_domains_share():
    rng = np.random.default_rng(0)
    alike = rng.normal(size=(100, 2)), rng.normal(size=(300, 2))
    assert divergence([alike], rng, equal_sizes=False) == chance_divergence([100, 300]) == 75
