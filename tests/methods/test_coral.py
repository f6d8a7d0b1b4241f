import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import fractional_matrix_power
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.svm import SVC

from hdarepro.methods import CORAL, coral
from tests.methods.geometry import overlapping


def literal_map(Xs, Xt):
    source, target = (np.cov(X.T) + np.eye(X.shape[1]) for X in (Xs, Xt))
    return fractional_matrix_power(source, -0.5) @ fractional_matrix_power(target, 0.5)


@pytest.mark.parametrize("width", [12, 50], ids=["tall", "wide"])
def test_the_source_takes_the_literal_map_and_the_target_stays(width):
    Xs, ys, Xt = overlapping(width)
    [(Zs, Zt)] = CORAL().fit(Xs, ys, Xt).embed(Xs, Xt)
    assert_allclose(Zs, Xs @ literal_map(Xs, Xt), atol=1e-9)
    assert_array_equal(Zt, Xt)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("classifier", ["released", "mapped"])
def test_each_classifier_is_libsvm_on_its_matrix(classifier, n_classes):
    Xs, ys, Xt = overlapping(n_classes=n_classes)
    mapped = Xs @ literal_map(Xs, Xt)
    trained_on = Xs if classifier == "released" else mapped
    svc = SVC(C=0.1, kernel="precomputed").fit(mapped @ trained_on.T, ys)
    model = CORAL(C=0.1, classifier=classifier).fit(Xs, ys, Xt)
    assert_array_equal(model.predict(Xt), svc.predict(Xt @ mapped.T))
    assert_array_equal(model.predict_source(Xs), svc.predict(trained_on @ mapped.T))


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_solver_for_many_rows_finds_libsvms_machine(monkeypatch, n_classes):
    Xs, ys, Xt = overlapping(n_classes=n_classes)
    expected = CORAL(C=0.01).fit(Xs, ys, Xt)
    monkeypatch.setattr(coral, "MAX_GRAM_ROWS", 0)
    model = CORAL(C=0.01).fit(Xs, ys, Xt)
    assert_allclose(model.svm_.dual, expected.svm_.dual, atol=2e-4)
    assert_allclose(model.svm_.intercepts, expected.svm_.intercepts, atol=0.01)
    assert_array_equal(model.predict(Xt), expected.predict(Xt))


def test_at_a_high_cost_it_finds_one_of_the_machines_with_a_margin_of_one():
    Xs, ys, Xt = overlapping(n_classes=2)
    svm = coral.without_matrix(Xs @ literal_map(Xs, Xt), Xs, ys, C=10.0)
    margins = (1 - 2 * ys) * (Xs @ (svm.dual[0] @ svm.support) + svm.intercepts[0])
    assert margins.min() > 1 - 1e-3
    assert np.sum(margins < 1 + 1e-3) == len(svm.support)


def test_an_svm_that_runs_out_of_steps_warns(monkeypatch):
    monkeypatch.setattr(coral, "MAX_STEPS", 2)
    with pytest.warns(ConvergenceWarning):
        CORAL().fit(*overlapping())


def test_rows_far_smaller_than_the_ridge_get_a_warning():
    Xs, ys, Xt = overlapping()
    with pytest.warns(UserWarning, match="zscore"):
        CORAL().fit(normalize(Xs), ys, normalize(Xt))
