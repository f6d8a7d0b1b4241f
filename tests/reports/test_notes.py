"""What stays with a table, in every format."""

import csv
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest

import hdarepro
from hdarepro.reports.formats import FORMATS
from hdarepro.reports.formats.latex import latex_text
from hdarepro.reports.tables.accuracy import result_tables
from tests.made_up import made_up

SCORES = {"a": [[1, 2, 3]], "b": [[5, 6, 7]]}
RECOVERED = "Recovered settings, found with a paper's results in view."


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("show", ["scores", "summary"])
def test_a_reading_a_note_and_warnings_stay_with_the_table(form, show):
    methods = {"a": {"note": "Our own port."}, "b": {}}
    result = made_up(
        SCORES, methods=methods, reading="Rows are scaled.", warnings=["x3 copies the label"]
    )
    result.trials.loc[4:, "message"] = "warning: it stalled"
    text = hdarepro.table(result, form, show=show)
    mark = latex_text("⚠") if form == "latex" else "⚠"
    assert f"{mark} {RECOVERED} Rows are scaled." in " ".join(unescape(text).split())
    assert text.count(mark) >= (1 if form == "csv" else 2)
    assert "a: Our own port." in text
    assert "Warning: x3 copies the label" in text
    assert "b warned in 2 of 3 trials: it stalled." in text


def test_only_the_variants_with_a_reading_are_marked():
    variants = {"first": {}, "later": {"reading": "Rows are scaled."}}
    result = made_up({"first": SCORES, "later": SCORES}, variants=variants)
    first, later = csv.DictReader(hdarepro.table(result, "csv").splitlines())
    assert (first["Variant"], first["note"]) == ("first", "")
    assert (later["Variant"], later["note"]) == ("later⚠", f"⚠ {RECOVERED} Rows are scaled.")


def test_the_mark_of_a_reading_outlives_a_caption_but_leaves_the_csv_title_alone():
    result = made_up(SCORES, reading="Rows are scaled.")
    assert hdarepro.table(result, caption="Mine").startswith("Mine ⚠\n")
    assert hdarepro.table(result, "csv").splitlines()[1].startswith("made_up,")


def test_trials_with_the_same_rows_are_one_split(lab):
    drawn = lab.run(methods=["na"])
    assert result_tables(drawn)[0].footnotes == []
    whole = lab.run(methods=["na"], source={"per_class": "all"}, target={})
    assert (
        "The 3 trials hold the same rows, so they are one split"
        in result_tables(whole)[0].footnotes[0]
    )


def test_the_note_on_one_split_names_its_task():
    result = made_up({"a": [[1, 2], [3, 4]]})
    result = replace(result, splits=result.splits.assign(same_as=[1, 2, 1, 1]))
    assert "2 trials of s → t2 hold the same rows" in result_tables(result)[0].footnotes[0]


def test_the_lowest_divergence_is_best():
    (table,) = result_tables(made_up({"a": [[70]], "b": [[55]], "c": [[90]]}, metric="divergence"))
    assert [(v.best, v.second) for v in table.rows[0][1:]] == [(0, 1), (1, 0), (0, 0)]
    assert "50 is chance" in table.legend


def test_divergence_at_own_sizes_prints_its_chance_level(lab):
    result = lab.run(methods=["na"], metric="divergence", divergence_sizes="own", target={})
    (table,) = result_tables(result)
    chance = table.rows[0][-1]
    assert (table.header[-1], chance.text, chance.best) == ("Chance", "66.67", False)  # 60 of 90
    assert "50 is chance" not in table.legend


def test_the_note_on_recovered_settings_takes_two_lines_and_compare_has_the_rest():
    block = {"paper": "yan2017", "table": 1, "block": "decaf6-surf"}
    scores = {"svm": [[1], [2]], "dca": [[3], [4]]}
    for reading in ("Scaled.", "Scaled in some way. " * 20):
        text = hdarepro.table(made_up(scores, reading=reading.strip(), reproduces=block))
        assert len(text[text.index("⚠ Recovered") :].splitlines()) <= 2
    stored = Path(__file__).parents[2] / "results" / "office_decaf_to_surf"
    assert "with noise as its source" in " ".join(str(hdarepro.compare(stored)).split())


def test_what_is_averaged_or_ranked_over_recovered_settings_has_the_mark():
    scores = {"a": [[1], [2]], "b": [[3], [4]]}
    both = [made_up(scores), made_up(scores, reading="Scaled.", dataset="wifi")]
    assert "\nAverage⚠ " in hdarepro.table(both, show="summary")
    assert hdarepro.table(both, show="ranks").startswith("Mean ranks ⚠\n")
    assert "⚠ Recovered" in hdarepro.table(both, "csv", show="ranks")


@pytest.mark.parametrize("options", [{}, {"show": "summary", "transpose": True}])
def test_methods_that_warn_alike_share_a_note_which_latex_does_not_print(options):
    result = made_up(SCORES, warnings=["x3 copies the label"])
    result.trials["message"] = "warning: it stalled"
    lines = hdarepro.table(result, "latex", **options).splitlines()
    assert [line for line in lines if "stalled" in line] == [
        "% a and b warned in 3 of 3 trials: it stalled."
    ]
    assert [line for line in lines if "x3" in line] == ["% Warning: x3 copies the label"]
