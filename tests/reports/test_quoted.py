"""A quoted column stands in any table, and is never tested, ranked or marked best."""

import csv
from dataclasses import replace

import pytest

import hdarepro
from hdarepro.errors import InputError
from hdarepro.reports.formats import FORMATS
from hdarepro.reports.tables.accuracy import result_tables
from hdarepro.reports.tables.leaderboard import leaderboard_table
from hdarepro.results.manifest import Quotation
from tests.made_up import made_up

SOURCE = "Li et al. 2020, Table 3"
BOTH = {"s -> t1": {"mean": 90, "std": 2}, "s -> t2": {"mean": 80, "std": 4}}


def quoting(scores=BOTH, **keys):
    computed = {"a": [[10, 11, 12], [20, 21, 22]], "b": [[50, 52, 51], [60, 62, 61]]}
    result = made_up(computed, methods={"a": {}, "q": {"quoted": "q.csv"}, "b": {}})
    quoted = {"": {"q": Quotation(source=SOURCE, scores=scores, **keys)}}
    return replace(result, manifest=result.manifest.model_copy(update={"quoted": quoted}))


def column(table, at=2):
    return [row[at].text for row in table.rows]


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("options", [{}, {"transpose": True}, {"show": "summary"}])
def test_it_is_marked_and_has_its_source_in_every_format(form, options):
    text = " ".join(hdarepro.table(quoting(), form, **options).split())
    mark = r"$^\S$" if form == "latex" else "§"
    note = f"{mark} q: quoted from {SOURCE};"
    assert note in text
    assert mark in text.replace(note, "")
    assert "85.0" in text


def test_it_has_its_values_but_no_test_no_time_and_no_place_on_the_podium():
    (table,) = result_tables(quoting(), against="a", time=True)
    assert table.header[2] == "q§"
    assert column(table) == ["90.00 ± 2.00", "80.00 ± 4.00", "85.00", "–"]
    for _, _, quoted, best in table.rows[:3]:
        assert (quoted.best, quoted.second, quoted.sign) == (False, False, "")
        assert (best.best, best.sign) == (True, "↑")
    assert "q" not in hdarepro.table(quoting(), "csv", show="time").splitlines()[0]


def test_a_summarys_average_keeps_the_mark():
    average = leaderboard_table([quoting(), quoting()]).rows[2]
    assert [(v.text, v.best) for v in average[2:]] == [("85.00§", False), ("56.00", True)]
    row = next(csv.DictReader(hdarepro.table(quoting(), "csv", show="summary").splitlines()))
    assert (row["q"], row["q mark"], row["best"]) == ("85.0", "§", "b")


def test_it_has_no_value_for_a_task_or_a_metric_that_was_not_quoted():
    partial = quoting({"s -> t2": {"mean": 80}})
    assert column(result_tables(partial)[0]) == ["–", "80.00", "–"]
    assert column(result_tables(quoting(), "macro_f1")[0]) == ["–"] * 3


def test_the_note_has_what_makes_it_less_comparable():
    result = quoting(spread="standard_error", changes=["trials"], doubts=["It is second-hand."])
    (note,) = result_tables(result)[0].footnotes
    assert all(part in note for part in ("standard error", "in: trials.", "It is second-hand."))


@pytest.mark.parametrize("methods", [None, "a,q,b"])
def test_it_is_not_ranked(methods):
    rows = list(
        csv.reader(hdarepro.table(quoting(), "csv", show="ranks", methods=methods).splitlines())
    )
    assert [row[1] for row in rows[1:]] == ["b", "a"]
    assert rows[1][-1] == "Left out where quoted: q."


def test_it_can_stand_alone_but_not_be_tested_against_or_drawn():
    assert "85.00" in hdarepro.table(quoting(), methods="q")
    with pytest.raises(InputError, match="'q' is quoted"):
        hdarepro.table(quoting(), against="q")
    with pytest.raises(InputError, match="'q' is quoted"):
        hdarepro.figure(quoting(), "time", methods="a,q")


def test_the_summary_names_its_source():
    first = quoting().summary().head(3)
    assert first.quoted.tolist() == ["", SOURCE, ""]
    assert first[["mean", "count"]].to_numpy().tolist() == [[11, 3], [90, 0], [51, 3]]
    assert quoting().summary("macro_f1")["mean"].isna().tolist() == [False, True, False] * 2
