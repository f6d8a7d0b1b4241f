"""A label, a position and a category mean the same in every domain."""

import re

import numpy as np
import pandas as pd
import pytest
import yaml
from numpy.testing import assert_array_equal

from hdarepro.errors import InputError
from tests.datasets.reading import source_and_target


def test_labels_agree_across_formats(file, domains, tmp_path):
    np.savez(tmp_path / "b.npz", X=np.ones((2, 3)), y=[1.0, 2.0])
    a, b = file("a.csv", "f,label\n5,1\n3,2.0\n"), file("b.npz")
    assert [domain.y.tolist() for domain in domains(a, b)] == [[1, 2], [1, 2]]
    labels = [domain.y.tolist() for domain in domains(a, b, file("c.svm", "1.0 1:5\nother 1:3\n"))]
    assert labels == [["1", "2"], ["1", "2"], ["1", "other"]]


def test_true_and_false_agree_between_pandas_r_and_numpy(file, domains):
    a, b = file("a.csv", "f,label\n5,True\n3,False\n"), file("b.csv", "f,label\n5,TRUE\n3,FALSE\n")
    assert [one.y.tolist() for one in domains(a, b, ([[5], [3]], [True, False]))] == [[1, 0]] * 3
    assert domains(a, a)[0].y.tolist() == ["True", "False"]


@pytest.mark.parametrize("twin", ["Red fox", "red  fox", "red fox.", "ｒｅｄ fox"])
def test_labels_spelled_two_ways(file, domains, twin):
    a = file("a.csv", "f,label\n5,red fox\n")
    with pytest.raises(InputError, match=r"b\.csv .*a\.csv has 'red fox'.*`exact_labels: true`"):
        domains(a, file("b.csv", f"f,label\n5,{twin}\n"))
    assert domains(a, file("b.csv", exact_labels=True))[1].y.tolist() == [twin]


def test_columns_are_aligned_by_name(file, domains):
    other, a, b = domains(
        file("other.csv", "u,v,w,label\n7,8,9,x\n"),
        file("a.csv", "q,r,p,label\n1,2,3,x\n4,2,6,x\n"),
        (pd.DataFrame({"R": [2, 2], "P": [3, 6], "Q": [1, 4]}), ["x", "x"]),
    )
    assert a.X.tolist() == b.X.tolist() == [[1, 2, 3], [4, 2, 6]]
    assert (b.columns, b.files) == (("Q", "R", "P"), {})
    assert b.X.flags.c_contiguous
    assert other.X.tolist() == [[7, 8, 9]]


def test_categories_and_positions_follow_their_columns(file, tmp_path):
    """No column stays in place and no two swap, so the order differs from its inverse."""
    source = file("s.csv", "p,q,colour,r,label\n1,2,red,3,x\n")
    target = file("t.csv", "id,q,colour,r,p\na,20,tan,30,10\n")
    data = source_and_target(source, target, tmp_path)
    assert data.target.columns == ("p", "q", "colour", "r")
    assert data.target.categories == {2: ("red", "tan")}
    assert data.target.X.tolist() == [[10, 20, 1, 30]]
    frame = pd.DataFrame({"r": [30], "p": [10], "q": [20], "colour": ["tan"]})
    for rows in [["a", 20, "tan", 30, 10]], [[20, "tan", 30, 10]], frame:
        assert data.coding.code(rows).tolist() == [[10, 20, 1, 30]]


def test_names_that_r_rewrote_are_aligned(file, domains):
    a = file("a.csv", "sepal length,2nd try,mass (g),label\n1,2,3,x\n")
    _, b = domains(a, file("b.csv", "mass..g.,sepal.length,X2nd.try,label\n3,1,2,x\n"))
    assert (b.X.tolist(), b.notes) == ([[1, 2, 3]], ())


def test_a_category_has_one_code_in_every_domain(file, domains):
    a, b, c = domains(
        file("a.csv", "colour,mass,label\nred,1,x\ntan,2,x\n"),
        file("b.csv", "mass,colour,label\n1,red,x\n2,blue,x\n7,,x\n"),
        (pd.DataFrame({"p": [1], "q": [2], "Colour": ["RED"]}), ["x"]),
    )
    assert a.categories == b.categories == {0: ("RED", "blue", "tan")}
    assert c.categories == {2: ("RED", "blue", "tan")}
    assert_array_equal(a.X[:, 0], [0, 2])
    assert_array_equal(b.X[:, 0], [0, 1, np.nan])


def test_categories_that_differ_in_case_or_spacing_are_one(file, domains):
    a, b = domains(
        file("a.csv", "smoker,label\nYes,x\nNo,x\nyes ,x\n"),
        file("b.csv", "smoker,label\nno,x\nYES,x\n"),
    )
    assert a.categories == b.categories == {0: ("No", "YES")}
    assert (a.X.ravel().tolist(), b.X.ravel().tolist()) == ([1, 0, 1], [0, 1])


def test_declared_categories_are_values_as_they_stand(domain):
    read = domain(
        (
            pd.DataFrame({"c": pd.Categorical(["NA", "a", "A", None])}),
            pd.Categorical(["NA", "EU"] * 2),
        )
    )
    assert (read.categories, read.y.tolist()) == ({0: ("A", "NA", "a")}, ["NA", "EU"] * 2)
    assert_array_equal(read.X.ravel(), [1, 2, 0, np.nan])


def test_a_column_with_words_in_one_domain_has_categories_in_all(file, domains):
    a = file("a.csv", "doors,label\n2,x\n4,x\n")
    words = file("b.csv", "doors,label\n2,x\nmany,x\nnone at all,x\n")
    assert [each.categories[0] for each in domains(a, words)] == [
        ("2", "4", "many", "none at all")
    ] * 2


@pytest.mark.parametrize("entries", [("male", "female"), ("1", "1")])
def test_categories_that_do_not_meet_are_refused_until_kept(file, domains, entries):
    a = file("a.csv", "sex,label\nM,x\nF,x\n")
    with pytest.raises(InputError, match=r"\('sex'\) has .* no category in common"):
        domains(a, file("b.csv", "sex,label\n{},x\n{},x\n".format(*entries)))
    assert "M" in domains(a, file("b.csv", keep=["sex"]))[1].categories[0]


@pytest.mark.parametrize(
    ("ours", "theirs", "advice"),
    [([1, 2, 3], [0, 1, 2], "{0: 1, 1: 2, 2: 3}"), ([0, 1], [1, 2], "{1: 0, 2: 1}")],
)
def test_classes_from_0_beside_classes_from_1(file, domains, ours, theirs, advice):
    a, b = ("f,label\n" + "".join(f"0.5,{y}\n" for y in labels) for labels in (ours, theirs))
    with pytest.raises(InputError, match=re.escape(f"`relabel: {advice}`")):
        domains(file("a.csv", a), file("b.csv", b))
    assert (
        domains(file("a.csv"), file("b.csv", relabel=yaml.safe_load(advice)))[1].y.tolist() == ours
    )
    assert domains(file("a.csv"), file("b.csv", exact_labels=True))[1].y.tolist() == theirs
