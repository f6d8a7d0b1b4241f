import numpy as np
import pandas as pd
import pytest

from hdarepro.methods import NA, Softmax
from hdarepro.methods.base.leaks import LeakWarning, copied_label, shared_rows
from tests.problems import blobs

pytestmark = pytest.mark.filterwarnings("error")

DATA, _ = blobs()
Xs, ys, Xt = DATA["X_source"], DATA["y_source"], DATA["X_unlabeled"]


@pytest.mark.parametrize("values", [[0, 1, 2], [7.5, -1.2, 0.1]])
def test_a_copy_of_the_label_is_found_under_any_coding(values):
    X, words = np.insert(Xs, 4, np.array(values)[ys], axis=1), np.array(["ox", "cat", "emu"])[ys]
    assert "feature 5 (counted from 1) is a copy" in copied_label(X, words)
    assert "feature 'e' is a copy" in copied_label(X, ys, list("abcdefghijklm"))


def test_features_that_only_resemble_the_label_pass():
    y = np.arange(300) % 3
    one_row_off = np.where(np.arange(300) == 200, 9, y)
    assert copied_label(np.c_[one_row_off, y > 0, np.ones(300), np.full(300, np.nan)], y) is None


def test_a_few_rows_of_many_binary_features_prove_nothing():
    X = np.random.default_rng(0).integers(2, size=(6, 1000))
    assert copied_label(X, X[:, 0]) is None
    assert copied_label(X[:0], X[:0, 0]) is None


def test_shared_rows_are_counted_in_any_order():
    assert "2 of the 38 target rows" in shared_rows(Xs, np.vstack([Xt, Xs[[7, 3]]]))
    assert shared_rows(Xs, Xt) is None
    assert shared_rows(Xs, Xs[:, :5]) is None


def test_rows_that_agree_by_chance_are_no_leak():
    zeros = np.zeros((1, 12))
    assert shared_rows(np.vstack([Xs, zeros]), np.vstack([Xt, zeros])) is None
    first, second = np.random.default_rng(0).integers(1, 4, size=(2, 100, 3))
    assert shared_rows(first, second) is None
    assert "100 of the 100" in shared_rows(first, first[::-1])


def test_a_fit_warns_of_the_leaks_in_what_it_reads():
    with pytest.warns(LeakWarning, match="X_source: feature 'answer' is a copy"):
        NA().fit(pd.DataFrame(Xs).assign(answer=ys), ys)
    with pytest.warns(LeakWarning, match="X_labeled: feature 13 "):
        Softmax().fit(None, None, X_labeled=np.c_[Xs, ys], y_labeled=ys)
    with pytest.warns(LeakWarning, match="30 of the 30 target rows"):
        NA().fit(Xs, ys, Xs)
    Softmax().fit(**DATA | {"X_unlabeled": Xs})
