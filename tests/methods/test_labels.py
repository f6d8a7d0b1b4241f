"""What is, and is not, taken for a class."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse import csr_array

from hdarepro.errors import InputError
from hdarepro.methods import CDSPP, NA, Softmax
from tests.problems import blobs

pytestmark = pytest.mark.filterwarnings("error")

DATA, _ = blobs()
Xs, ys, yl = DATA["X_source"], DATA["y_source"], DATA["y_labeled"]
WORDS = np.array(["ox", "cat", "emu"])


def with_fourth(labels, value):
    return [value if row == 3 else label for row, label in enumerate(labels.tolist())]


@pytest.mark.parametrize(
    "y",
    [
        with_fourth(yl, np.nan),
        with_fourth(WORDS[yl], None),
        with_fourth(WORDS[yl], np.nan),
        pd.Series(with_fourth(yl, None), dtype="Int64"),
        pd.Categorical(with_fourth(WORDS[yl], None)),
        np.ma.array(yl, mask=np.arange(9) == 3),
    ],
    ids=["nan", "none", "nan in text", "pandas NA", "categorical", "masked array"],
)
def test_a_missing_label_is_refused_unless_it_is_never_read(y):
    with pytest.raises(InputError, match=r"y_labeled\[3\] is missing.*X_unlabeled"):
        Softmax().fit(**DATA | {"y_labeled": y})
    assert_array_equal(NA().fit(**DATA | {"y_labeled": y}).classes_, [0, 1, 2])


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, csr_array])
def test_one_hot_rows_are_named(form):
    with pytest.raises(InputError, match=r"shape \(30, 3\).*one-hot"):
        NA().fit(Xs, form(np.eye(3)[ys]))


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (np.linspace(0, 1, 30), "look continuous, with 30 values"),
        (np.array(with_fourth(ys, "x"), object), "mix types"),
        (with_fourth(ys, [0, 1]), "not lists of labels"),
    ],
)
def test_labels_that_are_no_classes_are_refused(y, message):
    with pytest.raises(InputError, match=message):
        NA().fit(Xs, y)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y_source": np.arange(30) / 10}, "look continuous"),
        ({"y_labeled": with_fourth(yl, -1)}, "-1, which the source lacks"),
        ({"y_labeled": WORDS[yl]}, "no label in common"),
    ],
)
def test_doubtful_labels_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        CDSPP().fit(**DATA | change)


@pytest.mark.parametrize("method", [NA, Softmax, CDSPP])
@pytest.mark.parametrize("names", [[-1, 1, 1], [-1, 0, 1], [-2, -1, 5], [0.5, 1.0, 2.5]], ids=str)
def test_real_classes_pass_in_silence(method, names):
    names = np.array(names)
    model = method().fit(**DATA | {"y_source": names[ys, None], "y_labeled": names[yl]})
    assert_array_equal(model.classes_, np.unique(names))


def test_signs_are_classes_where_only_the_source_has_labels():
    assert_array_equal(NA().fit(Xs, np.where(ys, 1, -1)).classes_, [-1, 1])
