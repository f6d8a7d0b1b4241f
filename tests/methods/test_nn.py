import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from hdarepro.methods import NearestNeighbor
from tests.methods.geometry import overlapping


@pytest.mark.parametrize(("l2", "metric"), [(False, "euclidean"), (True, "cosine")])
def test_it_takes_the_nearest_rows_label(l2, metric):
    Xs, ys, Xt = overlapping(per_class=(10, 0, 200))
    predicted = NearestNeighbor(l2=l2).fit(Xs, ys, Xt).predict(Xt)
    assert_array_equal(predicted, ys[cdist(Xt, Xs, metric).argmin(axis=1)])


@pytest.mark.parametrize("offset", [0, 1e9])
def test_scores_are_minus_the_distance_to_each_class(offset):
    Xs, ys, Xt = overlapping()
    expected = np.column_stack([-cdist(Xt, Xs[ys == label]).min(axis=1) for label in range(3)])
    model = NearestNeighbor().fit(Xs + offset, ys, Xt + offset)
    assert_allclose(model.class_scores(Xt + offset), expected, atol=1e-5)


@pytest.mark.parametrize("y", [[1, 0, 0], [0, 1, 1]])
def test_a_tie_goes_to_the_first_source_row(y):
    X = [[2.0], [1.0]]
    model = NearestNeighbor().fit([[1], [3], [1]], y, X)
    assert_array_equal(model.predict(X), [y[0], y[0]])
    assert_array_equal(model.decision_function(X) > 0, [y[0], y[0]])
