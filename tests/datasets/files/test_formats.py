"""Labels, LIBSVM text, the libraries' formats, and what holds across formats."""

import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal
from pydantic import ValidationError
from sklearn.datasets import dump_svmlight_file

from hdarepro.datasets.files.label_columns import as_labels
from hdarepro.datasets.files.spec import DataFile
from hdarepro.errors import InputError
from tests.datasets.reading import load


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([" 1", "1.0", "+1", "1.000000e+00", "-3", "-0"], [1, 1, 1, 1, -3, 0]),
        (np.float32([[0], [40]]), [0, 40]),
        ([True, False], [1, 0]),
        ([str(2**53), str(2**53 + 1)], [2**53, 2**53 + 1]),
        ([str(2**63), "1"], [str(2**63), "1"]),
        ([1.0, 1.5], ["1", "1.5"]),
        (["1.0", " cat ", "NA", "nan", "1_0"], ["1", "cat", "NA", "nan", "1_0"]),
        (["caf\u00e9", "cafe\u0301"], ["café", "café"]),
        (["red fox", "red\xa0fox"], ["red fox", "red fox"]),
        (np.array([b"cat", "é".encode()]), ["cat", "é"]),
    ],
)
def test_labels(values, expected):
    labels = as_labels(values)
    assert labels.tolist() == expected
    assert labels.dtype == np.int64 or labels.dtype.kind == "U"


@pytest.mark.parametrize("values", [[1, np.nan], [0.5, -np.inf], ["a", " "], ["1", "NaN", ""]])
def test_a_missing_label_says_where(values):
    with pytest.raises(InputError, match=r"^label 2 is"):
        as_labels(values)


@pytest.mark.parametrize(
    "keys",
    [{"label": True}, {"label": 0}, {"header": 0}, {"separator": "tab"}, {"lable": "a"}],
)
def test_spec_refuses(keys):
    with pytest.raises(ValidationError):
        DataFile(path="a.csv", **keys)


@pytest.mark.parametrize("name", ["a.csv", "a.npz", "a.mat", "a.svm"])
def test_files_that_hold_no_data(file, domain, tmp_path, name):
    path, spec = tmp_path / name, file(name)
    with pytest.raises(InputError, match=f"cannot read .*{name}: No such file"):
        domain(spec)
    for text, message in [("", "is empty"), ("\n<!DOCTYPE html><title>404", "is an HTML page")]:
        with pytest.raises(InputError, match=f"{name} {message}"):
            domain(file(name, text))
    path.unlink()
    path.mkdir()
    with pytest.raises(InputError, match=f"{name} is a folder"):
        domain(spec)


def test_format_comes_from_the_suffix_or_the_key(file, domain):
    text = "a,label\n5,x\n"
    assert domain(file("A.CSV", text)).X.tolist() == [[5]]
    assert domain(file("a.xyz", text, format="csv")).X.tolist() == [[5]]
    assert domain(file("a.txt", text)).X.tolist() == [[5]]
    assert domain(file("a.dat", "x 2:5")).X.tolist() == [[0, 5]]
    with pytest.raises(InputError, match="set `format`"):
        domain(file("a.xyz", text))
    with pytest.raises(InputError, match=r"not an \.npz file"):
        domain(file("a.npz", text))


def test_a_key_of_another_format_is_refused(file, domain):
    with pytest.raises(InputError, match="`samples` does not apply to csv files"):
        domain(file("a.csv", "a,label\n5,x\n", samples="rows"))
    with pytest.raises(InputError, match="a row for each sample; transpose it"):
        domain(file("a.csv", samples="columns"))


