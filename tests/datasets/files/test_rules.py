"""The rules for reading: no row is lost, no measurement skipped, and no value changed."""

import re
from datetime import timedelta
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from hdarepro.errors import InputError
from tests.datasets.reading import load, source_and_target

NAN = np.nan
VALUES = [25.31, 3.5, 81.25, 40.75, 7.5, 19.25, 62.5, 11.75, 55.25, 33.5, 2.25, 70.5]


@pytest.fixture
def target(file, tmp_path):
    """Read a text as the target of a source with the same columns."""

    def target(text, header="a,b,label", **keys):
        first = header.split(",")[0]
        source = file("s.csv", f"{first},b,label\n{'p' if first != 'a' else 1},2,x\nNA,5,y\n")
        return source_and_target(
            source, file("t.csv", f"{header}\n{text}", **keys), tmp_path
        ).target

    return target


def test_empty_rows_are_samples_of_a_target(target):
    read = target(",,\n7,8,x\n\n,,\n3,4,\n,,\n")
    assert_array_equal(read.X, [[NAN, NAN], [7, 8], [NAN, NAN], [3, 4], [NAN, NAN]])
    assert read.rows.tolist() == [1, 2, 3, 4, 5]
    assert "skipped empty lines (line 4)" in read.notes[0]
    assert "without values (line 2, 5, 7)" in read.notes[1]


def test_empty_rows_are_no_samples_where_labels_are_needed_or_rows_counted(file, domain, target):
    read = domain(file("a.csv", "a,b,label\n7,8,x\n,,\n,,\n3,4,y\n,,\n"))
    assert read.rows.tolist() == [1, 2]
    assert "skipped empty lines (line 3 to 4)" in read.notes[0]
    assert target("7,8,x\n,,\n3,4,y\n", rows=[2, 2]).X.tolist() == [[3, 4]]


def test_an_empty_row_does_not_hide_the_rows_numbers(file, tmp_path):
    rows = [f"{n},{value}" for n, value in enumerate(VALUES, 1)]
    source = file("s.csv", "".join(f"{row},x\n" for row in rows), header=False, label=3)
    rows[4] = ","
    data = source_and_target(source, file("t.csv", "\n".join(rows), header=False), tmp_path)
    assert data.target.X.shape == (12, 1)


@pytest.mark.parametrize("first", ["ND,ND,x", "ND,ND,", "-,-,", "ND,<LOD,", "kg,cm,x"])
def test_a_first_row_that_could_be_a_sample_is_one(target, first):
    with pytest.raises(InputError, match=r"line 2, column 1 .* not a number"):
        target(f"{first}\n7,8,x\n3,4,y\n")


@pytest.mark.parametrize("units", ["cm,cm,", "-,mg/L,", "(years),,", "°C,%,kind"])
def test_a_row_of_units_is_skipped_by_number(target, units):
    read = target(f"{units}\n7,8,x\n3,4,y\n")
    assert read.X.tolist() == [[7, 8], [3, 4]]
    assert "(line 2)" in read.notes[0]


@pytest.mark.parametrize("first", ["-,-,", "lbs,inch,-", "float,int,str"])
def test_a_first_row_without_numbers_or_class_is_no_labeled_sample(file, domain, first):
    assert len(domain(file("a.csv", f"a,b,label\n{first}\n7,8,x\n3,4,y\n")).X) == 2
    with pytest.raises(InputError, match="line 2, column 1"):
        domain(file("a.csv", "a,b,label\nND,<LOD,y\n7,8,x\n3,4,y\n"))


@pytest.mark.parametrize(
    ("last", "count"),
    [
        ("r,,", 3),
        ("Total,3,", 3),
        ("Total,12,", 2),
        ("Total,12,\n,,\nSource: us,,", 2),
        ("Source: us", 2),
        ("r,,\nSource: us", 3),
    ],
)
def test_a_last_row_that_could_be_a_sample_is_one(target, last, count):
    assert len(target(f"p,8,x\nq,4,y\n{last}\n", header="site,b,label").X) == count


def test_a_last_row_of_a_known_class_or_category_is_a_sample(file, domain):
    assert len(domain(file("a.csv", "label,a,b\nx,1,2\ny,3,4\nx,,\n")).X) == 3
    assert len(domain(file("a.csv", "op,a,label\nsum,1,0\nmax,3,1\nsum,,1\n")).X) == 3


def test_a_second_line_of_names_is_skipped(file, domain):
    text = "q1,q2,q3,q4,label\nAge,Height,Weight,Pulse,Outcome\n1,2,3,4,x\n"
    assert domain(file("a.csv", text)).X.tolist() == [[1, 2, 3, 4]]


