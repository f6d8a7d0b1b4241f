import pytest
from numpy.testing import assert_array_equal

from benchmarks.literal.jda import jda
from hdarepro.methods import JDA
from tests.methods.geometry import assert_same_geometry, overlapping
from tests.problems import blobs


@pytest.mark.parametrize("width", [12, 90], ids=["tall", "wide"])
@pytest.mark.parametrize(
    "params",
    [{}, {"kernel": "primal", "lam": 0.1}, {"mu": 0.9}, {"mu": 0.0}, {"scaling": "constraint"}],
    ids=str,
)
def test_it_equals_the_literal_form(width, params):
    Xs, ys, Xt = overlapping(width)
    Z, labels = jda(Xs, ys, Xt, dim=5, **params)
    model = JDA(dim=5, **params).fit(Xs, ys, Xt)
    assert_same_geometry(model, Xs, Xt, Z)
    assert_array_equal(model.predict(Xt), labels)


def test_rounds_end_when_the_pseudo_labels_repeat():
    assert JDA().fit(**blobs(noise=0.1)[0]).n_iter_ == 2