def test_libsvm(file, domain):
    text = "\ufeff# made up\r\n+1 qid:4 3:0.5 1:2 # note\r\n\r\n-1\r\n1.0\t2:1e2"
    read = domain(file("a.svm", text, width=4))
    assert read.X.tolist() == [[2, 0, 0.5, 0], [0, 0, 0, 0], [0, 100, 0, 0]]
    assert read.y.tolist() == [1, -1, 1]


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        ("1 1:2\n\n2 0:1\n", {"first_index": 1}, "line 3 has index 0, but `first_index` is 1"),
        ("1 1:2 3:1\n", {"width": 2}, "line 1 has index 3, beyond `width: 2`"),
        ("1 1:2 1:3\n", {}, "line 1 is not .* distinct"),
        ("1 1:2\n2 4:inf\n", {}, "line 2, column 4 is infinite"),
        ("1 1:2\n2 4:", {}, "line 2 is not"),
        ("1 -2:1\n", {}, "line 1 is not"),
        ("1,2 1:2\n", {}, "line 1 starts with '1,2', not with one label"),
        ("1:2 2:3\n", {}, "line 1: the label is missing"),
        ("1 1:2\nnan 1:3\n", {}, "line 2: the label is nan"),
        ("1\n2\n", {}, "no index:value pairs"),
        ("1 1:1\n2 900000000:1\n", {}, "2 x 900,000,000, above the limit of 500,000,000"),
        ("1 1:1\n2 90000000000:1\n", {}, "line 2 is not"),
        ("1;10.0 1:2\n2;50.0 1:3\n", {}, "line 1: the label is '1;10.0'.*`label_part: 1`"),
    ],
)
def test_libsvm_refuses(file, domain, text, keys, message):
    with pytest.raises(InputError, match=rf"a\.svm.*{message}"):
        domain(file("a.svm", text, **keys))


@given(
    X=arrays(float, (4, 5), elements=st.just(0.0) | st.floats(-1e9, 1e9)).filter(np.any),
    y=arrays(np.int64, 4, elements=st.integers(-99, 99)),
    first=st.sampled_from([0, 1]),
)
def test_libsvm_round_trip(tmp_path_factory, X, y, first):
    path = tmp_path_factory.getbasetemp() / "trip.libsvm"
    dump_svmlight_file(X, y, str(path), zero_based=first == 0)
    domain = load(path, width=5, first_index=first, keep=range(1, 6))
    np.testing.assert_allclose(domain.X, X, rtol=1e-15, atol=1e-320)  # 16 digits are written
    assert_array_equal(domain.y, y, strict=True)


def test_libsvm_domains_of_different_reach_need_a_width(file, domains):
    def widths(a, b):
        read = domains(file("a.svm", "1 1:1 3:1", width=a), file("b.svm", "1 2:1", width=b))
        return [domain.X.shape[1] for domain in read]

    for unsettled in [(None, None), (3, None)]:
        with pytest.raises(InputError, match="set `width` for both: 3 if they share"):
            widths(*unsettled)
    assert widths(3, 3) == widths(None, 3) == [3, 3]
    assert widths(3, 2) == [3, 2]


def test_libsvm_domains_start_at_the_same_index(file, domains):
    a = file("a.svm", "1 0:7 1:5")
    assert [one.X.tolist() for one in domains(a, file("b.svm", "1 1:4"))] == [[[7, 5]], [[0, 4]]]
    with pytest.raises(InputError, match="set `first_index` for both"):
        domains(a, file("b.svm", "1 2:5"))
    assert domains(a, file("b.svm", first_index=1))[1].X.tolist() == [[0, 5]]


FRAME = pd.DataFrame(
    {"mass": [0.1, 2.75, np.nan], "colour": ["red", "blue", "red"], "label": ["ox", "emu", "ox"]}
)
ARFF = """% made up
@relation animals
@attribute mass numeric
@attribute colour {red,blue}
@attribute kind {ox,emu}
@data
0.1,red,ox
2.75,blue,emu
?,red,ox
"""


def titled_workbook(path):
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        pd.DataFrame(["Read me"]).to_excel(book, sheet_name="about", index=False, header=False)
        FRAME.to_excel(book, sheet_name="data", startrow=2, startcol=1)
        book.sheets["data"]["A1"] = "Animals"


