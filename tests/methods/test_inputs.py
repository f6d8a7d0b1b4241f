"""Named columns, and rows on different scales."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from hdarepro.errors import InputError
from hdarepro.methods import CDSPP, JCSL, NA, SA, Softmax
from tests.problems import blobs

pytestmark = pytest.mark.filterwarnings("error")

DATA, _ = blobs()
ROWS = "X_source", "X_labeled", "X_unlabeled"
NAMES = list("abcdefghijkl")
FRAMES = DATA | {key: pd.DataFrame(DATA[key], columns=NAMES) for key in ROWS}
Xs, ys, Xt = DATA["X_source"], DATA["y_source"], DATA["X_unlabeled"]
TARGET = FRAMES["X_unlabeled"]


def rotated(frame):
    return frame[np.roll(frame.columns, 5)]


@pytest.mark.parametrize("part", ROWS)
@pytest.mark.parametrize("method", [SA, CDSPP])
def test_reordered_columns_are_aligned_in_fit_and_in_predict(method, part):
    expected = method().fit(**DATA).class_scores(Xt)
    model = method().fit(**FRAMES | {part: rotated(FRAMES[part])})
    for X in TARGET, rotated(TARGET), TARGET[NAMES[::-1]]:
        assert model.class_scores(X) == pytest.approx(expected, abs=1e-6)


def test_columns_named_by_numbers_are_aligned_too():
    frame = pd.DataFrame(Xt)
    model = NA().fit(pd.DataFrame(Xs), ys)
    assert_array_equal(model.class_scores(rotated(frame)), model.class_scores(Xt))
    assert_array_equal(model.predict(frame.rename(columns=lambda i: i + 1)), model.predict(Xt))


def test_an_array_is_read_in_the_order_in_which_its_domain_was_given():
    expected = JCSL(random_state=0).fit(Xs, ys, Xt)
    model = JCSL(random_state=0).fit(FRAMES["X_source"], ys, rotated(TARGET))
    assert_array_equal(model.feature_names_in_, rotated(TARGET).columns)
    assert_array_equal(model.predict(rotated(TARGET).to_numpy()), expected.predict(Xt))
    assert_array_equal(model.predict_source(Xs), expected.predict_source(Xs))
    assert not hasattr(model.fit(Xs, ys, Xt), "feature_names_in_")


@pytest.mark.parametrize("rename", [{"c": "z"}, {"c": "a"}], ids=str)
def test_columns_with_other_names_are_refused(rename):
    renamed = TARGET.rename(columns=rename)
    with pytest.raises(InputError, match=r"the target has the column .* where the source has"):
        SA().fit(FRAMES["X_source"], ys, renamed)
    with pytest.raises(InputError, match="X has the column"):
        SA().fit(FRAMES["X_source"], ys, TARGET).predict(renamed)
    with pytest.raises(InputError, match="X_unlabeled has the column"):
        Softmax().fit(**FRAMES | {"X_unlabeled": renamed})


def test_names_match_in_any_case_as_they_do_in_files():
    model = SA().fit(FRAMES["X_source"], ys, rotated(TARGET).rename(columns=str.upper))
    assert_array_equal(model.predict(TARGET), SA().fit(Xs, ys, Xt).predict(Xt))


def test_a_heterogeneous_method_expects_other_names_and_scales_in_the_source():
    source = 100 * FRAMES["X_source"].rename(columns=str.upper)
    assert_array_equal(CDSPP().fit(**FRAMES | {"X_source": source}).feature_names_in_, NAMES)


def test_a_pipeline_that_scales_only_the_source_is_warned_of():
    with pytest.warns(UserWarning, match="target are over 5 times longer.*Pipeline"):
        make_pipeline(StandardScaler(), SA()).fit(100 * Xs, ys, sa__X_unlabeled=100 * Xt)

    labeled = {"softmax__X_labeled": 100 * Xs, "softmax__y_labeled": ys}
    pipeline = make_pipeline(StandardScaler(), Softmax()).fit(100 * Xs, ys, **labeled)
    with pytest.warns(UserWarning, match="X are over 5 times shorter.*Pipeline"):
        pipeline.predict(100 * Xt)
