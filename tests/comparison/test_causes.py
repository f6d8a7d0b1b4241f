import shutil
from dataclasses import replace

import pytest

from hdarepro import compare
from hdarepro.papers import library
from hdarepro.results.stored import save_result
from tests.toy_paper import BACK, PUBLISHED, THERE, ToyPaper

MISS = {(THERE, "softmax"): 60}
TRICK = {"kind": "departure", "columns": ["softmax"], "run": "trick", "text": "Raise C."}
READING = {"kind": "reading", "run": "main", "text": "Normalise."}


@pytest.fixture
def toy(lab, monkeypatch):
    return ToyPaper(lab, monkeypatch)


def explained(result, paper="toy"):
    """For each cell: its verdict, its outcome, and its cause's kind."""
    cells = compare(result).cells.query("paper == @paper").astype(object)
    return {
        (f"{c.source} -> {c.target}", c.method): (c.verdict, c.outcome, c.cause_kind)
        for c in cells.where(cells.notna(), None).itertuples()
    }


def test_a_cells_outcome_follows_from_its_own_run(toy):
    toy.publish(causes=[READING])
    first = toy.store("first", means={(THERE, "softmax"): 60, (THERE, "svm"): 40})
    main = toy.store("main", means={(BACK, "svm"): 70, (THERE, "svm"): 40})
    assert explained(main) == {
        (THERE, "softmax"): ("agrees", "reading", "reading"),
        (BACK, "softmax"): ("agrees", "reading", None),
        (THERE, "svm"): ("lower", "open", "open"),
        (BACK, "svm"): ("higher", "other cause", "reading"),
    }
    assert explained(first) == {
        (THERE, "softmax"): ("lower", "other cause", "reading"),
        (BACK, "softmax"): ("agrees", "stated", None),
        (THERE, "svm"): ("lower", "open", "open"),
        (BACK, "svm"): ("agrees", "stated", None),
    }
    shutil.rmtree(first.folder)
    assert explained(main)[BACK, "svm"] == ("higher", "open", "open")


def test_the_recovered_run_is_a_cause_without_being_declared_but_never_of_its_own_kind(toy):
    toy.publish()
    toy.store("main")
    assert explained(toy.store("first", means=MISS))[THERE, "softmax"][1:] == (
        "other cause",
        "reading",
    )
    toy.publish(causes=[READING])
    library._papers.cache_clear()
    assert explained(toy.store("again", means=MISS))[THERE, "softmax"][1] == "open"


@pytest.mark.parametrize("run, given", [("trick", "main"), ("main", "first"), ("first", "main")])
def test_a_run_on_stand_in_data_is_no_cause(toy, run, given):
    toy.publish(causes=[READING, TRICK])
    missing = toy.store(given, means=MISS)
    shown = toy.store(run)
    assert explained(missing)[THERE, "softmax"][1] == "other cause"
    save_result(replace(shown, trials=shown.trials.assign(fallback=True)))
    assert explained(missing)[THERE, "softmax"][1] == "open"


def test_a_cause_counts_only_for_its_columns_and_where_its_run_agrees(toy):
    toy.publish(causes=[TRICK, {"kind": "open", "text": "All was tried."}])
    main = toy.store("main", means=dict.fromkeys(PUBLISHED, 20))
    assert {outcome for _, outcome, _ in explained(main).values()} == {"open"}  # no run yet
    toy.store("trick", means={(BACK, "softmax"): 20})
    found = explained(main)
    assert found.pop((THERE, "softmax")) == ("lower", "other cause", "departure")
    assert set(found.values()) == {("lower", "open", "open")}
    assert compare(main).cells.cause.iloc[-1] == "All was tried."


def test_a_run_whose_settings_a_flag_changed_shows_no_cause(toy):
    toy.publish(causes=[TRICK])
    toy.store("trick", "--set", "seed=5")
    assert explained(toy.store("main", means=MISS))[THERE, "softmax"][1] == "open"


def test_an_erratum_moves_a_printed_value_to_another_task(toy):
    toy.publish(causes=[{"kind": "erratum", "text": "Misplaced.", "rows": {THERE: BACK}}])
    found = explained(toy.store("main", means={(BACK, "softmax"): 70, (THERE, "svm"): 60}))
    assert found[BACK, "softmax"] == ("lower", "other cause", "erratum")
    assert found[THERE, "svm"] == ("higher", "open", "open")


def test_a_result_without_references_is_as_written(toy):
    """Format 1 has none, and its main configs held what is now run as written."""
    toy.publish(causes=[READING])
    main = toy.store("main", means=MISS)
    old = replace(main, manifest=main.manifest.model_copy(update={"references": {}}))
    assert compare(old).blocks.settings.tolist() == ["as written"]
    assert explained(old)[BACK, "softmax"] == ("agrees", "stated", None)
    assert explained(old)[THERE, "softmax"] == ("lower", "open", "open")


def test_a_copy_of_either_run_is_judged_as_what_it_runs_not_what_it_says(toy, lab):
    toy.publish()
    lab.write("silent.yaml", "extends: main.yaml\nreading: null\n")
    lab.write("plain.yaml", "extends: main.yaml\ntarget: {preprocess: []}\n")
    assert explained(toy.store("silent"))[THERE, "svm"][:2] == ("agrees", "reading")
    assert explained(toy.store("plain"))[THERE, "svm"][:2] == ("agrees", "stated")


def test_a_further_column_changes_no_verdict_and_is_not_counted_twice(toy, lab):
    toy.publish()
    columns = "{mine: {use: svm}, twin: {use: softmax, published_as: softmax}}"
    lab.write("more.yaml", f"extends: main.yaml\nmethods: {columns}\n")
    found = compare(toy.store("more"))
    assert found.cells.query("counted").verdict.tolist() == ["agrees"] * 4
    assert len(found.cells) == 6
    assert found.claims.verdict[0] == "supported"


def test_another_papers_values_are_compared_with_the_same_run(toy):
    toy.publish()
    values = {(THERE, "linear"): 50, (BACK, "linear"): 90, (THERE, "softmax"): 70}
    toy.write_paper("later", values, {"same_run_as": "toy/II", "columns": {"svm": "linear"}})
    assert explained(toy.store("first"), paper="later") == {
        (THERE, "svm"): ("agrees", "stated", None),
        (BACK, "svm"): ("lower", "open", "open"),
    }


def test_a_claim_carries_its_verdicts_as_written_and_on_the_second_seed(toy):
    toy.publish()
    toy.store("first", means={(THERE, "softmax"): 0})
    toy.store("again", means={(THERE, "softmax"): 30})
    found = compare(toy.store("main")).claims.loc[0, ["recovered", "as_written", "rerun"]].tolist()
    assert found == ["supported", "not supported", "inconclusive"]


def test_a_result_of_a_paper_that_is_not_installed_keeps_its_claims(toy, monkeypatch, caplog):
    toy.publish()
    main = toy.store("main")
    monkeypatch.delenv("HDAREPRO_PAPERS")
    found = compare(main)
    assert (len(found.blocks), len(found.cells), found.claims.verdict[0]) == (0, 0, "supported")
    assert "set HDAREPRO_PAPERS" in caplog.text
