import csv
import re
import shutil
from io import StringIO
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

import hdarepro
from hdarepro.comparison.overview import draw_overview
from hdarepro.comparison.verdicts import Verdicts
from hdarepro.errors import InputError
from hdarepro.reports.formats import FORMATS
from hdarepro.results.stored import load_results
from tests.conftest import ROOT
from tests.made_up import made_up
from tests.toy_paper import BACK, CLAIM, PUBLISHED, THERE, ToyPaper

CAUSES = [
    {"kind": "departure", "columns": ["softmax"], "run": "trick", "text": "=Raise C."},
    {"kind": "erratum", "columns": ["svm"], "text": "Misplaced.", "rows": {THERE: BACK}},
]


@pytest.fixture
def toy(lab, monkeypatch):
    """Softmax is 30 below the paper on one task, and SVM 10 below on the other."""
    toy = ToyPaper(lab, monkeypatch)
    toy.publish(causes=CAUSES, later="later")
    marks = [{"kind": "second-hand", "text": "From a blog."}]
    values = {(THERE, "softmax"): 40, (BACK, "softmax"): 45}
    toy.write_paper("later", values, {"same_run_as": "toy/II", "marks": marks})
    toy.store("main", means={(THERE, "softmax"): 40, (BACK, "svm"): 50})
    toy.store("first", means={(THERE, "softmax"): 0, (THERE, "svm"): 30, (BACK, "svm"): 90})
    toy.store("trick")
    return toy


