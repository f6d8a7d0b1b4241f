"""CSV and TSV files, as people and spreadsheets write them."""

import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_array_equal

from hdarepro.datasets.files.spec import TextOptions
from hdarepro.datasets.files.text import read_columns
from hdarepro.errors import InputError
from tests.datasets.reading import load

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
    return lambda content, **keys: load(write(content), **keys)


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
    "unnamed-remarks": ("a,b,label,,\n" + ROWS.replace("\n", ",4,5\n"), {"ignore": [4, 5]}),
    "r-row-names": (R_TABLE, {"separator": " ", "ignore": [1]}),
}
NEEDS_NO_KEY = {
    "decimal-commas": EUROPEAN,
    "quoted-decimal-commas": CLEAN.replace("1.5", '"1,5"').replace("0.25", '"0,25"'),
    "thousands": CLEAN.replace("1e3", '"1,000.0"'),
    "european-thousands": EUROPEAN.replace("1e3", "1.000"),
    "minus-sign": CLEAN.replace("-", "\u2212"),
    "minus-in-brackets": CLEAN.replace("-3", "(3)"),
    "trailing-minus": CLEAN.replace("-3", "3-"),
    "full-width": CLEAN.replace("1.5", "１．５"),
    "exponents": "a;b;label\n1,5e+00;2,0e+01;cat\n-3;0,25;dog\n7;1e3;cat\n",
    "units": "a,b,label\nkg,cm,\n" + ROWS,
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "  "),
    "excel-hint": "sep=;\n" + EUROPEAN,
    "title": "Survey\n" + CLEAN,
    "padded-title": "Survey,,\n,,\nby us,2024,\n" + CLEAN,
    "title-as-wide": "Survey, north, spring\n" + CLEAN,
    "title-with-another-separator": "Messung, Mai\n" + EUROPEAN,
    "totals": CLEAN + "Total,1020.25,\n\nSource: our survey\n",
    "pandas-index": INDEXED("", 9, 4, 6),
    "reread-index": INDEXED("Unnamed: 0", 9, 4, 6),
    "r-csv": INDEXED('""', '"1"', '"2"', '"3"'),
    "r-table": R_TABLE,
    "id": INDEXED("ID", "s9", "s4", "s6"),
    "snake-id": INDEXED("plot_id", 9, 4, 6),
    "camel-id": INDEXED("plotId", 9, 4, 6),
}
SAME |= {f"{name}-with-no-key": (content, {}) for name, content in NEEDS_NO_KEY.items()}


@pytest.mark.parametrize(("content", "keys"), SAME.values(), ids=SAME)
def test_reads_as_the_clean_file(read, content, keys):
    domain = read(content, **keys)
    assert domain.X.tolist() == [[1.5, 20], [-3, 0.25], [7, 1000]]
    assert domain.y.tolist() == ["cat", "dog", "cat"]


REFUSED = {
    "bare-decimal-comma": (CLEAN.replace("0.25", "0,25"), {}, "line 3 has 4 entries, but line 1"),
    "cp1252": (CLEAN.replace("cat", "café").encode("cp1252"), {}, "`encoding`"),
    "utf-16": (CLEAN.encode("utf-16-le"), {}, "`encoding`"),
    "unknown-encoding": (CLEAN, {"encoding": "klingon"}, "`encoding`"),
    "headerless": (ROWS, {}, "`header: false`"),
    "headerless-by-number": (ROWS, {"label": 3}, "line 1 looks like data.*`header: false`"),
    "headerless-by-value": ("5,4,1\n7,2,0\n", {"label": "1"}, "line 1 looks like data"),
    "no-such-label": (CLEAN, {"label": "kind"}, "'kind' for `label`.*'a', 'b', 'label'"),
    "label-beyond": (CLEAN, {"label": 4}, "no column 4 for `label`"),
    "two-usual-labels": ("a,class,label\n" + ROWS, {}, "set `label`"),
    "label-twice": ("a,Label,label\n" + ROWS, {}, "columns 2 and 3 are both named"),
    "feature-twice": ("a,a,label\n" + ROWS, {}, "column 2 .* the name of column 1"),
    "no-such-ignored": (CLEAN, {"ignore": ["c"]}, "'c' for `ignore`"),
    "all-ignored": (CLEAN, {"ignore": ["a", 2]}, "no column of features"),
    "underscore": (CLEAN.replace("20", "2_0"), {}, "line 2, column 2"),
    "empty-label": (CLEAN.replace("dog", " "), {}, "line 3, column 3 .* is missing"),
    "nan-label": ("a,label\n5,1\n2,NaN\n", {}, "line 3, column 2 .* is NaN"),
    "totals": (CLEAN + "5.5,1020.25,Total\n", {}, "line 5.* marks a summary"),
    "truncated": (CLEAN[:-6], {}, "line 4 has 2 entries"),
    "open-quote": (CLEAN.replace("dog", '"dog'), {}, "line 3 cannot be split"),
    "header-only": ("a,b,label\n", {}, "no rows"),
    "blank": ("\n \n", {}, "no rows"),
    "header-beyond": (CLEAN, {"header": 9}, "no rows.*`header`"),
    "comma-or-thousands": ("a;label\n1,234;x\n", {}, "line 2, column 1 .* '1,234'.*`decimal`"),
    "both-marks": ("a;b;label\n1,5;2.5;x\n", {}, "line 2, column 1 .* '1,5'.*`decimal`"),
    "infinite": (CLEAN.replace("20", "-inf"), {}, "line 2, column 2 .* infinite"),
    "overflow": (CLEAN.replace("1e3", "1e999"), {}, "line 4, column 2"),
    "units": (INDEXED("mass", "2 kg", "3 kg", "2 kg"), {}, "line 2, column 1 .*'2 kg'"),
    "percent": (INDEXED("share", "2%", "3.5%", "2%"), {}, "line 2, column 1 .*'2%'"),
    "word-among-numbers": (INDEXED("doors", 2, 4, "more"), {}, "line 4.*`categorical`"),
    "fractions-named-index": (INDEXED("index", 1.33, 1.5, 1.2), {}, "fractions.*`keep`"),
    "unnamed-feature": ("a,,label\n" + ROWS, {}, "column 2 .* no name"),
    "a-name-short": ("a,label\n0,5,x\n0,25,y\n", {}, "line 1 has one entry fewer"),
}


