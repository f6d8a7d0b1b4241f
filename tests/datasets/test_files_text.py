"""CSV and TSV files, as people and spreadsheets write them."""

import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal

from hdarepro.datasets.files.domain import read_domain
from hdarepro.datasets.files.spec import DataFile, TextOptions
from hdarepro.datasets.files.text import read_columns
from hdarepro.errors import InputError

CLEAN = "a,b,label\n1.5,20,cat\n-3,0.25,dog\n7,1e3,cat\n"
ROWS = CLEAN.partition("\n")[2]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
INDEXED = "{},a,b,label\n{},1.5,20,cat\n{},-3,0.25,dog\n{},7,1e3,cat\n".format
R_TABLE = '"a" "b" "label"\n"1" 1.5 20 "cat"\n"2" -3 0.25 "dog"\n"3" 7 1e3 "cat"\n'


@pytest.fixture
def write(tmp_path):
    def write(content):
        path = tmp_path / "lab.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    return lambda content, **keys: read_domain(write(content), DataFile(path="lab.csv", **keys))


SAME = {
    "clean": (CLEAN, {}),
    "bom": ("\ufeff" + CLEAN, {"label": "label"}),
    "bom-plain-utf8": ("\ufeff" + ROWS, {"encoding": "utf-8", "header": False, "label": 3}),
    "crlf": (CLEAN.replace("\n", "\r\n"), {}),
    "cr": (CLEAN.replace("\n", "\r"), {}),
    "no-final-newline": (CLEAN.strip(), {}),
    "semicolons": (CLEAN.replace(",", ";"), {}),
    "tabs": (CLEAN.replace(",", "\t"), {}),
    "spaces": (CLEAN.replace(",", "   "), {"separator": " "}),
    "decimal-commas": (EUROPEAN, {"decimal": ","}),
    "blank-rows": ("\n" + CLEAN.replace("\n", "\n,,\n \n"), {}),
    "trailing-columns": (CLEAN.replace("\n", ",,\n"), {}),
    "trailing-cells": ("a,b,label\n" + ROWS.replace("\n", ",\n"), {}),
    "leading-column": ("".join("," + line for line in CLEAN.splitlines(True)), {}),
    "padded-cells": (CLEAN.replace(",", " , ").replace("\n", " \n"), {}),
    "header-case": (" A ,B, Species \n" + ROWS, {"label": "species"}),
    "header-accents": ("a,b,espe\u0300ce\n" + ROWS, {"label": "esp\u00e8ce"}),
    "quotes": (CLEAN.replace("cat", '"cat"').replace("20", ' "20"'), {}),
    "title": ('Survey "2024\n\n' + CLEAN, {"header": 3}),
    "utf-16": (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
    "label-by-number": (CLEAN, {"label": 3}),
    "headerless": (ROWS, {"header": False, "label": 3}),
    "numbered-features": ("0,1,label\n" + ROWS, {}),
    "numbered-header": ("0,1,2\n" + ROWS, {"header": True, "label": "2"}),
    "ignored-by-name": (INDEXED("Id", "s7", "", "s2"), {"ignore": ["id"]}),
    "ignored-by-number": (INDEXED("", 0, 1, 2), {"ignore": [1]}),
    "r-row-names": (R_TABLE, {"separator": " ", "ignore": [1]}),
}


@pytest.mark.parametrize(("content", "keys"), SAME.values(), ids=SAME)
def test_reads_as_the_clean_file(read, content, keys):
    domain = read(content, **keys)
    assert domain.X.tolist() == [[1.5, 20], [-3, 0.25], [7, 1000]]
    assert domain.y.tolist() == ["cat", "dog", "cat"]


REFUSED = {
    "decimal-commas": (EUROPEAN, {}, "line 2, column 1 .* `decimal: ','`"),
    "thousands": ("a;label\n1.234;x\n", {"decimal": ","}, "line 2, column 1 .* '1.234'"),
    "bare-decimal-comma": (CLEAN.replace("0.25", "0,25"), {}, "line 3 has 4 cells, but line 1"),
    "pipes": (CLEAN.replace(",", "|"), {}, "`separator`"),
    "title": ("Survey\n" + CLEAN, {}, "line 1 names 1: 'Survey'.*`header`"),
    "padded-title": ("Survey,,\n" + CLEAN, {"label": 1}, "no column of features.*`header`"),
    "cp1252": (CLEAN.replace("cat", "café").encode("cp1252"), {}, "`encoding`"),
    "utf-16": (CLEAN.encode("utf-16-le"), {}, "`encoding`"),
    "unknown-encoding": (CLEAN, {"encoding": "klingon"}, "`encoding`"),
    "headerless": (ROWS, {}, "`header` .* false"),
    "headerless-by-number": (ROWS, {"label": 3}, "line 1 looks like data.*`header: false`"),
    "headerless-by-value": ("5,4,1\n7,2,0\n", {"label": "1"}, "line 1 looks like data"),
    "headerless-gap": ("1,,x\n2,5,y\n", {"header": False, "label": 3}, "line 1, column 2 is empty"),
    "no-such-label": (CLEAN, {"label": "kind"}, "'kind' for `label`.*'a', 'b', 'label'"),
    "label-beyond": (CLEAN, {"label": 4}, "no column 4 for `label`"),
    "two-usual-labels": ("a,class,label\n" + ROWS, {}, "set `label`"),
    "label-twice": ("a,Label,label\n" + ROWS, {}, "columns 2 and 3 are both named"),
    "feature-twice": ("a,a,label\n" + ROWS, {}, "column 2 .* the name of column 1"),
    "no-such-ignored": (CLEAN, {"ignore": ["c"]}, "'c' for `ignore`"),
    "all-ignored": (CLEAN, {"ignore": ["a", 2]}, "no column of features"),
    "pandas-index": (INDEXED("", 9, 4, 6), {}, "column 1 .* no name.* add 1 to the list `ignore`"),
    "reread-index": (INDEXED("Unnamed: 0", 9, 4, 6), {}, "'Unnamed: 0' to the list `ignore`"),
    "id": (INDEXED("ID", 9, 4, 6), {}, "'ID' to the list `ignore`, or to `keep`"),
    "snake-id": (INDEXED("plot_id", 9, 4, 6), {}, "`ignore`"),
    "camel-id": (INDEXED("plotId", 9, 4, 6), {}, "`ignore`"),
    "counter": (INDEXED("n", 7, 8, 9), {}, "column 1 .* counts the rows.*`ignore`"),
    "r-row-names": (R_TABLE, {"separator": " "}, "as R writes them, add 1 to the list `ignore`"),
    "empty-cell": (CLEAN.replace("0.25", ""), {}, r"line 3, column 2 \('b'\) is empty"),
    "nan": ("\n" + CLEAN.replace("7", "NaN"), {}, "line 5, column 1 .* 'NaN'"),
    "infinite": (CLEAN.replace("20", "-inf"), {}, "line 2, column 2 .* '-inf'"),
    "overflow": (CLEAN.replace("1e3", "1e999"), {}, "line 4, column 2"),
    "underscore": (CLEAN.replace("20", "2_0"), {}, "line 2, column 2"),
    "text-column": (INDEXED("note", "x", "y", "z"), {}, "line 2, column 1 .*`ignore`"),
    "empty-label": (CLEAN.replace("dog", " "), {}, "line 3, column 3 .* is empty"),
    "nan-label": ("a,label\n5,1\n2,NaN\n", {}, "line 3, column 2 .* is NaN"),
    "totals": (CLEAN + "5.5,1020.25,Total\n", {}, "line 5 is a summary"),
    "truncated": (CLEAN[:-6], {}, "line 4 has 2 cells"),
    "open-quote": (CLEAN.replace("dog", '"dog'), {}, "line 3 cannot be split"),
    "header-only": ("a,b,label\n", {}, "no rows"),
    "blank": ("\n \n", {}, "no rows"),
    "header-beyond": (CLEAN, {"header": 9}, "no rows.*`header`"),
}


@pytest.mark.parametrize(("content", "keys", "message"), REFUSED.values(), ids=REFUSED)
def test_refuses_with_the_cause(read, content, keys, message):
    with pytest.raises(InputError, match=rf"^[^\n]*lab\.csv.*{message}.*\Z"):
        read(content, **keys)


@pytest.mark.parametrize(
    "ids", [[3, 9, 0, 4, 1, 8, 2, 7, 5, 6], [2, 3, 5, 8, 9, 11, 20, 21, 22, 40]]
)
def test_a_shuffled_or_filtered_counter_is_noticed(read, ids):
    with pytest.raises(InputError, match="counts the rows"):
        read("n,label\n" + "".join(f"{n},x\n" for n in ids))


def test_ordinary_whole_numbers_are_features(read):
    values = [0, 1, 1, 2, 3, 5, 8, 13, 21, 34]
    domain = read("acid,NO,label\n" + "".join(f"{n},{n % 7},x\n" for n in values))
    assert domain.X[:, 0].tolist() == values
    assert domain.columns == ("acid", "NO")


@pytest.mark.parametrize(("name", "keep"), [("id", "ID"), ("n", "n"), ("", 1)])
def test_keep_makes_an_index_a_feature(read, name, keep):
    assert read(INDEXED(name, 1, 2, 3), keep=[keep]).X[:, 0].tolist() == [1, 2, 3]


def test_words_for_missing_are_labels(read):
    assert read("a,label\n5,NA\n2,None\n4,null\n").y.tolist() == ["NA", "None", "null"]


def test_labels_follow_the_decimal_mark(read):
    assert read("a;label\n5;1,0\n2;2,0\n", decimal=",").y.tolist() == [1, 2]


def test_a_headerless_file_has_no_names(read):
    assert read(ROWS, header=False, label=3).columns is None


def test_reads_what_pandas_writes(read):
    frame = pd.DataFrame({"a": [0.1, 1 / 3, -2e-300], "label": [-1, 7, 0]}, index=[4, 2, 9])
    domain = read(frame.to_csv(), ignore=[1])
    assert_array_equal(domain.X, frame[["a"]])
    assert_array_equal(domain.y, frame["label"], strict=True)


@given(
    X=arrays(float, (4, 3), elements=st.floats(allow_nan=False, allow_infinity=False)),
    words=st.lists(st.text("ab,;\t\"'# é\n"), min_size=4, max_size=4),
    separator=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    label=st.integers(0, 3),
)
def test_round_trip(tmp_path_factory, X, words, separator, decimal, label):
    y = [f"<{word}>" for word in words]
    rows = [list("pqr"), *([repr(x).replace(".", decimal) for x in row] for row in X.tolist())]
    path = tmp_path_factory.getbasetemp() / ("trip.tsv" if separator == "\t" else "trip.csv")
    with path.open("w", encoding="utf-8", newline="") as file:
        for row, cell in zip(rows, ["label", *y], strict=True):
            csv.writer(file, delimiter=separator).writerow([*row[:label], cell, *row[label:]])
    domain = read_domain(path, DataFile(path=path.name, decimal=decimal, keep=list("pqr")))
    assert_array_equal(domain.X, X, strict=True)
    assert domain.y.tolist() == y


def test_columns_are_strings_by_line_number(write):
    path = write('\ufeffNote; ROW ;Trial\r\n"two\r\nlines";007; 1\r\n;;\r\n;NA;2\r\n')
    frame = read_columns(path, ["trial", "row"], ["note", "absent"])
    assert frame.to_dict("index") == {
        2: {"trial": "1", "row": "007", "note": "two\nlines"},
        5: {"trial": "2", "row": "NA", "note": ""},
    }


def test_columns_without_a_header_come_in_the_order_asked(write):
    options = TextOptions(header=False, decimal=",")
    frame = read_columns(write("1;2,0\n3;a,b\n"), ["trial", "row"], ["note"], options)
    assert frame.to_dict("list") == {"trial": ["1", "3"], "row": ["2.0", "a,b"]}


@pytest.mark.parametrize(
    ("content", "header", "message"),
    [
        ("trial,row\n1,2\n\n ,3\n", None, r"line 4, column 1 \('trial'\) is empty"),
        ("trial,rows\n1,2\n", None, "no column 'row'; line 1 names 2: 'trial', 'rows'"),
        ("trial,row\n0,1,2\n", None, "line 2 has 3 cells"),
        ("0,1,2\n", False, "line 1 has 3 cells, .* are: trial, row"),
    ],
)
def test_columns_refused(write, content, header, message):
    with pytest.raises(InputError, match=message):
        read_columns(write(content), ["trial", "row"], options=TextOptions(header=header))
