"""A method used outside its premises says so, and the cure that it names works."""

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale

from hdarepro.errors import RankError
from hdarepro.methods import GFK, JCSL, NA, SA, SHFA, SVM
from hdarepro.methods.base import GridWarning
from hdarepro.numerics import svm
from tests.problems import blobs

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("cls", [SA, GFK])
def test_the_default_keeps_the_direction_that_parts_two_classes(cls):
    rng, y = np.random.default_rng(0), np.arange(100) % 2
    Xs, Xt = rng.normal(size=(2, 100, 6)) * [8, 0.5, 1, 1, 1, 1] + 3 * np.outer(y, np.eye(6)[1])
    assert cls().fit(Xs, y, Xt).score(Xt, y) > 0.9
    with pytest.raises(RankError, match="source_basis"):
        cls(dim=3, source_basis="lda").fit(Xs, y, Xt)
    with pytest.warns(GridWarning, match="dim = 3.*source_basis"):
        assert not list(cls(source_basis="lda").fit_grid([{"dim": 3}], Xs, y, Xt))


def test_shfa_follows_the_shares_of_a_skewed_target():
    data, truth = blobs((9, 7), n_classes=2, per_class=(10, 3, 45))
    assert SHFA(max_pairs=2).fit(**data).class_prior_.tolist() == [0.5, 0.5]
    rows = np.argsort(truth)[40:]
    data["X_unlabeled"] = data["X_unlabeled"][rows]
    assert SHFA(max_pairs=2).fit(**data).class_prior_[1] > 0.75
    assert SHFA(max_pairs=2, class_prior=[0.5, 0.5]).fit(**data).class_prior_[1] == 0.5


def overlapping(unit):
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    return (rng.normal(size=(40, 3)) + 0.5 * y[:, None]) * [unit, 1, 1], y


@pytest.mark.parametrize("cls", [NA, SVM])
def test_libsvm_is_stopped_on_unscaled_features(cls, monkeypatch):
    monkeypatch.setattr(svm, "SHORT_RUN", 10_000)
    X, y = overlapping(1e5)

    def fit(X):
        return cls().fit(X[:30], y[:30], X_labeled=X[30:], y_labeled=y[30:])

    with pytest.warns(ConvergenceWarning, match="stalled.*scale the features"):
        fit(X)
    fit(scale(X))


def test_a_slow_fit_warns_and_still_ends_where_libsvm_does(monkeypatch):
    X, y = overlapping(400)
    monkeypatch.setattr(svm, "SHORT_RUN", 100)
    with pytest.warns(ConvergenceWarning, match="is slow"):
        model = SVM().fit(None, None, X_labeled=X, y_labeled=y)
    assert np.array_equal(model.svc_.coef_, svm.SVC(kernel="linear").fit(X, y).coef_)


@pytest.mark.parametrize("solver", ["exact", "released"])
@pytest.mark.filterwarnings("ignore:JCSL's steps diverged")
def test_jcsls_svm_is_stopped_on_unscaled_features(solver):
    X, y = overlapping(1e7)
    with pytest.warns(ConvergenceWarning, match="stalled.*scale the features"):
        JCSL(solver=solver, random_state=0).fit(X[:30], y[:30], X[30:])