WRITERS = {
    "a.csv.gz": FRAME.to_csv,
    "a.csv.bz2": FRAME.to_csv,
    "a.xlsx": FRAME.to_excel,
    "titled.xlsx": titled_workbook,
    "a.parquet": FRAME.astype({"colour": "category"}).to_parquet,
    "a.arff": lambda path: path.write_text(ARFF),
    "a.arff.gz": lambda path: path.write_bytes(gzip.compress(ARFF.encode())),
    "a.npy": lambda path: np.save(
        path, FRAME.to_records(index=False, column_dtypes={"colour": "U4", "label": "U3"})
    ),
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_of_table_gives_the_same_domain(tmp_path, name):
    if name.endswith(("xlsx", "parquet")):
        pytest.importorskip("openpyxl" if name.endswith("xlsx") else "pyarrow")
    WRITERS[name](path := tmp_path / name)
    read = load(path)
    assert_array_equal(read.X, [[0.1, 1], [2.75, 0], [np.nan, 1]])
    assert (read.columns, read.categories) == (("mass", "colour"), {1: ("blue", "red")})
    assert read.y.tolist() == ["ox", "emu", "ox"]

    path.write_bytes(path.read_bytes()[:30])
    with pytest.raises(InputError, match="cut short"):
        load(path)


def test_two_worksheets_with_tables_need_the_key(tmp_path):
    pytest.importorskip("openpyxl")
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        FRAME.to_excel(book, sheet_name="north")
        FRAME[:2].to_excel(book, sheet_name="2024")
    with pytest.raises(InputError, match="set `sheet` to one of 'north', '2024'"):
        load(path)
    assert [len(load(path, sheet=sheet).y) for sheet in ("north", 2, 2024)] == [3, 2, 2]


@pytest.mark.parametrize(
    ("name", "text", "keys"),
    [
        ("y.txt", "2\n5\n2\n", {}),
        ("y.csv", "label\n2\n5\n2\n", {}),
        ("y.csv", pd.Series([2, 5, 2]).to_csv(), {}),
        ("y.csv", '"x"\n2\n5\n2\n', {}),
        ("y.csv", "id,age,kind\ns1,30,2\ns2,41,5\ns3,30,2\n", {"label": "kind"}),
        ("y.tsv", "s1\t2\ns2\t5\ns3\t2\n", {"label": 2}),
        ("y.npy", None, {}),
        ("y.npz", None, {"y": "kind"}),
    ],
)
@pytest.mark.parametrize("features", ["a.csv", "a.npy"])
def test_labels_in_a_file_of_their_own(file, domain, tmp_path, features, name, text, keys):
    np.save(tmp_path / "y.npy", [2, 5, 2])
    np.savez(tmp_path / "y.npz", kind=[2, 5, 2], age=[30, 41, 30])
    np.save(tmp_path / "a.npy", [[0.5], [7], [3]])
    file("a.csv", "id,mass\ns1,0.5\ns2,7\ns3,3\n")
    file(name, text)
    read = domain(file(features, label_file=name, **keys))
    assert (read.X.tolist(), read.y.tolist()) == ([[0.5], [7], [3]], [2, 5, 2])
    assert list(read.files) == [features, name]


@pytest.mark.parametrize(
    ("labels", "message"),
    [("label\nx\n", "2 samples, but 1 labels"), ("id,label\ns2,x\ns1,y\n", "differ in column 1")],
)
def test_labels_that_do_not_match_their_samples(file, domain, labels, message):
    file("y.csv", labels)
    with pytest.raises(InputError, match=message):
        domain(file("a.csv", "id,mass\ns1,0.5\ns2,7\n", label_file="y.csv"))


def test_a_backslash_in_a_path_is_pointed_out(file, domain):
    with pytest.raises(InputError, match="backslash"):
        domain(file("data\new.csv"))
