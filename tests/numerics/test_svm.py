import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.svm import SVC

from hdarepro.numerics import svm


def overlapping_classes(n_classes, width=5):
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat(range(n_classes), [1, *range(9, 8 + n_classes)]))
    X = rng.normal(size=(n_classes, width))[y] + rng.normal(size=(len(y), width))
    return X + 2, y, 2 + 2 * rng.normal(size=(700, width))


@pytest.mark.parametrize("gram_rows", [0, 4096])
@pytest.mark.parametrize("n_classes", [2, 3, 7])
def test_predictions_are_those_of_libsvm(n_classes, gram_rows, monkeypatch):
    monkeypatch.setattr(svm, "MAX_GRAM_ROWS", gram_rows)
    X, y, unseen = overlapping_classes(n_classes)
    machines = dict(svm.linear_svms(X, y, [10, 0.1, 1]))
    assert sorted(machines) == [0.1, 1, 10]
    for C, machine in machines.items():
        expected = SVC(kernel="linear", C=C).fit(X, y).predict(unseen)
        assert np.mean(machine.predict(unseen) == expected) > 0.995  # LIBSVM stops at 1e-3.


def test_a_hard_margin_solution_serves_every_larger_cost():
    X, y, unseen = overlapping_classes(3, width=60)
    machines = dict(svm.linear_svms(X, y, [1e-4, 1, 10]))
    assert machines[10] is machines[1] is not machines[1e-4]
    assert_array_equal(
        machines[10].predict(unseen), dict(svm.linear_svms(X, y, [10]))[10].predict(unseen)
    )


@pytest.mark.parametrize("n_classes", [2, 7])
def test_scores_are_scikit_learns_except_that_a_tied_vote_goes_as_predicted(n_classes):
    X, y, unseen = overlapping_classes(n_classes)
    [(_, machine)], svc = svm.linear_svms(X, y, [1]), SVC(kernel="linear").fit(X, y)
    ours, theirs = machine.scores(unseen), svm.svc_scores(svc, unseen)
    assert_array_equal(ours.argmax(axis=1), machine.predict(unseen))
    assert_array_equal(theirs.argmax(axis=1), svc.predict(unseen))
    expected = svc.decision_function(unseen)
    if n_classes == 2:
        ours = ours[:, 1] - ours[:, 0]
    else:
        assert (expected.argmax(axis=1) != svc.predict(unseen)).any()
    assert np.mean(np.abs(ours - expected) < 0.01) > 0.98
