"""Labels that are renamed, merged or cut, and those that may be no classes."""

import numpy as np
import pandas as pd
import pytest

from hdarepro.errors import InputError


@pytest.fixture
def labeled(file, domain):
    def labeled(labels, **keys):
        return domain(file("a.csv", "f,label\n" + "".join(f"0.5,{y}\n" for y in labels), **keys))

    return labeled


@pytest.mark.parametrize(
    ("labels", "keys", "expected"),
    [
        ([0, 1, 8], {"threshold": 0}, [0, 1, 1]),
        ([0.2, 0.5, 0.51], {"threshold": 0.5}, [0, 0, 1]),
        (["ox", "cow", "emu"], {"relabel": {"ox": "cow"}}, ["cow", "cow", "emu"]),
        (["1.0", 2, 3], {"relabel": {1: 2, 2: 1}}, [2, 1, 3]),
        (["0.50", 1], {"relabel": {0.5: 0}}, [0, 1]),
        (["TRUE", "FALSE"], {"relabel": {True: "ill", False: "well"}}, ["ill", "well"]),
        (["TRUE", "odd", "no"], {"relabel": {"odd": True}}, ["TRUE", "TRUE", "no"]),
        (["none", 1, 5], {"relabel": {"none": 0}, "threshold": 2}, [0, 0, 1]),
        (["1;10.0", "2;50.0"], {"label_part": 1}, [1, 2]),
        (["1;10.0", "2;50.0"], {"label_part": 2}, [10, 50]),
        (["1;10", "2;50"], {"exact_labels": True}, ["1;10", "2;50"]),
        ([1, "NA"], {"exact_labels": True}, ["1", "NA"]),
        ([-1, 1], {}, [-1, 1]),
        ([-1, 0, 1], {}, [-1, 0, 1]),
        ([0.5, 1.5], {}, ["0.5", "1.5"]),
        (["None", "Mild"], {}, ["None", "Mild"]),
    ],
)
def test_classes(labeled, labels, keys, expected):
    read = labeled(labels, **keys)
    assert (read.y.tolist(), read.notes) == (expected, ())


def test_samples_left_out_keep_the_numbers_of_the_others(labeled):
    read = labeled([1, "NA", "", 2], relabel={"NA": None, "": None, "tree": 1})
    assert (read.y.tolist(), read.rows.tolist(), len(read.X)) == ([1, 2], [1, 4], 2)
    assert "'tree', which no sample has" in read.notes[0]
    assert "left out 2 samples" in read.notes[1]


@pytest.mark.parametrize(
    ("labels", "keys", "message"),
    [
        ([1, "NA", 2], {}, "line 3, column 2 .* is NA, but every sample needs a label"),
        (["TRUE", "NA"], {}, "line 3.* is NA"),
        ([1, "None"], {}, "line 3.* is None"),
        (np.linspace(0, 1, 30), {}, "30 different labels .* continuous .*`threshold`"),
        (["ox;10", "emu;50"], {}, "line 2.*';'.*`label_part: 1`"),
        (["1;10", "2"], {"label_part": 2}, "line 3.* no part 2"),
        ([1, "many"], {"threshold": 0}, "line 3.*'many'"),
        ([1], {"relabel": {1: None}}, "leaves no samples"),
    ],
)
def test_refused(labeled, labels, keys, message):
    with pytest.raises(InputError, match=message):
        labeled(labels, **keys)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 1, 2, -1], "has the label -1"),
        ([0, 1, -1, -1, -1], "has the label -1"),
        (["EU", "NA"], "is NA, but every sample needs a label"),
        (range(100, 130), "continuous values or ids"),
    ],
)
def test_doubtful_labels_are_refused_until_declared_exact(labeled, labels, message):
    with pytest.raises(InputError, match=message):
        labeled(labels)
    assert labeled(labels, exact_labels=True).y.tolist() == list(labels)


@pytest.mark.parametrize(
    "y",
    [
        [1, np.nan, 2],
        ["ox", None, "emu"],
        ["ox", np.nan, "emu"],
        pd.Series([1, pd.NA, 2], dtype="Int64"),
        pd.Categorical(["ox", None, "emu"]),
        np.ma.masked_equal([1, 9, 2], 9),
    ],
)
def test_a_missing_label_in_memory_is_refused(domain, y):
    with pytest.raises(InputError, match=r"a: y, label 2 .* is missing"):
        domain((np.ones((3, 2)), y))
