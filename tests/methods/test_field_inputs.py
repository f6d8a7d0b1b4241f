"""The field's baselines on awkward input, and their memory."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from hdarepro.errors import InputError, RankError
from hdarepro.methods import METHODS
from hdarepro.methods.base import Sizes
from tests.problems import blobs

UNSUPERVISED = ["nn", "jda", "jgsa", "meda", "coral", "easytl", "spl", "vote"]
FIELD = [*UNSUPERVISED, "gjda", "mmdt", "hfa", "stn", "kpgrl"]
QUICK = {"stn": {"width": 8, "epochs": 5}, "hfa": {"rounds": 2}, "vote": {"max_rows": 200}}
ROWS = ("X_source", "X_labeled", "X_unlabeled")

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning")


def quick(name):
    return METHODS[name](**QUICK.get(name, {}))


def changed(change, names=ROWS, **shape):
    data, _ = blobs(**shape)
    return data | {name: change(data[name]) for name in names}


def target_of_one_class():
    data, truth = blobs()
    return data | {
        "X_unlabeled": data["X_unlabeled"][truth == 0],
        "X_labeled": data["X_labeled"][data["y_labeled"] == 0],
        "y_labeled": [0, 0, 0],
    }


AWKWARD = {
    "zero and duplicate columns": changed(lambda X: np.hstack([X, 0 * X, X])),
    "duplicate rows": changed(lambda X: np.tile(X[:3], (len(X) // 3, 1))),
    "one row a class": blobs((200, 200), per_class=(1, 1, 1))[0],
    "two classes of two features": blobs((2, 2), n_classes=2)[0],
    "one feature": blobs((1, 1))[0],
    "a target of one class": target_of_one_class(),
}
EMPTY = {
    "zero rows": changed(np.zeros_like),
    "constant rows": changed(lambda X: np.full_like(X, 0.1)),
    "a constant source": changed(np.ones_like, ROWS[:1]),
    "a constant target": changed(np.ones_like, ROWS[1:]),
}


def assert_scores_are_finite_and_predict(model, X):
    scores = model.class_scores(X)
    assert np.isfinite(scores).all()
    assert_array_equal(model.classes_[scores.argmax(axis=1)], model.predict(X))


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("name", [*FIELD, "ddacl", "poisson"])
def test_awkward_rows_get_an_answer_at_the_default_dimension(name, case):
    data = AWKWARD[case]
    if case == "a target of one class" and name in ("ddacl", "kpgrl", "poisson"):
        with pytest.raises(InputError, match=r"of every class|two classes"):
            quick(name).fit(**data)
        return
    assert_scores_are_finite_and_predict(quick(name).fit(**data), data["X_unlabeled"])


@pytest.mark.parametrize("case", EMPTY)
@pytest.mark.parametrize("name", [*FIELD, "ddacl", "poisson"])
def test_rows_that_tell_nothing_get_an_answer_or_a_clear_error(name, case):
    try:
        model = quick(name).fit(**EMPTY[case])
    except InputError as error:
        assert "which is 0" in str(error) or "rows that differ" in str(error)
    else:
        assert_scores_are_finite_and_predict(model, np.eye(12))


@pytest.mark.parametrize("name", ["jda", "jgsa", "meda", "spl", "gjda"])
def test_the_default_dimension_is_the_largest_that_can_be_stated(name):
    data, cls = changed(lambda X: np.hstack([X, X]), widths=(4, 4)), METHODS[name]
    rank = cls().fit(**data).dim_
    assert rank == {"jgsa": 4 + 2, "gjda": 4 + 4}.get(name, 4)
    assert cls(dim=rank).fit(**data).dim_ == rank
    with pytest.raises(RankError, match=f"which is {rank}"):
        cls(dim=rank + 1).fit(**data)


@pytest.mark.parametrize("name", UNSUPERVISED)
def test_held_out_source_rows_are_labeled(name):
    data, _ = blobs(per_class=(20, 0, 12))
    X, y = data["X_source"], data["y_source"]
    model = quick(name).fit(X[:40], y[:40], data["X_unlabeled"])
    assert np.mean(model.predict_source(X[40:]) == y[40:]) > 0.85
    assert model.predict_source(X[:0]).shape == (0,)


def peak_and_estimate(name, width, per_class):
    quick(name).fit(**blobs()[0]).predict(np.eye(12))  # Compilation is not part of the measure.
    (data, _), model = blobs((width, width), per_class=per_class, noise=0.3), quick(name)
    tracemalloc.start()
    try:
        model.fit(**data).predict(data["X_unlabeled"])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    return peak, model.memory_needed(Sizes(*(3 * n for n in per_class), width, width, 3))


@pytest.mark.parametrize(("width", "per_class"), [(60, (200, 10, 200)), (1500, (30, 10, 20))])
@pytest.mark.parametrize("name", FIELD)
def test_the_memory_estimate_is_near_the_peak(name, width, per_class):
    peak, estimate = peak_and_estimate(name, width, per_class)
    assert 0.8 * peak < estimate < 4 * peak


@pytest.mark.parametrize("name", [name for name in FIELD if name not in ("meda", "hfa", "kpgrl")])
def test_many_rows_need_no_n_by_n_matrix(name):
    peak, _ = peak_and_estimate(name, width=8, per_class=(1400, 3, 1400))
    assert peak < 8 * 4200**2 / 3
