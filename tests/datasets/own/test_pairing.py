"""Which columns a source and a target share, and the columns that the user sets aside."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat

from hdarepro.datasets.files.spec import DataFile
from hdarepro.datasets.own import domains
from hdarepro.errors import InputError
from tests.datasets.reading import source_and_target

LABELS = ["ox", "emu", "ox", "emu"]


def table(names, labels=LABELS):
    names = names.split() if isinstance(names, str) else names
    values = np.random.default_rng(len(names)).normal(size=(4, len(names)))
    return pd.DataFrame(values, columns=names).assign(label=labels)


def pairs(columns):
    return tuple(zip(columns.in_source, columns.in_target, strict=True))


def shared_names(data):
    return [(data.source.columns[a], data.target.columns[b]) for a, b in pairs(data.columns)]


def test_shared_own_and_unused_columns():
    columns = source_and_target(table("a b c d"), table("c e A b")).columns
    assert (columns.in_source, columns.in_target) == ([0, 1, 2], [2, 3, 0])
    assert (columns.own, columns.unused, columns.are_same) == ([1], [3], False)
    assert columns.alternative is None
    assert columns.summary == (
        "Columns: 3 shared; 1 of the target's own ('e'); 1 of the source's unused ('d')."
    )


@pytest.mark.parametrize(
    ("source", "target", "shared", "alternative"),
    [
        ("x0 x1 x2", "x0 x1 x2 x3 x4", [], "name"),
        ("V1 V2 V3 V4", "v1 v2", [], "name"),
        ("age e0 e1 e2", "e0 e1 age", [("age", "age")], "name"),
        ("age e0 e1", "e1 e0", [("e0", "e0"), ("e1", "e1")], None),
        ("f2 f3 f4", "f0 f1 f2 f3", [("f2", "f2"), ("f3", "f3")], None),
        ("400 410 420", "410 420", [("410", "410"), ("420", "420")], None),
        ("x0 x1", "x1 x2", [("x0", "x1"), ("x1", "x2")], None),
        ([0, 1], "mass age", [("0", "mass"), ("1", "age")], None),
        ("surf0 surf1", "decaf0 decaf1", [], "position"),
        ("mass width", "mass widht", [("mass", "mass")], "position"),
    ],
)
def test_names_that_only_count_say_nothing(source, target, shared, alternative):
    data = source_and_target(table(source), table(target))
    assert (shared_names(data), data.columns.alternative) == (shared, alternative)
    is_by_position = any(ours.lower() != theirs.lower() for ours, theirs in shared)
    assert ("by position" in data.columns.summary) == is_by_position


def test_a_series_still_counts_without_an_ignored_column():
    source, target = table("x0 x1 x2"), table("x0 x1 x2 x3")
    assert not source_and_target(source, target, ignore=["x1"]).columns.in_source
    assert source_and_target(source, target, ignore=["x3"]).columns.are_same


def test_an_unlabeled_target_may_add_a_few_columns_to_a_series():
    source = table("x0 x1 x2 x3")
    assert len(source_and_target(source, table("x0 x1 x2 x3 x4", None)).columns.in_source) == 4
    assert not source_and_target(source, table("x0 x1 x2 x3 x4 x5 x6 x7", None)).columns.in_source


def test_arrays_are_paired_by_position_if_equally_wide():
    X = table("a b c").to_numpy()[:, :3].astype(float)
    assert source_and_target((X, LABELS), X).columns.are_same
    assert "paired by position" in source_and_target(table("a b c"), X).columns.summary
    narrower = source_and_target((X, LABELS), X[:, :2]).columns
    assert (pairs(narrower), narrower.own, narrower.unused) == ((), [0, 1], [0, 1, 2])


@pytest.mark.parametrize(
    ("target", "pair_by", "shared"),
    [
        ("x0 x1", "name", [("x0", "x0"), ("x1", "x1")]),
        ("x2 x0 x1", "position", [("x0", "x2"), ("x1", "x0"), ("x2", "x1")]),
        ("x0 x1 x2", "none", []),
    ],
)
def test_the_user_overrules_the_pairing(target, pair_by, shared):
    data = source_and_target(table("x0 x1 x2"), table(target), pair_by=pair_by)
    assert (shared_names(data), data.target.notes) == (shared, ())


def test_a_pairing_that_cannot_be_is_refused():
    with pytest.raises(InputError, match="3 features and target 2, so they cannot be paired"):
        source_and_target(table("a b c"), table("a b"), pair_by="position")
    with pytest.raises(InputError, match="did you mean 'name'"):
        source_and_target(table("a b c"), table("a b"), pair_by="names")


def test_a_column_that_is_empty_in_one_domain_is_not_shared():
    source, target = table("a b c").assign(a=np.nan), table("a b c").assign(c=np.nan)
    columns = source_and_target(source, target).columns
    assert (pairs(columns), columns.own, columns.unused) == (((1, 1),), [0], [0])


def test_only_shared_columns_have_one_coding_of_categories():
    source = table("a b c").assign(a=list("rrtt"), b=list("ppqq"), c=list("uvuv"))
    target = table("d c a").assign(d=list("mnmn"), a=list("btbt"))
    with pytest.raises(InputError, match=r"\('c'\) has .* no category in common"):
        source_and_target(source, target)
    data = source_and_target(source, target.rename(columns={"c": "e"}))
    assert pairs(data.columns) == ((0, 2),)
    assert data.source.categories == {0: ("b", "r", "t"), 1: ("p", "q"), 2: ("u", "v")}
    assert data.target.categories == {0: ("m", "n"), 2: ("b", "r", "t")}
    assert data.source.X[:, 0].tolist() == [1, 1, 2, 2]
    assert data.target.X[:, 2].tolist() == [0, 2, 0, 2]


@pytest.mark.parametrize("as_files", [False, True])
def test_ignored_columns_need_be_in_only_one_domain(tmp_path, as_files):
    given = [table("a b c d"), table("d e b a")]
    if as_files:
        for name, frame in zip(("s.csv", "t.csv"), given, strict=True):
            frame.to_csv(tmp_path / name, index=False)
        given = ["s.csv", "t.csv"]
    data = source_and_target(*given, tmp_path, ignore=["C", "e", "1"])
    assert data.source.columns == data.target.columns == ("b", "d")
    with pytest.raises(InputError, match=r"has a column 'z' for `ignore`.*'c', 'd', 'label', 'e'"):
        source_and_target(*given, tmp_path, ignore=["z"])
    with pytest.raises(InputError, match=r"\('label'\) holds the labels"):
        source_and_target(*given, tmp_path, ignore=["label"])


def test_files_without_a_header_count_the_sources_columns(tmp_path):
    (tmp_path / "s.csv").write_text("ox,1.5,2.5,3.5\nemu,4.5,5.5,6.5\n")
    (tmp_path / "t.csv").write_text("0.1,0.2,0.3\n0.4,0.5,0.6\n")
    np.save(tmp_path / "t.npy", [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]])
    for target in "t.csv", DataFile(path="t.npy", samples="rows"):
        data = source_and_target("s.csv", target, tmp_path, label="1", header=False, ignore=["3"])
        assert data.source.X.tolist() == [[1.5, 3.5], [4.5, 6.5]]
        assert data.target.X.tolist() == [[0.1, 0.3], [0.4, 0.6]]
        assert data.files == (tmp_path / "s.csv", tmp_path / getattr(target, "path", target))


def test_the_group_is_handed_back_and_is_no_feature():
    source = table("a b").assign(site=[1, 1, 5, 5])
    target = table("a b").assign(site=["q", None, "q", None], id=list("wxyz"))
    data = source_and_target(source, target, group="site")
    assert data.source.columns == data.target.columns == ("a", "b")
    assert data.target.ids["site"].tolist() == ["q", "", "q", ""]
    assert (list(data.ids), data.ids.site[2]) == (["site", "id"], "q")
    with pytest.raises(InputError, match="has a column 'place' for `group`"):
        source_and_target(source, target, group="place")


def test_the_groups_are_those_of_the_rows_that_were_taken(file, tmp_path):
    target = file("t.csv", "a,b,site\n1.5,2,p\n0.5,7,q\n2.5,3,r\n3.5,1,q\n", rows=[2, 4])
    data = source_and_target(table("a b"), target, tmp_path, group="site")
    assert data.target.ids["site"].tolist() == data.ids.site.tolist() == ["q", "r", "q"]


def test_the_group_may_be_a_variable(tmp_path):
    X = table("a b").to_numpy()[:, :2].astype(float)
    savemat(tmp_path / "t.mat", {"X": X, "subject": [7, 7, 3, 7]})
    data = source_and_target((X, LABELS), tmp_path / "t.mat", group="subject")
    assert data.target.ids["subject"].tolist() == ["7", "7", "3", "7"]
    assert data.ids.subject.tolist() == [7, 7, 3, 7]


def test_pooled_sources_keep_their_spellings_and_categories(tmp_path):
    (tmp_path / "a.csv").write_text("mass,colour,age,label\n1.5,red,7,01\n2.5,tan,3,02\n")
    (tmp_path / "b.csv").write_text("colour,age,mass,label\nblue,9,3.5,03\nred,4,0.5,2\n")
    (tmp_path / "t.csv").write_text("colour,mass,label\ngrey,4.5,3\ntan,5.5,3\nred,1,\n")
    data = domains.source_and_target(
        {name: DataFile(path=f"{name}.csv") for name in "ab"}, DataFile(path="t.csv"), tmp_path
    )
    assert data.written == {1: "01", 2: "02", 3: "03"}
    assert data.labeled.tolist() == [True, True, False]
    assert data.source.categories == {1: ("blue", "grey", "red", "tan")}
    assert_array_equal(data.source.X, [[1.5, 2, 7], [2.5, 3, 3], [3.5, 0, 9], [0.5, 2, 4]])
    assert_array_equal(data.target.X[:, data.columns.in_target], [[4.5, 1], [5.5, 3], [1, 2]])