def test_a_total_without_a_label_is_no_labeled_sample(file, domain):
    assert len(domain(file("a.csv", "site,a,label\np,1,x\nq,3,y\nTotal,2,\n")).X) == 2
    assert len(domain(file("a.csv", "a,label\n1,x\n3,y\nTotal,\n")).X) == 2


def test_lines_above_a_given_header_are_named(file, domain):
    read = domain(file("a.csv", "Survey\n\nby us\na,label\n5,x\n", header=4))
    assert "(line 1, 3)" in read.notes[0]


def test_a_first_sample_of_categories_is_not_taken_for_the_header(file, domain):
    with pytest.raises(InputError, match="line 1 looks like data"):
        domain(file("a.csv", "red,big,x\nred,small,y\nblue,big,x\n", label=3))


@pytest.fixture
def with_column(file, domain, tmp_path):
    """Read a file that has these entries in its column `c`, beside a plain feature."""

    def with_column(entries, name="c"):
        frame = pd.DataFrame({name: entries, "plain": 0.5, "label": "x"})
        frame.to_csv(tmp_path / "a.csv", index=False)
        return domain(file("a.csv"))

    return with_column


@pytest.mark.parametrize(
    "form",
    [
        *("{} °C", "{} mg/L", "{:.0f}kg", "{:.0f} m2", "{:.0f} mm Hg", "{:.0f}/min", "USD {}"),
        *("{} ± 0.2", "{:.0f}/80", "[{}, 0.5]", "[{:.0f}, 1]", "{:.0f} 1 0", "{}|0.5"),
    ],
)
@pytest.mark.parametrize("values", [VALUES * 2, VALUES[:3]])
def test_measurements_that_are_not_plain_numbers_are_refused_by_name(with_column, form, values):
    with pytest.raises(InputError, match=r"line 2, column 1 \('c'\) is .* not a number"):
        with_column([form.format(value) for value in values])


@pytest.mark.parametrize("numbers", [["2.024"], ["2.024", "3", "7.5"]])
def test_a_few_numbers_among_many_words_are_refused(with_column, numbers):
    with pytest.raises(InputError, match="is 'ND', not a number"):
        with_column(["ND"] * 20 + numbers)


@pytest.mark.parametrize(
    "categories",
    [
        ["1st", "2nd", "10th", "11th", "12th"],
        ["1a", "1b", "2a", "2b"],
        ["<=50K", ">50K"],
        ["1/2", "3/4"],
        ["(0, 10]", "(10, 20]"],
        ["a", "b", "0"],
    ],
)
def test_categories_may_have_digits(with_column, categories):
    assert set(with_column(categories * 4).categories[0]) == set(categories)


@pytest.mark.parametrize(
    "form",
    [
        "bird {}",
        "{:03}.jpg",
        "img_{}.5.png",
        "2024-01-{:02}",
        "{:02}.02.2024",
        "{}/2/2024",
        "12:{:02}:01.5",
        "10.0.0.{}",
    ],
)
def test_names_files_and_times_are_skipped(with_column, form):
    read = with_column([form.format(n) for n in range(1, 13)])
    assert read.columns == ("plain",)
    assert "left out 'c'" in read.notes[0]


@pytest.mark.parametrize("entries", [[1.33, "n/a", 1.5], [3, 1, 3, 2, 1, 3, 3, 1]])
def test_a_measurement_named_index_is_not_skipped(with_column, entries):
    with pytest.raises(InputError, match=r"by its name.*`keep`"):
        with_column(entries, name="index")


def test_the_index_of_joined_tables_is_skipped(with_column):
    assert with_column([0, 1, 2] * 4, name="index").columns == ("plain",)


def test_vectors_and_durations_in_memory_are_refused_by_name(domain):
    for values in list(np.eye(2)[[0, 1] * 6]), pd.to_timedelta(VALUES, unit="s"):
        with pytest.raises(InputError, match=r"sample 1, column 2 \('c'\)"):
            domain((pd.DataFrame({"plain": VALUES, "c": values}), ["x"] * 12))


def test_raw_text_points_to_the_page_on_encoders(file, domain, with_column):
    texts = [f"this is review number {n}" for n in range(12)]
    assert "docs/own-data.md" in with_column(texts).notes[0]
    with pytest.raises(InputError, match=r"column 1 \('text'\).*docs/own-data.md"):
        domain(file("a.csv", "text,label\n" + "".join(f"{text},x\n" for text in texts)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b;label\n11,096;2.1;x", None),
        ("a;b;label\n1.297;1,5;x", None),
        ('a,b,label\n"11,096","2,1",x', None),
        ('a,b,label\n"11,096",2,x', None),
        ("a;b;label\n11,096;2,1;x", [11.096, 2.1]),
        ("a;b;label\n1.297;2.1;x", [1.297, 2.1]),
        ("a;b;label\n1.297;2;x\n1,5;2;x", [1297, 2]),
        ("a;b;label\n1.297.000;2;x", [1297000, 2]),
    ],
)
def test_another_column_never_changes_a_value(file, domain, text, expected):
    if expected:
        assert domain(file("a.csv", text)).X[0].tolist() == expected
    else:
        with pytest.raises(InputError, match=r"column 1 .* set `decimal`"):
            domain(file("a.csv", text))


