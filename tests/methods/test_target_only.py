import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from hdarepro.methods import SVM, SelfTraining, Softmax
from tests.problems import blobs


@pytest.fixture(params=[4, 60], ids=["tall", "wide"])
def data(request):
    return blobs(widths=(7, request.param), noise=np.sqrt(request.param) / 2)[0]


def logistic_regression(X, y):
    return LogisticRegression(C=0.4, fit_intercept=False, tol=1e-10, max_iter=1000).fit(X, y)


def test_softmax_matches_scikit_learn(data):
    expected = logistic_regression(data["X_labeled"], data["y_labeled"])
    assert_allclose(Softmax(C=0.4).fit(**data).coef_, expected.coef_, atol=1e-4)


def test_svm_is_libsvm_on_the_labeled_target_rows(data):
    expected = SVC(kernel="linear", C=0.01).fit(data["X_labeled"], data["y_labeled"])
    X = data["X_unlabeled"]
    assert_array_equal(SVM(C=0.01).fit(**data).predict(X), expected.predict(X))


def test_self_training_refits_on_its_own_predictions(data):
    Xl, yl, Xu = data["X_labeled"], data["y_labeled"], data["X_unlabeled"]
    model, expected = SelfTraining(C=0.4, rounds=3).fit(**data), logistic_regression(Xl, yl)
    assert len(model.staged_coef_) == 3
    for coef, labels in zip(model.staged_coef_, model.staged_predict(Xu), strict=True):
        expected = logistic_regression(np.vstack([Xl, Xu]), np.r_[yl, expected.predict(Xu)])
        assert_allclose(coef, expected.coef_, atol=1e-3)
        assert_array_equal(labels, expected.predict(Xu))


@pytest.mark.parametrize("method", [SVM, Softmax, SelfTraining])
def test_no_source_is_needed(method, data):
    alone = method().fit(**data | {"X_source": None, "y_source": None})
    X = data["X_unlabeled"]
    assert_array_equal(alone.predict(X), method().fit(**data).predict(X))
