"""Data in memory, several domains in one file, and targets that lack labels."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import savemat

from hdarepro.errors import InputError
from tests.datasets.reading import source_and_target

X = np.array([[0.5, 0], [0, -4], [250, 3]])
Y = ["ox", "emu", "ox"]


@pytest.mark.parametrize(
    "pair",
    [
        (X.tolist(), Y),
        (np.asfortranarray(X, np.float32), np.array(Y)[:, None]),
        (X.astype(object), tuple(Y)),
        (sparse.csr_matrix(X), pd.Series(Y)),
        (sparse.coo_array(X), pd.Series(Y, dtype="category")),
        (pd.DataFrame(X).convert_dtypes(), pd.DataFrame({"kind": Y})),
        (pd.DataFrame(X).assign(id=["p", "q", "r"]), pd.get_dummies(Y)),
    ],
)
def test_every_form_in_memory_gives_the_same_domain(domain, pair):
    read = domain(pair)
    assert_array_equal(read.X, X, strict=True)
    assert (read.y.tolist(), read.rows.tolist()) == (Y, [1, 2, 3])


def test_the_users_array_is_not_shared(domain):
    assert not np.shares_memory(domain((X, Y)).X, X)


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        (X, "give a file or a pair"),
        ((X, None), "y is None"),
        ((X, Y[:2]), "3 samples, but 2 labels"),
        (([[1, 2], [3]], Y[:2]), "rows of different lengths"),
        ((X[:, 0], Y), r"shape \(3,\)"),
        ((X * 1j, Y), "complex128"),
        ((X[:0], []), r"shape \(0, 2\)"),
        ((X + np.inf, Y), "sample 1, column 1 is infinite"),
        ((X, np.ones((3, 2))), "nor one-hot"),
    ],
)
def test_refused_in_memory(domain, pair, message):
    with pytest.raises(InputError, match=f"^a.*{message}"):
        domain(pair)


def test_labels_in_another_order_than_their_rows_are_refused(domain):
    with pytest.raises(InputError, match="different orders"):
        domain((pd.DataFrame(X), pd.Series(Y)[::-1]))


SITES = "site,mass,label\nnorth,1,x\nsouth,5,y\neast,2,x\nnorth,8,y\n"


@pytest.mark.parametrize(
    ("keys", "rows"),
    [
        ({"where": {"site": "north"}}, [1, 4]),
        ({"where": {"Site": ["east", "south"]}}, [2, 3]),
        ({"where": {"site": "north"}, "rows": [2, 4]}, [4]),
        ({"rows": [[4, 4], [1, 2]], "ignore": ["site"]}, [1, 2, 4]),
    ],
)
def test_one_file_holds_several_domains(file, domain, keys, rows):
    read = domain(file("a.csv", SITES, **keys))
    assert (read.rows.tolist(), read.columns) == (rows, ("mass",))
    assert read.X.ravel().tolist() == [[1, 5, 2, 8][row - 1] for row in rows]
    assert read.y.tolist() == ["xyxy"[row - 1] for row in rows]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"where": {"site": "west"}}, "no sample has 'west' .* 'east', 'north', 'south'"),
        ({"where": {"place": "north"}}, "no column 'place' for `where`"),
        ({"rows": [2, 5]}, "4 samples, but `rows` ends at 5"),
        ({"where": {"site": "east"}, "rows": [1, 2]}, "leave no samples"),
    ],
)
def test_a_selection_that_misses_is_refused(file, domain, keys, message):
    with pytest.raises(InputError, match=message):
        domain(file("a.csv", SITES, **keys))


SOURCE = "mass,colour,kind\n1.5,red,01\n4,blue,02\n"


@pytest.fixture
def predict(file, tmp_path):
    def predict(target, source=SOURCE):
        given = file("t.csv", target) if isinstance(target, str) else target
        return source_and_target(file("s.csv", source, label="kind"), given, tmp_path)

    return predict


@pytest.mark.parametrize("gap", ["", "NA", "nan", "None", "?", "-1"])
def test_a_target_with_a_few_labels(predict, gap):
    data = predict(f",id,colour,mass,kind\n0,007,tan,3,{gap}\n1,008,red,9,2.0\n")
    assert (data.labeled.tolist(), data.target.y.tolist()) == ([False, True], [2])
    assert data.target.X.tolist() == [[3, 2], [9, 1]]
    assert (data.spellings, data.written) == ({1: 1, 2: 2}, {1: "01", 2: "02"})
    assert data.ids.to_dict("list") == {"index": [0, 1], "id": ["007", "008"]}


@pytest.mark.parametrize(
    "target",
    [
        "mass,colour\n3,red\n",
        "mass,colour,kind\n3,red,\n",
        (pd.DataFrame({"colour": ["red"], "mass": [3]}), None),
        ([[3, "red"]], [np.nan]),
    ],
)
def test_a_target_without_labels(predict, target):
    data = predict(target)
    assert (data.target.X.tolist(), data.labeled.tolist()) == ([[3, 1]], [False])
    assert data.target.y.dtype == data.source.y.dtype


def test_an_unlabeled_target_in_other_formats(file, tmp_path):
    savemat(tmp_path / "t.mat", {"X": X, "seed": 3})
    np.save(tmp_path / "t.npy", X)
    headerless = file("t.txt", "0.5 0\n0 -4\n250 3\n", header=False, label=3)
    for target in file("t.mat"), file("t.npy"), file("t.svm", "1:.5\n2:-4\n1:250 2:3"), headerless:
        data = source_and_target((X, Y), target, tmp_path)
        assert_array_equal(data.target.X, X)
        assert not data.labeled.any()


def test_the_source_shows_that_a_line_of_numbers_is_a_header(predict):
    assert predict("400.5,410\n3,4\n", "400.5,410,kind\n1,2,x\n").target.X.tolist() == [[3, 4]]


def test_a_word_for_missing_that_the_source_has_too(predict):
    assert predict("f,kind\n1,None\n", "f,kind\n1,None\n2,Mild\n").labeled.all()
    with pytest.raises(InputError, match="is NA, but every sample needs a label"):
        predict("f,kind\n1,NA\n", "f,kind\n1,NA\n2,EU\n")


def test_labels_that_the_source_lacks_are_named(predict):
    data = predict("f,kind\n1,5\n2,1\n", "f,kind\n1,0\n2,1\n")
    assert data.labeled.all()
    assert "the source lacks: '5'" in data.target.notes[0]


def test_signs_are_not_taken_for_the_sources_zeros_and_ones(predict):
    with pytest.raises(InputError, match=r"has the label -1, which the source lacks.*relabel"):
        predict("f,kind\n1,-1\n2,1\n", "f,kind\n1,0\n2,1\n")


def test_a_threshold_takes_minus_one_for_a_value(file, tmp_path):
    source, target = (
        file(name, "f,label\n1,-1\n5,4\n", threshold=0) for name in ("s.csv", "t.csv")
    )
    assert source_and_target(source, target, tmp_path).target.y.tolist() == [0, 1]


def test_labels_in_memory_keep_their_type(tmp_path):
    data = source_and_target((X, [True, False, True]), (X, [None, 0.0, np.nan]), tmp_path)
    assert repr(data.spellings) == "{0: False, 1: True}"


def test_new_rows_need_only_the_features_in_use(predict):
    coding = predict("age,colour,size,mass\n7,red,big,3\n").coding.needing_only([1, 3])
    frame = pd.DataFrame({"mass": [2], "colour": ["red"]})
    for new in frame, frame.assign(size="huge"), [["red", 2]], [["old", "red", "huge", 2]]:
        assert_array_equal(coding.code(new), [[np.nan, 1, np.nan, 2]])
    with pytest.raises(InputError, match="lack the columns 'mass';"):
        coding.code(frame[["colour"]])


def test_new_rows_are_coded_as_the_target_was(predict):
    coding = pickle.loads(pickle.dumps(predict("id,colour,mass\np,tan,3\n").coding))
    frame = pd.DataFrame({"note": "?", "Mass": [2, None], "colour": ["red", "pink"]})
    rows = [["red", 2], ["pink", np.nan]]
    for new in (frame, rows, pd.DataFrame(rows), [["q", *row] for row in rows]):
        with pytest.warns(UserWarning, match=r"1 of the new rows .*\('pink'\).*'red', 'tan'"):
            assert_array_equal(coding.code(new), [[2, 1], [np.nan, -1]])
    for new, message in [
        (frame.drop(columns="Mass"), "lack the columns 'mass'"),
        ([[1]], "have 1 columns, but the model takes 2"),
        ([["red", "heavy"]], "sample 1, column 2 is 'heavy'"),
    ]:
        with pytest.raises(InputError, match=message):
            coding.code(new)