def test_thousands_in_a_file_of_commas_give_a_warning_until_the_key_is_set(file, domain):
    read = domain(file("a.csv", 'a,b,label\n"11,096",2.5,x'))
    assert read.X.tolist() == [[11096, 2.5]]
    assert "the comma of '11,096' in column 1 ('a')" in read.notes[0]
    assert domain(file("a.csv", decimal=".")).notes == ()


def test_a_huge_value_is_refused_where_it_stands(file, domain):
    with pytest.raises(InputError, match=r"line 3, column 1 .* is -1.7e\+308, beyond"):
        domain(file("a.csv", "a,label\n1,x\n-1.7e308,y\n"))
    with pytest.raises(InputError, match=r"sample 2, column 1 is -1e\+200, beyond"):
        domain((np.array([[1.0], [-1e200]]), [0, 1]))


def test_sparse_data_of_a_million_columns_is_refused(domain):
    with pytest.raises(InputError, match=r"20 x 1,000,000, above .* 200,000 columns"):
        domain((sparse.eye_array(20, 1_000_000), np.arange(20) % 2))


@pytest.fixture
def workbook(file, tmp_path):
    """Write rows to a workbook, and give its keys. `edits` replace bytes in its parts."""
    openpyxl = pytest.importorskip("openpyxl")

    def workbook(rows, merged=(), edits=(), **keys):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(tmp_path / "written.xlsx")
        with ZipFile(tmp_path / "written.xlsx") as old, ZipFile(tmp_path / "a.xlsx", "w") as new:
            for name in old.namelist():
                content = old.read(name)
                for pattern, replacement in edits:
                    content = re.sub(pattern, replacement, content)
                new.writestr(name, content)
        return file("a.xlsx", **keys)

    return workbook


@pytest.mark.parametrize("keys", [{}, {"decimal": ","}])
def test_a_workbooks_numbers_keep_their_value(workbook, domain, keys):
    rows = [
        ["a", "b", "c", "label"],
        [1.297, "1,5", timedelta(hours=36), "x"],
        [2.5, 1.297, 2, "y"],
    ]
    assert domain(workbook(rows, **keys)).X.tolist() == [[1.297, 1.5, 1.5], [2.5, 1.297, 2]]


def test_merged_cells_share_their_value(workbook, domain):
    rows = [["Title"], ["a", "b", "label"], [1.5, None, "x"], [4, 7, None], [None, 9, "y"]]
    read = domain(workbook(rows, merged=["A1:C1", "A3:B3", "C3:C4", "A4:A5"]))
    assert (read.X.tolist(), read.y.tolist()) == ([[1.5, 1.5], [4, 7], [4, 9]], ["x", "x", "y"])


FORMULAS = [["a", "b", "label"], [1.5, "=A2*2", "x"], [4, "=A3*2", "y"]]
NO_RESULT = rb"<v ?/>|<v></v>"
CALCULATED = (b'fullCalcOnLoad="1"', b"")


@pytest.mark.parametrize("edits", [[], [CALCULATED], [(NO_RESULT, b"<v>0</v>")]])
def test_a_formula_without_its_result_is_no_gap(workbook, domain, edits):
    with pytest.raises(InputError, match=r"line 2, column 2 .* formula '=A2\*2'.*recalculate"):
        domain(workbook(FORMULAS, edits=edits))
    assert domain(workbook(FORMULAS, edits=edits, ignore=["b"])).X.tolist() == [[1.5], [4]]


@pytest.mark.parametrize(
    ("edits", "result"),
    [
        ([(NO_RESULT, b"<v>3</v>")], 3),
        ([(NO_RESULT, b"<v>0</v>"), CALCULATED], 0),
        ([(b"><f>", b' t="str"><f>'), CALCULATED], NAN),
    ],
)
def test_a_formula_gives_its_saved_result(workbook, domain, edits, result):
    assert_array_equal(domain(workbook(FORMULAS, edits=edits, keep=["b"])).X[:, 1], [result] * 2)


def test_an_uncalculated_row_of_totals_is_skipped(workbook, domain):
    rows = [["a", "b", "label"], [1.5, 2, "x"], [4, 7, "y"], ["Total", "=SUM(B2:B3)"]]
    assert len(domain(workbook(rows)).X) == 2


ARFF = """@relation r
@attribute "petal width" REAL
@attribute seen date "yyyy-MM-dd"
@attribute class {car , 'pickup truck'}
@data
"""


