"""Labels, LIBSVM text, and what holds across formats and domains."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal
from pydantic import ValidationError
from sklearn.datasets import dump_svmlight_file

from hdarepro.datasets.files.domain import read_domain, read_domains
from hdarepro.datasets.files.labels import as_labels
from hdarepro.datasets.files.spec import DataFile
from hdarepro.errors import InputError


@pytest.fixture
def file(tmp_path):
    def file(name, text=None, **keys):
        if text is not None:
            (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name, DataFile(path=name, **keys)

    return file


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
def test_files_that_hold_no_data(file, name):
    path, spec = file(name)
    with pytest.raises(InputError, match=f"cannot read .*{name}: No such file"):
        read_domain(path, spec)
    for text, message in [("", "is empty"), ("\n<!DOCTYPE html><title>404", "is an HTML page")]:
        with pytest.raises(InputError, match=f"{name} {message}"):
            read_domain(*file(name, text))
    path.unlink()
    path.mkdir()
    with pytest.raises(InputError, match=f"{name} is a folder"):
        read_domain(path, spec)


def test_format_comes_from_the_suffix_or_the_key(file):
    text = "a,label\n5,x\n"
    assert read_domain(*file("A.CSV", text)).X.tolist() == [[5]]
    assert read_domain(*file("a.txt", text, format="csv")).X.tolist() == [[5]]
    with pytest.raises(InputError, match="set `format`"):
        read_domain(*file("a.txt", text))
    with pytest.raises(InputError, match=r"not a \.npz file"):
        read_domain(*file("a.npz", text))


def test_a_key_of_another_format_is_refused(file):
    with pytest.raises(InputError, match="`samples` does not apply to csv files"):
        read_domain(*file("a.csv", "a,label\n5,x\n", samples="columns"))


def test_libsvm(file):
    text = "\ufeff# made up\r\n+1 qid:4 3:0.5 1:2 # note\r\n\r\n-1\r\n1.0\t2:1e2"
    domain = read_domain(*file("a.svm", text, width=4))
    assert domain.X.tolist() == [[2, 0, 0.5, 0], [0, 0, 0, 0], [0, 100, 0, 0]]
    assert domain.y.tolist() == [1, -1, 1]


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        ("1 1:2\n\n2 0:1\n", {}, "line 3 has index 0; set `first_index: 0`"),
        ("1 1:2 3:1\n", {"width": 2}, "line 1 has index 3, beyond `width: 2`"),
        ("1 1:2 1:3\n", {}, "line 1 has index 1 twice"),
        ("1 1:2\n2 4:nan\n", {}, "line 2: '4:nan'"),
        ("1 1:2\n2 4:", {}, "line 2: '4:'"),
        ("1 -2:1\n", {}, "line 1: '-2:1'"),
        ("1,2 1:2\n", {}, "line 1 starts with '1,2', not with one label"),
        ("1:2 2:3\n", {}, "line 1 starts with '1:2'"),
        ("1 1:2\nnan 1:3\n", {}, "line 2: the label is nan"),
        ("1\n2\n", {}, "no index:value pairs"),
        ("1 1:1 2:5\n1 1:2\n2 1:3\n", {}, "feature 1 .*`ignore`"),
        ("1 1:1\n2 90000000000:1\n", {}, "2 x 90,000,000,000, above the limit of 500,000,000"),
    ],
)
def test_libsvm_refuses(file, text, keys, message):
    with pytest.raises(InputError, match=rf"a\.svm.*{message}"):
        read_domain(*file("a.svm", text, **keys))


@given(
    X=arrays(float, (4, 5), elements=st.just(0.0) | st.floats(-1e9, 1e9)).filter(np.any),
    y=arrays(np.int64, 4, elements=st.integers(-99, 99)),
    first=st.sampled_from([0, 1]),
)
def test_libsvm_round_trip(tmp_path_factory, X, y, first):
    path = tmp_path_factory.getbasetemp() / "trip.libsvm"
    dump_svmlight_file(X, y, str(path), zero_based=first == 0)
    spec = DataFile(path=path.name, width=5, first_index=first, keep=range(1, 6))
    domain = read_domain(path, spec)
    np.testing.assert_allclose(domain.X, X, rtol=1e-15, atol=1e-320)  # 16 digits are written
    assert_array_equal(domain.y, y, strict=True)


def test_libsvm_domains_of_different_reach_need_a_width(file):
    def widths(a, b):
        files = {"a": file("a.svm", "1 1:1 3:1", width=a), "b": file("b.svm", "1 2:1", width=b)}
        return [domain.X.shape[1] for domain in read_domains(files).values()]

    for unsettled in [(None, None), (3, None)]:
        with pytest.raises(InputError, match="set `width` for both: 3 if they share"):
            widths(*unsettled)
    assert widths(3, 3) == widths(None, 3) == [3, 3]
    assert widths(3, 2) == [3, 2]


def test_libsvm_domains_do_not_differ_in_base_by_default(file):
    files = {"a": file("a.svm", "1 0:7 1:5", first_index=0), "b": file("b.svm", "1 2:5")}
    with pytest.raises(InputError, match="set `first_index` for both"):
        read_domains(files)
    files["b"] = file("b.svm", first_index=1)
    assert read_domains(files)["b"].X.tolist() == [[0, 5]]


def test_labels_agree_across_formats(file, tmp_path):
    np.savez(tmp_path / "b.npz", X=np.ones((2, 3)), y=[1.0, 2.0])
    files = {"a": file("a.csv", "f,label\n5,1\n3,2.0\n"), "b": file("b.npz")}
    assert [domain.y.tolist() for domain in read_domains(files).values()] == [[1, 2], [1, 2]]
    files["c"] = file("c.svm", "1.0 1:5\nother 1:3\n")
    labels = [domain.y.tolist() for domain in read_domains(files).values()]
    assert labels == [["1", "2"], ["1", "2"], ["1", "other"]]


@pytest.mark.parametrize("twin", ["Red fox", "red  fox", "red fox.", "ｒｅｄ fox"])
def test_labels_spelled_two_ways(file, twin):
    a = file("a.csv", "f,label\n5,red fox\n")
    with pytest.raises(InputError, match=r"b\.csv .*a\.csv has 'red fox'.*`exact_labels: true`"):
        read_domains({"a": a, "b": file("b.csv", f"f,label\n5,{twin}\n")})
    assert read_domains({"a": a, "b": file("b.csv", exact_labels=True)})["b"].y.tolist() == [twin]


def test_columns_are_aligned_by_name(file):
    domains = read_domains(
        {
            "other": file("other.csv", "u,v,w,label\n7,8,9,x\n"),
            "a": file("a.csv", "q,r,p,label\n1,2,3,x\n4,2,6,x\n"),
            "b": file("b.csv", "label,R,P,Q\nx,2,3,1\nx,2,6,4\n"),
        }
    )
    assert domains["a"].X.tolist() == domains["b"].X.tolist() == [[1, 2, 3], [4, 2, 6]]
    assert domains["b"].columns == ("Q", "R", "P")
    assert domains["b"].X.flags.c_contiguous
    assert domains["other"].X.tolist() == [[7, 8, 9]]


def test_columns_that_half_agree_are_not_paired_by_position(file):
    a = file("a.csv", "mass,width,label\n1,2,x\n")
    with pytest.raises(InputError, match=r"'mass' in different places.*'widht', 'width'"):
        read_domains({"a": a, "b": file("b.csv", "widht,mass,label\n2,1,x\n")})
    narrower = read_domains({"a": a, "b": file("b.csv", "width,label\n2,x\n")})
    assert narrower["b"].X.tolist() == [[2]]
