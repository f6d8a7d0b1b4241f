import numpy as np
import pytest
from numpy.testing import assert_array_equal

from benchmarks.literal.jgsa import jgsa
from hdarepro.methods import JGSA
from tests.methods.geometry import assert_same_geometry, overlapping


@pytest.mark.parametrize("width", [12, 50, 90], ids=["tall", "wide target", "wide"])
@pytest.mark.parametrize(
    "params", [{}, {"beta": 2.0, "lam": 0.3, "mu": 0.7}, {"scaling": "constraint"}], ids=str
)
def test_it_equals_the_literal_form(width, params):
    Xs, ys, Xt = overlapping(width)
    Z, labels = jgsa(Xs, ys, Xt, dim=5, **params)
    model = JGSA(dim=5, **params).fit(Xs, ys, Xt)
    assert_same_geometry(model, Xs, Xt, Z)
    assert_array_equal(model.predict(Xt), labels)


def test_held_out_source_rows_take_the_sources_map():
    Xs, ys, Xt = overlapping()
    model = JGSA(dim=5, lam=0.01).fit(Xs, ys, Xt)
    assert_array_equal(model.predict_source(Xs), ys)
    assert np.any(model.predict(Xs) != ys)


def test_the_default_dimension_is_no_more_than_the_rows_span():
    assert JGSA().fit(*overlapping(width=4)).dim_ == 4


@pytest.mark.filterwarnings("error")
def test_a_stated_dimension_or_a_wide_table_gives_no_warning():
    assert JGSA(dim=6).fit(*overlapping(width=4)).dim_ == 6
    assert JGSA().fit(*overlapping(width=50)).dim_ == 30