def test_arff_with_comments_dates_and_weights(file, domain):
    rows = "1.5,2024-01-01,car % new\n% gone\n?,?,'pickup truck',{2}\n{1 2024-01-01}, {3}\n"
    read = domain(file("a.arff", ARFF + rows, keep=["seen"]))
    assert_array_equal(read.X, [[1.5, 0], [NAN, NAN], [0, 0]])
    assert (read.columns[0], read.y.tolist()) == ("petal width", ["car", "pickup truck", "car"])
    assert "comments (line 7)" in read.notes[0]
    assert "weights are not used (line 8 to 9)" in read.notes[1]


@pytest.mark.parametrize(
    "row", ["?\t'1, May'\t'pickup truck'", ",'1, May','pickup truck'", "?,'1, May',pickup truck"]
)
def test_arff_values_between_tabs_or_bare_commas(file, domain, row):
    read = domain(file("a.arff", ARFF + row, keep=["petal width"]))
    assert (read.categories, read.y.tolist()) == ({1: ("1, May",)}, ["pickup truck"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF + "1,?,ca", "line 6 has 'ca' for 'class'"),
        (ARFF + "wide,?,car", "line 6 has 'wide' for 'petal width'"),
        (ARFF + "1,?", "line 6 has 2 values"),
        (ARFF + "{3 1}", "line 6 .* below 3"),
        (ARFF + "{0 1, 0 2}", "line 6 .* different indices"),
        (ARFF + "{0 12", "line 6 is cut short"),
        (ARFF.replace("REAL", "relational"), "line 2 .* relational"),
        (ARFF, "needs @attribute lines, then @data and rows"),
    ],
)
def test_arff_refusals_name_the_line(file, domain, text, message):
    with pytest.raises(InputError, match=message):
        domain(file("a.arff", text))


@pytest.mark.parametrize(
    "line",
    ["1 qid:1 1:.5 3:2 # doc", "1\t1:0.5\t3:2", "+1 1:5.0E-01 3:2", "# a, b\n1;7.5 1:.5 3:2"],
)
def test_libsvm_is_recognised_in_a_txt_file(file, domain, line):
    assert domain(file("a.txt", line, label_part=1)).X.tolist() == [[0.5, 0, 2]]


def test_times_in_a_txt_file_are_not_libsvm(file, domain):
    assert domain(file("a.txt", "label;seen;a\n1;2024-01-01 12:30;5\n")).columns == ("a",)


def test_libsvm_comments_are_named(file, domain):
    assert "comments (line 1, 3)" in domain(file("a.svm", "# a\n1 1:2\n# b\n")).notes[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_byte_order_mark_names_the_encoding(tmp_path, encoding):
    mark = "\ufeff" * encoding.endswith("be")
    (tmp_path / "a.txt").write_bytes(f"{mark}a\tlabel\r\n1.5\tMöwe\r\n".encode(encoding))
    assert load(tmp_path / "a.txt").y.tolist() == ["Möwe"]


@pytest.mark.parametrize(("name", "label"), [("label", None), ("kind", "kind"), ("kind", 3)])
def test_unlabeled_lines_may_lack_their_last_comma(tmp_path, name, label):
    (tmp_path / "s.csv").write_text(f"a,b,{name}\n1.5,2,x\n3.5,4,y\n")
    (tmp_path / "t.csv").write_text(f"a,b,{name}\n1.6,2,x\n3.6,4\n5.5,6\n")
    data = source_and_target("s.csv", "t.csv", tmp_path, label=label)
    assert (data.labeled.tolist(), data.target.X[2].tolist()) == ([True, False, False], [5.5, 6])
    (tmp_path / "t.csv").write_text("a,b\n1.6,2\n3.6,4\n5.5\n")
    with pytest.raises(InputError, match="line 4 has 1 entries"):
        source_and_target("s.csv", "t.csv", tmp_path, label=label)


def test_an_arff_comment_needs_no_space_before_it(file, domain):
    text = "@relation r\n@attribute x real\n@attribute class {a,'5%'}%last\n@data\n1,a%one\n2,'5%'"
    assert domain(file("a.arff", text)).y.tolist() == ["a", "5%"]


def test_an_ignored_column_may_hold_a_very_long_text(file, domain):
    text = f"text,a,label\n{'x' * 200_000},1.5,y\n"
    assert domain(file("a.csv", text, ignore=["text"])).X.tolist() == [[1.5]]


def test_a_strict_workbook_is_told_how_to_be_saved(workbook, domain):
    strict = rb"schemas.openxmlformats.org/spreadsheetml/2006", b"purl.oclc.org/ooxml/spreadsheetml"
    with pytest.raises(InputError, match="save it as an ordinary"):
        domain(workbook(FORMULAS, edits=[strict]))
