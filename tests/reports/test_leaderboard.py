from dataclasses import replace

import pytest

import hdarepro
from hdarepro.errors import InputError
from hdarepro.reports.tables.accuracy import result_tables
from hdarepro.reports.tables.leaderboard import leaderboard_table
from hdarepro.reports.tables.score_rows import seconds_value
from hdarepro.reports.tables.table import transposed
from tests.made_up import made_up


@pytest.fixture
def result():
    scores = {
        "x": {"a": [[10, 20], [30, 40]], "b": [[50, 50], [70, 70]]},
        "y": {"a": [[80, 90]], "b": [[20, 20]]},
        "z": {"a": [[40, 40]]},
    }
    seconds = {"x": {"a": 0.5, "b": 12}, "y": {"a": 2, "b": 3}, "z": {"a": 340}}
    variants = {
        "x": {},
        "y": {"dataset": "wifi", "tasks": ["u -> v"]},
        "z": {"dataset": "mnist-usps", "tasks": ["u -> v"], "methods": ["a"]},
    }
    return made_up(scores, seconds, variants=variants)


def texts(table):
    return [[value.text for value in row] for row in table.rows]


def test_several_data_sets_open_with_scores_and_time_by_benchmark(result):
    first, *details = result_tables(result)
    assert (first.header, len(details)) == (["Benchmark", "a", "b"], 3)
    assert first.blocks == {0: "Accuracy (%)", 4: "Seconds"}
    assert texts(first) == [
        ["x", "25.00", "60.00"],
        ["y", "85.00", "20.00"],
        ["z", "40.00", "–"],
        ["Average", "50.00", "–"],
        ["x", "0.50", "12"],
        ["y", "2.0", "3.0"],
        ["z", "340", "–"],
    ]
    assert "Benchmark" not in hdarepro.table(result, "csv")


def test_blocks_are_transposed_one_by_one(result):
    table = transposed(leaderboard_table([result]))
    assert table.header == ["", "x", "y", "z", "Average"]
    assert table.blocks == {0: "Accuracy (%)", 2: "Seconds"}
    assert texts(table)[1:3] == [
        ["b", "60.00", "20.00", "–", "–"],
        ["a", "0.50", "2.0", "340", "–"],
    ]


def test_blocks_share_a_task_that_only_one_marks():
    marked, plain = made_up({"a": [[1]]}, title="M"), made_up({"a": [[2]]}, title="P")
    marked.trials["fallback"] = True
    lines = hdarepro.table([marked, plain], "markdown", blocks=True, transpose=True).splitlines()
    assert lines[2] == "|  | s → t1 |"
    assert lines[4:8] == ["| **M** |  |", "| a | 1.00† |", "| **P** |  |", "| a | 2.00 |"]
    assert lines[-1].endswith("(M).")


def test_a_row_of_seconds_follows_the_average(result):
    table = result_tables(result, time=True, leaderboard=False)[0]
    assert texts(table)[-2:] == [["Average", "25.00", "60.00"], ["Seconds", "0.50", "12"]]


def test_a_part_of_a_variants_tasks_has_no_time(result):
    assert hdarepro.table(result, "csv", show="time", tasks="s:t1").endswith(",x,–,–\n")
    assert hdarepro.table(result, "csv", show="time", tasks="u:v").endswith(",z,340.0,–\n")


def test_unlike_metrics_share_no_summary():
    results = [made_up({"a": [[1]]}), made_up({"a": [[1]]}, metric="macro_f1")]
    with pytest.raises(InputError, match="choose a metric"):
        leaderboard_table(results)


def test_seconds_have_two_digits():
    found = [seconds_value(seconds).text for seconds in (0, 0.00123, 0.0996, 9.96, 1234)]
    assert found == ["<0.001", "0.0012", "0.10", "10", "1200"]


def timed(clock, name="made_up"):
    methods = {"svm": {}, "mine": {"use": "mine.py:Mine"}}
    scores, seconds = {"svm": [[1]], "mine": [[2]]}, {"": {"svm": 3, "mine": 7}}
    result = made_up(scores, seconds, methods=methods, name=name)
    return replace(result, manifest=result.manifest.model_copy(update={"clock": clock}))
