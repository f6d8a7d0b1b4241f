"""One known table, written in many dialects and layouts, reads back the same or is refused.

For a longer search, set HDAREPRO_EXAMPLES to the number of examples for each test.
"""

import csv
import io
import os
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import event, given, seed, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from hdarepro.datasets.files.formats import read_sheet
from hdarepro.datasets.files.spec import DataFile, InMemory
from hdarepro.datasets.own.features import published_features
from hdarepro.datasets.own.reading import Reader
from hdarepro.errors import InputError

SEARCH = settings(max_examples=int(os.environ.get("HDAREPRO_EXAMPLES", 45)), deadline=None)
NUMBERS = [
    st.integers(1001, 99999).map(lambda n: n / 1000),  # 11.096, which looks like thousands
    st.integers(-3_000_000, 3_000_000).map(float),
    st.integers(0, 5000).map(float),
    st.integers(-999_999, 999_999).map(lambda n: n / 100),
    st.floats(-1e30, 1e30).map(lambda x: float(f"{x:.15g}")),  # a workbook keeps 15 digits
]
WORDS = ["red", "sky blue", "grün", "a,b", "a;b", 'six "in', "it's", "50% off", "#1", "Total", "kg"]
CLASSES = [["cat", "dog"], ["0", "1", "7"], ["red fox", "O'Hara", "é,è"], ["sum", "class", "m"]]


@dataclass
class Table:
    """Columns of floats or words, with None for a gap."""

    columns: dict
    is_target: bool  # whose labels, and whole rows, may be missing

    @property
    def rows(self):
        return list(zip(*self.columns.values(), strict=True))


@st.composite
def tables(draw):
    n, is_target = draw(st.integers(3, 14)), draw(st.booleans())

    def column(values, gaps=True):
        has_gaps = gaps and draw(st.booleans())
        return draw(st.lists(values | st.none() if has_gaps else values, min_size=n, max_size=n))

    columns = {
        f"f{at}": column(draw(st.sampled_from(NUMBERS))) for at in range(draw(st.integers(0, 3)))
    }
    columns["share"] = column(st.sampled_from([0.25, 0.5, 12.75]), gaps=False)
    if draw(st.booleans()):
        columns["kind"] = column(st.sampled_from(WORDS))
    columns["label"] = column(st.sampled_from(draw(st.sampled_from(CLASSES))), gaps=is_target)
    for row in draw(st.sets(st.integers(0, n - 1), max_size=2)) if is_target else ():
        for values in columns.values():
            values[row] = None
    return Table({name: columns[name] for name in draw(st.permutations(list(columns)))}, is_target)


def check(path, table, may_be_refused):
    """Read the file, and compare every row, value and label with the table's."""
    names = [name for name in table.columns if name != "label"]
    spec = DataFile(path=path.name, keep=names)  # a drawn column may count up by chance
    try:
        sheet = read_sheet(spec, path.parent, needs_labels=not table.is_target)
        label, reader = sheet.find("label"), Reader(path.parent)
        source = reader.samples("a", InMemory(([[0]], ["a"]))) if table.is_target else None
        features = published_features(reader.samples("t", spec, source))
    except InputError:
        event("refused")
        if may_be_refused:
            return
        raise
    event("read")
    labels = [None if word in ("", "?") else word for word in sheet.entries(label).words()]
    assert labels == table.columns["label"]
    assert features.names == tuple(names)
    for at, name in enumerate(names):
        read = features.X[:, at]
        if name == "kind":
            words = features.categories.get(at, ())
            assert [None if np.isnan(x) else words[int(x)] for x in read] == table.columns[name]
        else:
            assert_array_equal(read, np.array(table.columns[name], dtype=float))


def spelled(value, decimal=".", thousands="", gap=""):
    if not isinstance(value, float):
        return gap if value is None else value
    text = f"{int(value) if value.is_integer() and abs(value) < 1e15 else value:,}"
    return text.translate({ord("."): decimal, ord(","): thousands})


def laid_out(draw, table, rows, spell):
    """The header and the rows, among some of the lines that people put around a table."""
    width = len(table.columns)
    extras = draw(st.sets(st.sampled_from(["title", "units", "spacer", "total", "remark"])))
    lines = [list(table.columns), *rows]
    if "spacer" in extras and not table.is_target:
        lines.insert(draw(st.integers(1, len(lines))), [""] * width)
    if "units" in extras:
        lines.insert(1, ["" if name in ("kind", "label") else "mg/L" for name in table.columns])
    if "title" in extras:
        lines[:0] = [["Survey of 2024", *[""] * (width - 1)], [""] * width]
    # In a target, either line could also be a sample, unless its first column holds numbers.
    first = next(iter(table.columns))
    if first == "share" or (first == "kind" and not table.is_target):
        if "total" in extras:
            sums = [
                "" if name in ("kind", "label") else spell(float(sum(filter(None, values))))
                for name, values in table.columns.items()
            ]
            lines.append(["Grand total", *sums[1:]])
        if "remark" in extras and width > 2:
            lines.append(["Source: our survey", *[""] * (width - 1)])
    return lines


