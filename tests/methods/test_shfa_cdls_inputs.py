"""What SHFA and CDLS must both do as estimators, on ordinary input and on awkward input."""

import pickle
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone

from hdarepro.errors import InputError
from hdarepro.methods import CDLS, SHFA
from hdarepro.methods.base import Sizes
from tests.problems import blobs

pytestmark = pytest.mark.filterwarnings("error", "ignore:CDLS lowered nu")

DATA, TRUTH = blobs((9, 7), per_class=(10, 3, 24))
UNSEEN, UNSEEN_TRUTH = DATA["X_unlabeled"][36:], TRUTH[36:]
DATA["X_unlabeled"], TRUTH = DATA["X_unlabeled"][:36], TRUTH[:36]
MATRICES = "X_source", "X_labeled", "X_unlabeled"


@pytest.fixture(params=[SHFA(max_pairs=10), CDLS()], ids=["shfa", "cdls"])
def model(request):
    return clone(request.param)


def rows(part, keep):
    return {key: DATA[key][keep] for key in (f"X_{part}", f"y_{part}")}


def accuracy(model, X=UNSEEN):
    return np.mean(model.predict(X) == UNSEEN_TRUTH)


@pytest.mark.parametrize(
    "change",
    [
        pytest.param({}, id="ordinary"),
        pytest.param({"X_unlabeled": None}, id="no unlabeled rows"),
        pytest.param({"X_unlabeled": np.empty((0, 7))}, id="empty unlabeled rows"),
        pytest.param({"X_unlabeled": DATA["X_unlabeled"][:1]}, id="one unlabeled row"),
        pytest.param({"X_unlabeled": DATA["X_unlabeled"][TRUTH > 0]}, id="no pseudo-labels"),
        pytest.param(rows("source", DATA["y_source"] > 0), id="class not in the source"),
        pytest.param(rows("source", np.argsort(DATA["y_source"])[8:]), id="unequal source"),
        pytest.param(rows("labeled", np.argsort(DATA["y_labeled"])[1:]), id="unequal labeled"),
        pytest.param(rows("source", np.r_[:30, :30]), id="duplicate source rows"),
        pytest.param(rows("labeled", np.r_[:9, :9]), id="duplicate target rows"),
        pytest.param(
            {key: DATA[key] * (np.arange(len(DATA[key])) > 0)[:, None] for key in MATRICES},
            id="zero rows",
        ),
    ],
)
def test_unseen_rows_are_classified(model, change):
    assert accuracy(model.fit(**DATA | change)) > 0.85


@pytest.mark.parametrize(
    "widen",
    [lambda X: np.c_[X, np.full(len(X), 7.0)], lambda X: np.tile(X, 20)],
    ids=["constant column", "rank-deficient"],
)
def test_columns_that_add_nothing_do_no_harm(model, widen):
    model.fit(**DATA | {key: widen(DATA[key]) for key in MATRICES})
    assert accuracy(model, widen(UNSEEN)) > 0.85


def test_a_target_of_one_feature_works(model):
    target = {"X_labeled": DATA["y_labeled"][:, None], "X_unlabeled": TRUTH[:, None] + 0.01}
    assert accuracy(model.fit(**DATA | target), UNSEEN_TRUTH[:, None]) == 1


def test_a_class_without_labeled_target_rows_leaves_the_others_right(model):
    model.fit(**DATA | rows("labeled", DATA["y_labeled"] > 0))
    assert model.classes_.tolist() == [0, 1, 2]
    assert np.mean((model.predict(UNSEEN) == UNSEEN_TRUTH)[UNSEEN_TRUTH > 0]) > 0.85


def test_labeled_target_rows_are_required(model):
    with pytest.raises(InputError, match="needs labeled target rows"):
        model.fit(**DATA | {"X_labeled": None, "y_labeled": None})


def test_identical_target_rows_are_refused(model):
    with pytest.raises(InputError, match="target rows that differ"):
        model.fit(**DATA | {key: np.full_like(DATA[key], 0.1) for key in MATRICES[1:]})


def test_a_pickle_keeps_the_fit_and_the_labels(model):
    names = np.array(["cow", "ant", "bee"])
    model.fit(**DATA | {key: names[DATA[key]] for key in ("y_source", "y_labeled")})
    restored = pickle.loads(pickle.dumps(model))
    assert_array_equal(restored.predict(UNSEEN), model.predict(UNSEEN))
    assert np.mean(restored.predict(UNSEEN) == names[UNSEEN_TRUTH]) > 0.85
    assert restored.predict(UNSEEN[:0]).shape == (0,)


def test_a_clone_fits_to_the_same_bits_and_changes_no_input(model):
    data = {key: value.copy() for key, value in DATA.items()}
    first, second = model.fit(**data), clone(model).fit(**data)
    for name, value in vars(first).items():
        if isinstance(value, np.ndarray):
            assert_array_equal(getattr(second, name), value)
    assert_array_equal(first.predict(UNSEEN), second.predict(UNSEEN))
    for key, value in DATA.items():
        assert_array_equal(data[key], value)


@pytest.mark.parametrize("per_class", [(150, 5, 10), (10, 5, 150)])
def test_the_declared_memory_covers_the_peak(model, per_class):
    data, _ = blobs((9, 7), 2, per_class)
    model.fit(**DATA)  # Compiling allocates too.
    tracemalloc.start()
    try:
        model.fit(**data)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak <= model.memory_needed(Sizes(*(2 * n for n in per_class), 9, 7, 2)) <= 4 * peak
