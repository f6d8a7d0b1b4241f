import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.literal.jda import gjda
from hdarepro.methods import GJDA
from tests.methods.geometry import assert_same_geometry
from tests.problems import blobs


@pytest.mark.parametrize("widths", [(9, 12), (40, 60)], ids=["tall", "wide"])
@pytest.mark.parametrize("params", [{}, {"lam": 0.1}, {"scaling": "constraint"}], ids=str)
def test_it_equals_the_literal_form(widths, params):
    data, _ = blobs(widths, noise=2.0)
    Z, labels = gjda(**data, dim=6, **params)
    model = GJDA(dim=6, **params).fit(**data)
    X_target = np.vstack([data["X_labeled"], data["X_unlabeled"]])
    assert_same_geometry(model, data["X_source"], X_target, Z)
    assert_array_equal(model.predict(data["X_unlabeled"]), labels)


def test_the_last_rounds_classifier_ignores_a_rows_length():
    data, _ = blobs((9, 12))
    model, X = GJDA(classifier="last_round").fit(**data), data["X_unlabeled"]
    assert_allclose(model.class_scores(X / 4), model.class_scores(X))
