"""Columns that cannot be features are left out alike from files, DataFrames and arrays."""

import numpy as np
import pandas as pd
import pytest

from tests.datasets.reading import source_and_target
from tests.prediction.domains import domain, table, with_random

pytestmark = pytest.mark.usefixtures("lab")

X, Y = domain(0, width=3, gap=1)
X_TARGET, Y_TARGET = domain(1, width=3, gap=1)
CODES = np.unique(Y, return_inverse=True)[1]
DAYS = pd.date_range("2024-01-01", periods=30).repeat(3)
FEATURES = ("pH", "iron", "zinc")


def given(frame, form, name):
    if form == "file":
        frame.to_csv(f"{name}.csv", index=False)
        return f"{name}.csv"
    return frame


@pytest.mark.parametrize("form", ["file", "frame"])
@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (10 * CODES, "a copy of the label"),
        (np.char.upper(Y), "a copy of the label"),
        (np.arange(90) + 100, "a row counter"),
        (DAYS, "dates"),
        (DAYS.strftime("%d %b %Y"), "dates"),
        (DAYS.strftime("%Y%m%d").astype(int), "dates"),
    ],
)
def test_it_is_left_out_of_both_domains_until_it_is_kept(form, values, reason):
    source = given(table(X, Y).assign(odd=values), form, "source")
    target = given(table(X_TARGET).assign(odd=values), form, "target")
    data = source_and_target(source, target)
    assert data.source.columns == data.target.columns == FEATURES
    [note] = [note for note in data.source.notes if "'odd'" in note]
    assert reason in note
    assert "keep" in note
    assert "odd" in source_and_target(source, target, keep=["odd"]).target.columns


@pytest.mark.parametrize("odd", [CODES, np.arange(90), np.eye(3)[CODES]], ids=range(3))
def test_arrays_are_screened_too(odd):
    data = source_and_target((np.c_[X, odd], Y), np.c_[X_TARGET, odd])
    np.testing.assert_array_equal(data.source.X, X)
    np.testing.assert_array_equal(data.target.X, X_TARGET)


def test_a_column_that_was_noted_with_the_label_is_left_out():
    labels = with_random(Y_TARGET, 30)
    late = np.random.default_rng(0).normal(size=90)
    target = table(X_TARGET, labels).assign(late=np.where(pd.isna(labels), np.nan, late))
    data = source_and_target(table(X, Y).assign(late=late), target)
    assert data.source.columns == data.target.columns == FEATURES


def test_a_few_rows_show_no_pattern():
    target = table(X_TARGET[:3], Y_TARGET[:3]).assign(pH=[5, 6, 7])
    assert source_and_target(table(X, Y), target).target.columns == FEATURES


@pytest.mark.parametrize("fill", [-999, 9999, 1e36])
def test_a_fill_value_is_a_gap_until_its_column_is_kept(fill):
    source = table(X, Y)
    source.loc[:4, "iron"] = fill
    data = source_and_target(source, table(X_TARGET))
    assert np.isnan(data.source.X).sum(axis=0).tolist() == [0, 5, 0]
    assert source_and_target(source, table(X_TARGET), keep=["iron"]).source.X[0, 1] == fill


def test_nines_among_their_like_are_values():
    source = table(X, Y).assign(iron=np.r_[999, 500 + 200 * X[1:, 1]])
    assert source_and_target(source, table(X_TARGET)).source.X[0, 1] == 999


def test_a_row_counter_may_have_blanks():
    counter = np.where(np.arange(90) % 30 == 7, np.nan, np.arange(90))
    data = source_and_target(table(X, Y).assign(n=counter), table(X_TARGET).assign(n=counter))
    assert data.source.columns == FEATURES