def write_text(path, lines, separator, quoting=csv.QUOTE_MINIMAL, ending="\n", bom=""):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(lines)
    path.write_bytes((bom + text.getvalue()).encode())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("dialects")


@seed(0)
@SEARCH
@given(
    table=tables(),
    marks=st.sampled_from([",.", ";.", "\t.", "|.", ";,", "\t,"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    bom=st.sampled_from(["", "\ufeff"]),
    gap=st.sampled_from(["", "NA", "?"]),
)
def test_plain_text_is_never_refused(folder, table, marks, quoting, ending, bom, gap):
    separator, decimal = marks
    gaps = ["" if name == "label" else gap for name in table.columns]
    rows = [
        [spelled(x, decimal, "", gap) for x, gap in zip(row, gaps, strict=True)]
        for row in table.rows
    ]
    write_text(folder / "a.csv", [list(table.columns), *rows], separator, quoting, ending, bom)
    check(folder / "a.csv", table, may_be_refused=False)


@seed(0)
@SEARCH
@given(
    table=tables(),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([".", ",", ".,", ",.", ",\xa0", ".'"]),
    has_version=st.booleans(),
    data=st.data(),
)
def test_awkward_text_is_the_same_or_refused(folder, table, separator, marks, has_version, data):
    def spell(value):
        return spelled(value, marks[0], marks[1:])

    rows = [list(map(spell, row)) for row in table.rows]
    if has_version:  # a column that keeps its point, whatever mark the others have
        table.columns["version"] = [2.1] * len(rows)
        rows = [[*row, "2.1"] for row in rows]
    write_text(folder / "a.csv", laid_out(data.draw, table, rows, spell), separator)
    check(folder / "a.csv", table, may_be_refused=True)


@seed(0)
@settings(SEARCH, max_examples=SEARCH.max_examples // 3)
@given(table=tables(), margin=st.integers(0, 2), data=st.data())
def test_workbooks_are_the_same_or_refused(folder, table, margin, data):
    openpyxl = pytest.importorskip("openpyxl")
    as_text = data.draw(st.sets(st.sampled_from(list(table.columns))))
    rows = [
        [
            spelled(x, ",") if name in as_text else x
            for name, x in zip(table.columns, row, strict=True)
        ]
        for row in table.rows
    ]
    lines = laid_out(data.draw, table, rows, float)
    while all(x is None for x in table.rows[-1]) and not any(lines[-1]):
        lines.pop()  # a worksheet does not store its last empty rows
        table.columns = {name: values[:-1] for name, values in table.columns.items()}
    book = openpyxl.Workbook()
    for line in [[]] * margin + lines:
        book.active.append(line)
    book.save(folder / "a.xlsx")
    check(folder / "a.xlsx", table, may_be_refused=bool(as_text) or len(lines) > len(rows) + 1)


def weka_quoted(value):
    if value is None:
        return "?"
    if isinstance(value, float) or not set(value) & set(" ,'\"%{}"):
        return str(value)
    return "'" + "".join("\\" + c if c in "'\"%" else c for c in value) + "'"


@seed(0)
@SEARCH
@given(
    table=tables(),
    separator=st.sampled_from([",", ", ", "\t"]),
    is_sparse=st.booleans(),
    is_string=st.booleans(),
)
def test_arff_is_never_refused(folder, table, separator, is_sparse, is_string):
    lines, defaults = ["% made up", "@RELATION r"], []
    for name, values in table.columns.items():
        words = sorted({x for x in values if isinstance(x, str)})
        is_nominal = words and not is_string
        kind = "{" + ",".join(map(weka_quoted, words)) + "}" if is_nominal else "string"
        lines.append(f"@attribute {name} {kind if words else 'numeric'}")
        defaults.append(words[0] if is_nominal else 0)
    lines.append("@data")
    for row in table.rows:
        pairs = [f"{at} {weka_quoted(x)}" for at, x in enumerate(row) if x != defaults[at]]
        dense = separator.join(map(weka_quoted, row))
        lines.append("{" + ",".join(pairs) + "}" if is_sparse else dense)
    (folder / "a.arff").write_text("\n".join(lines), encoding="utf-8")
    check(folder / "a.arff", table, may_be_refused=False)