@pytest.mark.parametrize(("content", "keys", "message"), REFUSED.values(), ids=REFUSED)
def test_refuses_with_the_cause(read, content, keys, message):
    with pytest.raises(InputError, match=rf"^[^\n]*lab\.csv.*{message}.*\Z"):
        read(content, **keys)


def test_a_shuffled_counter_is_left_out_and_a_filtered_one_is_asked_about(read):
    def with_ids(*ids):
        return read("n,a,label\n" + "".join(f"{n},{n % 3},x\n" for n in ids))

    assert with_ids(93, 99, 90, 94, 91, 98, 92, 97, 95, 96).columns == ("a",)
    with pytest.raises(InputError, match="only rise"):
        with_ids(2, 3, 5, 8, 9, 11, 20, 21, 22, 40)


def test_row_numbers_and_names_are_skipped_in_one_line(read):
    rows = "".join(f"{n * 7 % 10},bird {n},{n % 3},x\n" for n in range(10))
    domain = read("n,who,eggs,label\n" + rows)
    assert domain.columns == ("eggs",)
    [note] = domain.notes
    assert "left out 'n' (a row counter), 'who' (an id)" in note


def test_skipped_lines_are_named(read):
    assert "(line 1, 6)" in read("Survey\n" + CLEAN + "Total,1,\n").notes[0]
    assert read(CLEAN).notes == ()


@pytest.mark.parametrize("gap", ["", " ", "NA", "NaN", "?", "#N/A", "#DIV/0!", "None"])
def test_a_gap_is_nan(read, gap):
    assert_array_equal(read(CLEAN.replace("0.25", gap)).X[:, 1], [20, np.nan, 1000])


def test_booleans_are_numbers_and_words_are_categories(read):
    domain = read("a,b,c,label\nTrue,red,7,x\nFALSE,NA,3,x\ntrue,blue,7,x\n", categorical=["c"])
    assert_array_equal(domain.X, [[1, 1, 1], [0, np.nan, 0], [1, 0, 1]])
    assert domain.categories == {1: ("blue", "red"), 2: ("3", "7")}


def test_ordinary_whole_numbers_are_features(read):
    values = [0, 1, 1, 2, 3, 5, 8, 13, 21, 34]
    domain = read("acid,NO,label\n" + "".join(f"{n},{n % 7},x\n" for n in values))
    assert domain.X[:, 0].tolist() == values
    assert domain.columns == ("acid", "NO")


@pytest.mark.parametrize(("name", "keep"), [("id", "ID"), ("n", "n"), ("", 1)])
def test_keep_makes_an_index_a_feature(read, name, keep):
    assert read(INDEXED(name, 1, 2, 3), keep=[keep]).X[:, 0].tolist() == [1, 2, 3]


def test_words_for_missing_are_classes_only_when_told(read):
    text = "a,label\n5,NA\n2,None\n4,null\n"
    with pytest.raises(InputError, match=r"line 2.* is NA.*exact_labels"):
        read(text)
    assert read(text, exact_labels=True).y.tolist() == ["NA", "None", "null"]


def test_labels_follow_the_decimal_mark(read):
    assert read("a;label\n5;1,0\n2;2,0\n", decimal=",").y.tolist() == [1, 2]


def test_the_exact_spelling_tells_two_names_apart(read):
    assert read("Y,y\n5,x\n", label="y").columns == ("Y",)


def test_a_headerless_file_has_no_names(read):
    assert read(ROWS, header=False, label=3).columns is None


def test_reads_what_pandas_writes(read):
    frame = pd.DataFrame({"a": [0.1, 1 / 3, -2e-300], "label": [-2, 7, 0]}, index=[4, 2, 9])
    domain = read(frame.to_csv())
    assert_array_equal(domain.X, frame[["a"]])
    assert_array_equal(domain.y, frame["label"], strict=True)


@given(
    X=arrays(float, (4, 3), elements=st.floats(-1e150, 1e150)),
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
    domain = load(path, decimal=decimal, keep=list("pqr"), exact_labels=True)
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
        ("trial,row\n1,2\n0,1,2\n", None, "line 3 has 3 entries"),
        ("0,1,2\n", False, "has 3 columns, .* are: trial, row"),
    ],
)
def test_columns_refused(write, content, header, message):
    with pytest.raises(InputError, match=message):
        read_columns(write(content), ["trial", "row"], options=TextOptions(header=header))
