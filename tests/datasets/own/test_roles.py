"""A target's labels are found where they are, and nowhere else; they come back as they were."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from hdarepro.errors import InputError
from tests.datasets.reading import source_and_target

X = np.random.default_rng(0).normal(size=(6, 3)).round(3)
Y = np.array([1, 2, 3, 1, 2, 3])
FEW = [2, np.nan, 1, np.nan, np.nan, np.nan]


def frame(**columns):
    return pd.DataFrame(X, columns=["p", "q", "r"]).assign(**columns)


@pytest.fixture
def read(tmp_path):
    return lambda *given, **options: source_and_target(*given, tmp_path, **options)


@pytest.fixture
def csv(tmp_path):
    def csv(name, table, **options):
        table.to_csv(tmp_path / name, index=False, **options)
        return name

    return csv


@pytest.fixture
def mat(tmp_path):
    def mat(name, **variables):
        savemat(tmp_path / name, variables)
        return name

    return mat


def test_a_dataframes_labels_are_found_as_a_files_are(read, csv):
    for source in frame(Class=Y), csv("s.csv", frame(Class=Y)):
        assert read(source, frame(label=FEW)).target.y.tolist() == [2, 1]
    with pytest.raises(InputError, match=r"set `label`.*'p', 'q', 'r', 'kind'"):
        read(frame(kind=Y), frame())


def test_a_number_is_a_dataframes_name_before_it_is_a_position(read):
    source = pd.DataFrame(np.c_[X, Y])
    data = read(source, pd.DataFrame(X), label=3)
    assert_array_equal(data.source.y, Y)
    assert_array_equal(data.target.X, X)
    assert not data.labeled.any()
    assert read(source, pd.DataFrame(X), label=3, ignore=[1]).target.columns == ("0", "2")


def test_a_dataframes_index_is_kept(read):
    target = frame(label=FEW).set_axis(list("uvwxyz"))
    for given in target, (target[["p", "q", "r"]], FEW):
        assert list(read(frame(label=Y), given).index) == list("uvwxyz")
    assert read(frame(label=Y), X).index is None


@pytest.mark.parametrize("label", [4, "4"])
def test_a_label_given_by_number(read, csv, tmp_path, label):
    np.save(tmp_path / "s.npy", np.c_[X, Y])
    np.save(tmp_path / "t.npy", np.c_[X, FEW])
    moved = csv("moved.csv", frame(kind=FEW)[["kind", "p", "q", "r"]])
    for given in ("s.npy", "t.npy"), (csv("s.csv", frame(kind=Y)), moved):
        data = read(*given, label=label)
        assert_array_equal(data.target.X, X)
        assert data.target.y.tolist() == [2, 1]
    wider = frame(age=Y)[["age", "p", "q", "r"]]
    assert not read("s.csv", csv("wider.csv", wider), label=label).labeled.any()


def test_a_measurement_in_the_place_of_the_sources_labels_is_a_feature(read, file, tmp_path):
    np.save(tmp_path / "s.npy", np.c_[X, Y])
    np.save(tmp_path / "t.npy", np.c_[X, X])
    data = read("s.npy", "t.npy", label=4)
    assert (data.labeled.any(), data.target.X.shape) == (False, (6, 6))
    cut = read(file("s.npy", label=4, threshold=1), file("t.npy", label=4, threshold=0))
    assert_array_equal(cut.target.y, X[:, 0] > 0)


def test_row_counts_an_empty_row(read, csv):
    target = frame()
    target.iloc[2] = np.nan
    data = read(frame(label=Y), csv("t.csv", target))
    assert_array_equal(data.target.X, target)
    assert data.target.rows.tolist() == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    "labels",
    [
        ["1", "2", "10"],
        ["01", "02", "+3"],
        ["1.0", "2.0"],
        ["0.50", "1"],
        ["TRUE", "FALSE"],
        ["1", "other"],
    ],
    ids=str,
)
def test_labels_come_back_as_pandas_reads_them_and_as_written(read, csv, tmp_path, labels):
    data = read(csv("s.csv", frame(label=np.resize(labels, 6))), X)
    expected = pd.read_csv(tmp_path / "s.csv").label.tolist()
    assert repr([data.spellings[label] for label in data.source.y.tolist()]) == repr(expected)
    assert sorted(data.written.values()) == sorted(labels)


def test_the_type_of_labels_from_elsewhere(read, csv, file, tmp_path):
    np.save(tmp_path / "s.npy", X)
    apart = file("s.npy", label_file=csv("y.csv", pd.DataFrame({"label": Y})))
    assert list(read(apart, X).spellings.values()) == [1, 2, 3]
    assert list(read(frame(label=Y.astype(str)), X).spellings.values()) == ["1", "2", "3"]
    versions = csv("v.csv", frame(label=["1.1", "1.10"] * 3))
    assert list(read(versions, X).spellings.values()) == ["1.1", "1.10"]


@pytest.mark.parametrize("mark", ["unknown", "-", 0])
def test_a_placeholder_on_most_rows_is_no_class(read, csv, file, mark):
    target = csv("t.csv", frame(label=[2, mark, 1, mark, mark, mark]))
    data = read(frame(label=Y), target)
    assert (data.target.y.tolist(), list(data.spellings)) == ([2, 1], [1, 2, 3])
    assert f"'{mark}', which 4 of its 6 samples have, to mean unlabeled" in data.target.notes[0]
    assert read(frame(label=Y), file(target, exact_labels=True)).labeled.all()
    assert not read(frame(label=Y), frame(label=mark)).labeled.any()


@pytest.mark.parametrize(
    "labels",
    [[4, 4, 4, 1, 2, 3], [1, 1, 1, 1, 1, 1]],
    ids=["half", "the source's"],
)
def test_a_common_label_that_is_a_class(read, labels):
    assert read(frame(label=Y), frame(label=labels)).labeled.all()


def test_a_placeholder_may_be_spelled_in_several_ways(read):
    target = frame(label=[1, "Unknown.", *["unknown"] * 4])
    assert read(frame(label=Y), target).target.y.tolist() == [1]


def test_a_misspelled_class_is_no_placeholder(read):
    with pytest.raises(InputError, match="spell them alike"):
        read(frame(label=["ox", "emu"] * 3), frame(label=["Ox"] * 5 + ["emu"]))


def test_libsvms_one_label_on_every_line_is_a_placeholder(read, file):
    source = file("s.svm", "0 1:5 2:1\n1 1:2 2:7\n")
    assert not read(source, file("t.svm", "0 1:4 2:1\n0 1:3 2:6\n")).labeled.any()
    assert read(source, file("t.svm", "0 1:4 2:1\n0 1:3 2:6\n1 1:9 2:2\n")).labeled.all()


def arff(last, values):
    attributes = "".join(f"@attribute {name} numeric\n" for name in "pqr")
    rows = frame(last=values).to_csv(index=False, header=False)
    return f"@relation r\n{attributes}@attribute {last}\n@data\n{rows}"


@pytest.mark.parametrize(
    ("last", "values", "keys", "n_labeled", "said"),
    [
        ("defective {no,yes}", ["no", "yes", *"????"], {}, 2, "took the last attribute"),
        ("defective {no,yes,odd}", ["no", "odd", *"????"], {}, 2, "took the last attribute"),
        ("defective {N,Y}", [*"NY????"], {"relabel": {"N": "no", "Y": "yes"}}, 2, "took the last"),
        ("defective {N,Y}", [*"NY????"], {}, 0, r"if they are in column 4 \('defective'\)"),
        ("depth numeric", X[:, 0] + 1, {}, 0, "has no labels"),
    ],
)
def test_an_arff_targets_last_attribute(read, file, last, values, keys, n_labeled, said):
    source = file("s.arff", arff("bug {no,yes}", ["no", "yes"] * 3))
    data = read(source, file("t.arff", arff(last, values), **keys))
    assert "took the last attribute, column 4 ('bug')" in data.source.notes[0]
    assert (data.labeled.sum(), data.target.X.shape[1]) == (n_labeled, 3 if n_labeled else 4)
    assert re.search(said, " ".join(data.target.notes + data.target.notes))


def test_a_feature_of_the_source_is_never_the_targets_labels(read, file):
    source = frame(flag=[0, 1] * 3, label=[0, 0, 1] * 2)
    data = read(source, file("t.arff", arff("flag {0,1}", [1, 0] * 3)))
    assert (data.labeled.any(), data.columns.are_same) == (False, True)


def test_a_column_of_the_sources_classes_is_pointed_out(read):
    data = read(frame(kind=Y), frame(species=FEW), label="kind")
    assert not data.labeled.any()
    assert "if they are in column 4 ('species')" in data.target.notes[0]
    assert "if they are in column 4," in read((X, Y), np.c_[X, FEW]).target.notes[0]
    assert "if they" not in read(frame(kind=Y), frame(age=Y + 1), label="kind").target.notes[0]


@pytest.mark.parametrize("name", ["y", "Yt", "test_labels", "diagnosis"])
@pytest.mark.parametrize("labels", [FEW, Y[::-1]], ids=["few", "all"])
@pytest.mark.parametrize("matrix", [X, X.T], ids=["rows", "columns"])
def test_a_mat_targets_labels_are_found_by_name(read, mat, name, labels, matrix):
    data = read(
        mat("s.mat", a=X, diagnosis=Y), mat("t.mat", Xt=matrix, subject=Y, **{name: labels})
    )
    assert_array_equal(data.target.X, X)
    assert data.target.y.tolist() == pd.Series(labels).dropna().tolist()


@pytest.mark.parametrize(
    ("vector", "y"), [(FEW, [2, 1]), ([-1, 3, -1, -1, 2, -1], [3, 2]), (np.add(FEW, 2), [])]
)
def test_a_vector_of_classes_and_gaps_needs_no_name(read, mat, vector, y):
    assert read((X, Y), mat("t.mat", a=X, b=vector, subject=Y)).target.y.tolist() == y


@pytest.mark.parametrize("matrix", [X, X.T], ids=["rows", "columns"])
def test_a_mat_targets_other_vector_is_no_labels(read, mat, matrix):
    source, target = mat("s.mat", X=matrix, y=Y), mat("t.mat", X=matrix, subject=Y)
    data = read(source, target)
    assert_array_equal(data.target.X, X)
    assert not data.labeled.any()
    assert "if they are in 'subject', set `y`" in data.target.notes[-1]


def test_the_sources_label_column_does_not_hide_a_mat_targets_labels(read, csv, mat):
    data = read(csv("s.csv", frame(kind=Y)), mat("t.mat", X=X, y=FEW), label="kind")
    assert data.target.y.tolist() == [2, 1]


def test_a_square_target_without_labels_is_refused_until_its_way_round_is_stated(read, mat, file):
    with pytest.raises(InputError, match="either way round; set `samples`"):
        read((X, Y), mat("t.mat", X=X[:3]))
    assert_array_equal(read((X, Y), file("t.mat", samples="columns")).target.X, X[:3].T)


@pytest.mark.parametrize("names_genes", [True, False])
def test_a_table_with_samples_in_columns_is_told_how_to_transpose(
    domain, file, tmp_path, monkeypatch, names_genes
):
    monkeypatch.chdir(tmp_path)
    frame().set_axis(list("uvwxyz")).T.to_csv("genes.csv", index=names_genes)
    pd.DataFrame({"label": Y}).to_csv("y.csv", index=False)
    with pytest.raises(InputError, match="transpose it") as refusal:
        domain(file("genes.csv", label_file="y.csv"))
    exec(str(refusal.value).partition("as with ")[2], {"pandas": pd})
    assert_array_equal(domain(file("by_sample.csv", label_file="y.csv")).X, X)
