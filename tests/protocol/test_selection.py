"""What each kind of cross-validation gives a method, and how it scores it."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from hdarepro.protocol.selection import Search, Selection, Training, fit_selected, stratified_folds
from tests.problems import blobs

DATA = Training(**blobs(noise=2.0, per_class=(12, 4, 15))[0])
X_TARGET = np.vstack([DATA.X_labeled, DATA.X_unlabeled])


class Neighbours:
    """k-NN after a shift, which tells the two directions apart. It logs what each fit is given."""

    def __init__(self, k, log=None):
        self.k, self.log = k, [] if log is None else log

    def fit(self, X_source, y_source, X_unlabeled, X_labeled=(), y_labeled=()):
        self.log.append((rows(X_source), rows(X_unlabeled), rows(X_labeled)))
        if len(set(y_source)) < 2 or self.k > len(y_source):
            raise ValueError("too few rows")
        shifted = X_source + X_unlabeled.mean(axis=0) / 2
        self.model = KNeighborsClassifier(self.k).fit(shifted, y_source)
        return self

    def predict(self, X):
        return self.model.predict(X)


def rows(X):
    return {row.tobytes() for row in X}


def selection(ks, log=None, data=DATA):
    return Selection(lambda params: Neighbours(**params, log=log), [{"k": k} for k in ks], data)


def reverse_accuracy(k, n_folds):
    folds, hits = stratified_folds(DATA.y_source, n_folds), 0
    for held in (folds == fold for fold in range(n_folds)):
        there = Neighbours(k).fit(DATA.X_source[~held], DATA.y_source[~held], X_TARGET)
        back = Neighbours(k).fit(X_TARGET, there.predict(X_TARGET), DATA.X_source)
        hits += np.sum(back.predict(DATA.X_source[held]) == DATA.y_source[held])
    return 100 * hits / len(folds)


def test_reverse_cv_scores_the_way_back_on_held_out_source_rows():
    ks, search = [1, 3, 9], Search("reverse_cv", {"k": [1, 3, 9]}, folds=3)
    expected = [reverse_accuracy(k, 3) for k in ks]
    assert len(set(expected)) == 3
    assert list(selection(ks).validate(search).values()) == pytest.approx(expected)
    chosen, model = fit_selected(lambda params: Neighbours(**params), search, DATA)
    assert chosen == {"k": ks[np.argmax(expected)]} == {"k": model.k}


def test_reverse_cv_gives_no_fit_a_target_label():
    selection([3], log := []).reverse_validate(2)
    assert len(log) == 4
    assert not any(labeled for _, _, labeled in log)


def test_a_candidate_that_gives_the_target_one_class_scores_as_a_constant():
    class Constant(Neighbours):
        def predict(self, X):
            return np.zeros(len(X), int)

    found = Selection(lambda params: Constant(1), [{}], DATA).reverse_validate(2)
    assert found == {0: pytest.approx(100 / 3)}


def test_a_candidate_that_cannot_be_trained_back_is_left_out():
    few = Training.without_target_labels(DATA.X_source, DATA.y_source, X_TARGET[::6])
    chosen = selection([1, 12], data=few)
    scores = chosen.reverse_validate(2)
    assert list(scores) == [0]
    with pytest.warns(UserWarning, match="left out: trained back from the target, too few rows"):
        chosen.fit_best(scores)


@pytest.mark.parametrize("n_folds", [2, 4])
def test_target_cv_moves_each_fold_into_the_unlabeled_pool(n_folds):
    selection([1], log := []).validate(Search("target_cv", {}, n_folds))
    assert len(log) == n_folds
    for _, unlabeled, labeled in log:
        assert unlabeled == rows(X_TARGET) - labeled
        assert len(labeled) == 12 - 12 // n_folds
