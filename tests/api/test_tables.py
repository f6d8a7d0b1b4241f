"""Which results `table` shows, and in what order."""

import csv
import re
from dataclasses import replace
from pathlib import Path

import pytest

import hdarepro
from hdarepro.errors import InputError
from hdarepro.results.stored import save_result
from tests.made_up import made_up

SCORES = {"a": [[1, 2], [3, 4]], "b": [[5, 6], [7, 8]]}


@pytest.fixture
def stored(lab):
    for name, keys in {
        "a_control": {"supporting": True},
        "b_mine": {},
        "c_jcsl": {"reproduces": {"paper": "fernando2015", "table": 1, "block": "office-caltech"}},
        "d_dca": {"reproduces": {"paper": "yan2017", "table": 1, "block": "decaf6-surf"}},
    }.items():
        result = made_up(SCORES, name=name, **keys)
        save_result(replace(result, folder=lab.folder / "results" / name))


def titles(text):
    return re.findall(r"^[a-d]_\w+", text, re.M)


def test_the_papers_come_first_and_supporting_runs_on_request(lab, stored):
    out = lab.ok("table", "results").out
    assert titles(out) == ["d_dca", "c_jcsl", "b_mine"]
    assert out.endswith("\nLeft out: 1 more. Add --all, or name a folder.\n")
    assert "\n% Left out: 1 more" in lab.ok("table", "results", "--format", "latex").out
    for arguments in (["results", "--all"], ["results", "results/a_control"]):
        out = lab.ok("table", *arguments).out
        assert titles(out) == ["d_dca", "c_jcsl", "b_mine", "a_control"]
        assert "Left out" not in out
    assert titles(lab.ok("table", "results/a_control", "results/d_dca").out) == [
        "a_control",
        "d_dca",
    ]


def test_csv_keeps_every_row_in_the_order_of_the_folders(lab, stored):
    header, *rows = csv.reader(lab.ok("table", "results", "--format", "csv").out.splitlines())
    assert header == ["table", "S → T", "a", "a std", "b", "b std", "best"]
    assert [row[0] for row in rows[::3]] == ["a_control", "b_mine", "c_jcsl", "d_dca"]
    assert len(rows) == 12


def test_a_damaged_folder_does_not_hide_the_others(lab, stored):
    lab.write("results/c_jcsl/trials.csv", "damaged")
    output = lab.ok("table", "results")
    assert titles(output.out) == ["d_dca", "b_mine"]
    assert re.match("warning: .*c_jcsl.*damaged", output.err)


def test_methods_and_tasks_are_chosen_and_ordered():
    text = hdarepro.table(made_up(SCORES), "csv", methods="b,a", tasks="s:t2")
    assert text == "table,S → T,b,b std,a,a std,best\nmade_up,s → t2,7.5,0.71,3.5,0.71,b\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"against": "c"}, "unknown column or variant 'c'"),
        ({"methods": ["c"]}, "unknown column 'c'"),
        ({"tasks": "s:t3"}, "unknown task"),
        ({"tasks": "s"}, "source -> target"),
        ({"variants": "v"}, "unknown variant"),
        ({"format": "tex"}, "unknown format"),
        ({"label": "a}b"}, "label"),
        ({"show": "ranks", "against": "a"}, "no scores to test"),
        ({"metric": "divergence"}, "was not run with"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        hdarepro.table(made_up(SCORES), **options)


def store(lab, name, **keys):
    result = made_up(SCORES, name=name, title=f"a_{name}", **keys)
    save_result(replace(result, folder=lab.folder / "results" / name))


def test_the_users_own_table_is_shown_whatever_its_name(lab):
    store(lab, "quickstart")
    store(lab, "field_trial", reproduces={"paper": "wang2018-meda", "table": 2})
    store(lab, "leaderboard", methods={"a": {}, "b": {"use": "mine.py:B"}})
    assert titles(hdarepro.table("results")) == ["a_field_trial", "a_leaderboard", "a_quickstart"]


@pytest.mark.parametrize(
    ("tasks", "short"),
    [
        (["amazon -> dslr", "webcam -> amazon"], ["A→D", "W→A"]),
        (["amazon + webcam -> dslr", "amazon -> dslr"], ["A+W→D", "A→D"]),
        (["period_a -> period_b", "coil1 -> coil12"], ["PA→PB", "C1→C12"]),
        (["clipart -> cartoon", "sensor -> sensors"], ["Cl→Ca", "sensor→sensors"]),
    ],
)
@pytest.mark.parametrize("transpose", [False, True])
def test_short_tasks_tell_the_domains_apart(tasks, short, transpose):
    result = made_up(SCORES, tasks=tasks)
    text = hdarepro.table(result, "markdown", short_tasks=True, transpose=transpose)
    assert re.findall(r"[\w+]+→\w+", text) == short


def test_short_tasks_keep_their_marks_and_are_spelled_out():
    result = made_up(SCORES, tasks=["webcam -> dslr", "amazon -> dslr"])
    result.trials["fallback"] = True
    lines = hdarepro.table(result, short_tasks=True).splitlines()
    assert lines[4].startswith("W→D† ")
    assert "A: amazon; D: dslr; W: webcam." in lines


def test_short_tasks_keep_a_plus_sign_that_is_part_of_a_name():
    result = made_up({"a": [[1], [2]]}, tasks=["CD4+ -> blood", "CD4+ + liver -> blood"])
    text = hdarepro.table(result, short_tasks=True)
    assert "C+L→B" in text
    assert "C: CD4+;" in text


def test_a_reproduction_has_the_published_average_under_ours_but_not_in_latex_or_csv():
    stored = Path(__file__).parents[2] / "results" / "jcsl_mnist_usps"
    for form in ("text", "markdown", "html"):
        text = hdarepro.table(stored, form)
        assert "41.1" in text.partition("Published")[2]  # the mean of 46.7 and 35.5
    assert "Published" not in hdarepro.table(stored, "latex") + hdarepro.table(stored, "csv")


def test_latex_has_no_flags_and_a_pool_of_all_other_domains_is_the_rest(lab):
    lab.domain("yard", seed=3)
    domains = {name: f"{name}.csv" for name in ("lab", "field", "yard")}
    lab.run("--trials", 2, dataset={"domains": domains}, tasks="leave_one_out")
    assert "rest → yard" in lab.ok("table", "results", "--tasks", "rest:yard").out
    assert "trials 2" not in hdarepro.table("results", "latex")