def lines_of(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_the_answer_keeps_each_runs_mean_beside_its_own_count(lab, toy):
    toy.store("again", means={(BACK, "svm"): 0})
    answer = lines_of(lab.ok("compare", "results").out)
    assert "Block Published As written Agreeing Recovered ⚠ Agreeing ⚠ Second seed ⚠" in answer
    assert "Table II 75.00 40.00 1 of 4 60.00 2 of 4 3 of 4" in answer
    assert "Toy's own cells 1 of 2 1 of 2 2 of 2" in answer
    causes = "departure from the paper ⚠ (1), recovered settings ⚠ (1)"
    assert f"Toy Table II {causes} 1" in answer
    assert f"{CLAIM} Table II not supported supported" in answer
    assert "The later paper ? 42.50 40.00 0 of 2 60.00 1 of 2 0 of 2" in answer
    assert not any("trick" in line for line in answer)


def test_either_run_brings_the_other_and_both_make_one_line(toy):
    for given in (["first"], ["main"], ["main", "first"]):
        found = hdarepro.compare([f"results/{name}" for name in given])
        lines = [line for line in lines_of(repr(found)) if line.startswith(("Table II", CLAIM))]
        assert lines == [
            "Table II 75.00 40.00 1 of 4 60.00 2 of 4",
            f"{CLAIM} Table II not supported supported",
        ]


def test_the_means_of_a_line_are_over_the_same_tasks(lab, toy):
    toy.store("first", "--tasks", "field:lab", means={(BACK, "softmax"): 70}, to="first.partial")
    shutil.rmtree("results/first")
    Path("results/first.partial").rename("results/first")
    assert "Table II 80.00 70.00 1 of 2 80.00 2 of 4" in lines_of(repr(hdarepro.compare("results")))


def test_baselines_that_the_recovered_settings_lift_too_high_are_counted(toy):
    assert "baseline cells above" not in repr(hdarepro.compare("results"))
    toy.store("main", means=dict.fromkeys(PUBLISHED, 95))
    answer = " ".join(repr(hdarepro.compare("results")).split())
    assert "They put 2 baseline cells above the published ones (1 as written)." in answer


def test_a_second_result_of_a_block_stands_alone_and_is_not_added_to_the_first(lab, toy):
    lab.write("copy.yaml", "extends: main.yaml\nseed: 7\n")
    toy.store("copy")
    answer = lines_of(repr(hdarepro.compare("results")))
    assert "Table II (copy) 75.00 – – 75.00 4 of 4" in answer
    assert f"{CLAIM} each of 2 runs not supported supported" in answer
    assert not any(line.startswith(("All cells", "Toy's own")) for line in answer)


def test_a_recovered_run_alone_is_never_shown_as_written(lab, toy):
    shutil.rmtree("results/first")
    answer = lines_of(lab.ok("compare", "results").out)
    assert "Table II 75.00 – – 60.00 2 of 4" in answer
    assert f"{CLAIM} Table II – supported" in answer
    assert "For the column 'As written', run first." in answer
    assert any(line.startswith("Toy Table II ⚠ departure") for line in answer)
    assert not any("miss as written" in line for line in answer)


def test_every_format_marks_the_recovered_run(toy):
    found = hdarepro.compare("results/main")
    for form, only in product(FORMATS, [None, "cells", "claims"]):
        text = " ".join(found.text(form, only=only).split())
        if form == "csv":
            assert "recovered ⚠" in text
        else:
            assert "found with its results in view" in text
            assert "Noise does as well." in text


def test_the_details_give_each_cell_in_both_runs(lab, toy):
    answer = lab.ok("compare", "results").out
    details = lab.ok("compare", "results", "--details").out
    assert details.startswith(answer[: answer.index("--details")].rstrip())
    for line in [
        "lab → field Softmax 70.00 ± 1.00 0.00 ± 1.00 lower (1) 40.00 ± 1.00 lower (1)",
        "lab → field SVM 50.00 ± 1.00 30.00 ± 0.95 lower (2) 50.00 ± 0.95 agrees ⚠",
        "(1) Departure from the paper ⚠. =Raise C. Run: trick.",
        "Softmax 75.00 42.50 40.00 (1 of 2) 60.00 (1 of 2)",
        "? Second-hand: From a blog.",
        "The toy paper It is made up.",
    ]:
        assert line in lines_of(details)
    assert "(trick)" in lab.ok("compare", "results/trick").out  # it was asked for by name


def test_each_variant_of_a_sweep_keeps_its_own_cells(lab, toy):
    lab.write("swept.yaml", "extends: main.yaml\nsweep: {seed: [3, 4]}\n")
    result = toy.store("swept")
    trials = result.trials
    trials.loc[trials.variant == "seed=4", "accuracy"] += 20
    lines = lines_of(hdarepro.compare(result).text(only="cells"))
    assert "lab → field [seed=3] Softmax 70.00 ± 1.00 70.00 ± 1.00 agrees ⚠ +0.00" in lines
    assert "lab → field [seed=4] Softmax 70.00 ± 1.00 90.00 ± 1.00 higher (1) +20.00" in lines


def test_variants_that_repeat_a_verdict_share_a_line():
    scores = {"a": [5, 6, 7.5], "b": [3, 4, 5.5], "c": [-3, -4, -5.5]}
    result = made_up(
        {
            name: {"dca": [[50 + gain for gain in gains]], "svm": [[50] * 3]}
            for name, gains in scores.items()
        },
        variants={"a": {}, "b": {"seed": 1}, "c": {"seed": 2}},
        claims=[{"method": "dca", "beats": ["svm"]}],
    )
    lines = [line for line in lines_of(repr(hdarepro.compare(result))) if "beats" in line]
    assert lines == [
        "dca beats svm made_up: a; b supported +4.17 svm",
        "dca beats svm made_up: c not supported −4.17 svm",
    ]


def test_a_quoted_column_is_not_one_of_our_cells(lab, toy):
    lab.write("quoting.yaml", "extends: main.yaml\nclaims: []\nmethods: {svm: {quoted: toy/II}}\n")
    lab.ok("run", "quoting.yaml")
    assert set(hdarepro.compare("results/quoting").cells.method) == {"softmax"}


def test_csv_is_the_tidy_cells(lab, toy):
    cell = pd.read_csv(StringIO(lab.ok("compare", "results", "--format", "csv").out)).iloc[0]
    assert list(cell[["ours", "published", "difference"]]) == [40, 70, -30]
    assert list(cell[["cause_kind", "cause", "cause_run"]]) == ["departure", "'=Raise C.", "trick"]


def test_the_cells_and_the_claims_are_each_one_tidy_table(lab, toy):
    found = hdarepro.compare("results")
    cells = found.cells.query("experiment == 'main' and paper == 'toy'")
    assert cells.difference.tolist() == pytest.approx([-30, 0, 0, -10])
    assert cells.outcome.tolist() == ["other cause", "reading", "reading", "other cause"]
    assert cells.as_written.tolist() == pytest.approx([0, 30, 80, 90])
    assert cells.as_written_verdict.tolist() == ["lower", "lower", "agrees", "higher"]
    assert cells.recovered.tolist() == cells.ours.tolist()
    changed = found.cells.query("experiment == 'trick' and method == 'softmax'")
    assert set(changed.settings) == {"changed from recovered ⚠"}
    assert changed.recovered.isna().all()
    claim = found.claims.query("experiment == 'main'").iloc[0]
    assert [claim.effect, claim.published_effect] == pytest.approx([10, 20])
    assert claim.low < claim.effect < claim.high
    assert found.blocks.loc[0, "ours":"not_judged"].tolist() == pytest.approx([60, 75, 2, 0, 0])
    assert found.blocks.loc[0, "as_written":"recovered_compared"].tolist() == pytest.approx(
        [40, 1, 4, 60, 2, 4]
    )
    for name in ("cells", "claims"):
        header, *rows = csv.reader(lab.ok("compare", "results", "--only", name).out.splitlines())
        assert (header, len(rows)) == (list(getattr(found, name)), len(getattr(found, name)))
        assert not any(entry.startswith("=") for row in rows for entry in row)
    assert "<td" in found._repr_html_()
    assert repr(found).startswith("Toy (The toy paper)")


def test_a_damaged_result_costs_a_warning(lab, toy):
    lab.write("results/trick/trials.csv", "")
    _, out, err = lab.ok("compare", "results")
    assert "Toy Table II recovered settings ⚠ (1) 2" in lines_of(out)
    assert "trials.csv is damaged" in err


def test_each_point_has_the_value_and_the_mark_of_one_run(toy):
    drawing = draw_overview(Verdicts(load_results("results")))
    panels = {
        ax.get_title(): {each.get_label(): each.get_offsets().tolist() for each in ax.collections}
        for ax in drawing.figure.axes
    }
    assert panels == {
        "Toy (The toy paper)\nas written: 1 of 4 agree": {
            "Baseline misses": [[50, 30], [60, 90]],
            "Paper's method agrees": [[80, 80]],
            "Paper's method misses": [[70, 0]],
        },
        "Toy (The toy paper)\nrecovered settings ⚠: 2 of 4 agree": {
            "Baseline agrees": [[50, 50]],
            "Baseline misses": [[60, 50]],
            "Paper's method agrees": [[80, 80]],
            "Paper's method misses": [[70, 40]],
        },
    }
    assert drawing.figure.axes[0].get_xlabel() == "Published (%)"


def test_the_page_opens_with_the_answer_and_the_markdown_links_to_the_rest(lab, toy):
    lab.run()
    page, short = (path.read_text("utf-8") for path in hdarepro.report("results"))
    unfolded = page.partition("<details>")[0]
    assert all(
        part in unfolded for part in ("<img", CLAIM, "75.00", "1 of 4", "Noise does as well")
    )
    assert "**Main ⚠**" in short
    links = re.findall(r"\]\((.+?)\)", short)
    assert {"report.html", "first/table.md", "trick/table.md", "study/table.md"} < set(links)
    assert all(Path("results", link).is_file() for link in links)
    assert "**trick" not in short
    assert "../study.yaml" in links
    assert 'href="../study.yaml"' in page


def test_the_plain_answer_is_computed_from_the_run_as_written(lab, toy):
    toy.store("first", means={(THERE, "softmax"): 0})
    toy.store("main")
    page, short = (path.read_text("utf-8") for path in hdarepro.report("results"))
    gap = PUBLISHED[THERE, "softmax"] / 2
    for text in (page, short):
        assert f"{gap:.1f} points below the published accuracy: about half of its" in text
        assert "in view ⚠, all of its scores reproduce" in text


def test_a_result_in_memory_is_compared_and_reported(lab):
    result = hdarepro.run(lab.config(claims=[{"method": "dca", "beats": ["softmax"]}]))
    assert hdarepro.compare(result).claims.claim.tolist() == ["DCA beats Softmax"]
    with pytest.raises(InputError, match="give `out`"):
        hdarepro.report(result)
    _, short = hdarepro.report(result, "pages")
    assert "| lab → field |" in short.read_text("utf-8")
    with pytest.raises(InputError, match="nothing to compare"):
        hdarepro.compare(hdarepro.run(lab.config()))


def test_the_committed_results_fit_one_screen_and_leave_no_miss_unexplained():
    found = hdarepro.compare(ROOT / "results")
    lines = found.text().splitlines()
    assert len(lines) <= 70
    assert max(map(len, lines)) <= 100
    assert lines[4].startswith("Table 1, DeCAF6 → SURF")
    assert [line for line in lines_of(found.text()) if "beats" in line or "the best" in line] == [
        "DCA beats each baseline Table 1, DeCAF6 → SURF not supported inconclusive",
        "DCA beats each baseline Table 2, DeCAF6 → SURF not supported not supported",
        "DCA beats each baseline the other 2 blocks inconclusive inconclusive",
        "JCSL as printed has the best average each of 4 blocks not supported not supported",
        "JCSL averaged (our choice) has the best each of 4 blocks not supported not supported",
    ]
    assert "All cells 52 of 72 53 of 72 36 of 60" in lines_of(found.text())
    assert "Not compared: 36 on stand-in data. Second seed: no SHFA." in found.text()
    assert "MEDA" not in found.text()
    cells = found.cells
    assert cells.outcome.isin(["stated", "reading"]).equals(cells.verdict == "agrees")
    assert not cells.marks.str.contains("second-hand; second-hand").any()
    assert found.cells.query("verdict in ['higher', 'lower']").cause_kind.notna().all()


def test_the_page_keeps_a_methods_warning_under_its_table(lab):
    result = lab.run("--methods", "softmax")
    result.trials["message"] = "It did not converge."
    page, _ = hdarepro.report(result, "pages")
    experiments = page.read_text("utf-8").partition("Rules and provenance")[0]
    assert "It did not converge." in experiments
