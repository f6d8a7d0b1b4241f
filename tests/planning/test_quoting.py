"""Quoted columns are stored beside the trials, and never among them."""

import pytest

import hdarepro
from hdarepro.config.fields import Task
from tests.toy_paper import BACK, THERE, ToyPaper

LAB_FIELD, FIELD_LAB = Task("lab", "field"), Task("field", "lab")


@pytest.fixture
def toy(lab, monkeypatch):
    paper = ToyPaper(lab, monkeypatch)
    mark = {"kind": "second-hand", "text": "Copied.", "columns": ["svm"], "tasks": [THERE]}
    paper.publish(marks=[mark], spread="standard_error")
    return paper


def columns(**quoted):
    return {"methods": {"nn_t": {"use": "softmax"}, "theirs": quoted}, "trials": 1}


def scores(quotation):
    return {task: (score.mean, score.std) for task, score in quotation.scores.items()}


def test_a_papers_column_is_stored_in_the_manifest_alone(lab, toy):
    result = lab.run(**columns(quoted="toy/II", published_as="svm"))
    found = result.manifest.quoted[""]["theirs"]
    assert scores(found) == {LAB_FIELD: (50, 1)}
    assert (found.source, found.paper) == ("The toy paper, Table II", "toy")
    assert (found.spread, found.doubts, found.changes) == ("standard_error", ["Copied."], [])
    assert set(result.trials.method) == set(result.manifest.seconds) == {"nn_t"}
    assert list(result.manifest.variants[0].spec.methods) == ["nn_t", "theirs"]


def test_a_protocol_that_is_not_the_papers_is_recorded_by_variant(lab, toy):
    sweep = {"target.labeled_per_class": [3, 5]}
    quoted = lab.run(sweep=sweep, **columns(quoted="toy/II", published_as="svm")).manifest.quoted
    assert [each["theirs"].changes for each in quoted.values()] == [[], list(sweep)]


def test_a_files_column_is_picked_by_method_and_variant(lab):
    lab.write(
        "theirs.csv",
        "Source;Target;Method;Variant;Mean;Std\n"
        "lab;field;other;;10;1\nlab;field;theirs;a;61,5;2,5\nlab;field;theirs;b;72;\n"
        "field;lab;theirs;;83;3\n",
    )
    keys = {"tasks": [THERE, BACK], "variants": {"a": None, "b": None}}
    result = lab.run(**keys, **columns(quoted="theirs.csv"))
    first, second = (scores(result.manifest.quoted[name]["theirs"]) for name in "ab")
    assert first == {LAB_FIELD: (61.5, 2.5), FIELD_LAB: (83, 3)}
    assert second == {LAB_FIELD: (72, None), FIELD_LAB: (83, 3)}
    assert "theirs.csv" in result.manifest.data
    (lab.folder / "theirs.csv").unlink()
    assert hdarepro.verify(result).agrees.tolist() == [True]


def test_a_task_without_a_score_is_named(lab):
    lab.write("theirs.csv", "source,target,mean\nlab,field,61\n")
    config = lab.config(tasks=[THERE, BACK], **columns(quoted="theirs.csv"))
    assert "theirs.csv has no score of theirs for field → lab" in lab.ok("run", config).err


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("lab,field,0.61", "write them in percent"),
        ("lab,field,61 ± 2", "line 2: mean is '61 ± 2'"),
        ("lab,field,610", "from 0 to 100"),
        ("lab,field,61\nlab,field,62", "line 3: lab → field is listed twice"),
        ("L,F,61", "must be named as here: lab, field"),
    ],
)
def test_a_bad_file_is_refused(lab, lines, message):
    lab.write("theirs.csv", f"source,target,mean\n{lines}\n")
    assert message in lab.refuses(**columns(quoted="theirs.csv"))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"claims": [{"method": "nn_t", "beats": ["theirs"]}]}, "claims[1]: 'theirs' is quoted"),
        ({"claims": [{"method": "theirs", "matches": ["nn_t"]}]}, "'theirs' is quoted"),
        ({"metric": "macro_f1"}, "toy/II does not report macro_f1"),
        (columns(quoted="toy/II"), "set `published_as` to one of: softmax, svm"),
        (columns(quoted="toy"), "as paper/table"),
        (columns(quoted="tyo/II"), "did you mean 'toy'"),
        (columns(quoted="yan2017/1"), "one of: yan2017/1/decaf6-surf, "),
        (columns(quoted="absent.csv"), "absent.csv"),
        (columns(quoted="toy/II", params={"C": 1}), "takes no `params`"),
        ({"methods": {"svm": {"quoted": "toy/II"}}}, "every column is quoted"),
    ],
)
def test_a_bad_config_is_refused(lab, toy, keys, message):
    assert message in lab.refuses(**columns(quoted="toy/II", published_as="svm") | keys)


def test_only_quoted_columns_are_nothing_to_run(lab, toy):
    keys = columns(quoted="toy/II", published_as="svm")
    assert "nothing to run" in lab.refuses("--methods", "theirs", **keys)
