import csv
from io import StringIO

import pandas as pd
import pytest

import hdarepro
from hdarepro.errors import InputError
from hdarepro.reports.figures._canvas import Drawing
from tests.conftest import ROOT
from tests.toy_paper import BACK, CLAIM, THERE, ToyPaper

RELEASED_COLUMNS = (
    "table,S → T,Method,Claim,Experiment,Ours,Ours std,Published,Published std,Difference,Verdict,"
    "Agrees,Higher,Lower,Set apart,Objective,Against,Tasks,Effect,95% interval,p,Weakest effect"
)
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
    figures = {(THERE, "softmax"): 40, (BACK, "softmax"): 45}
    toy.write_paper("later", figures, {"same_run_as": "toy/II", "marks": marks})
    toy.store("main", means={(THERE, "softmax"): 40, (BACK, "svm"): 50})
    toy.store("first", means={(THERE, "softmax"): 0, (THERE, "svm"): 30, (BACK, "svm"): 90})
    toy.store("trick")
    return toy


def lines_of(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_the_answer_comes_first_and_the_details_on_request(lab, toy):
    answer = lab.ok("compare", "results").out
    assert "Toy Table II ⚠ 60.00 75.00 1 1 2 0 0" in lines_of(answer)
    assert f"{CLAIM} Table II ⚠ supported not supported" in lines_of(answer)
    assert "The later paper ? 60.00 42.50 0 1 0 1 0" in lines_of(answer)
    assert "trick" not in answer

    details = lab.ok("compare", "results", "--details").out
    assert details.startswith(answer[: answer.index("--details")].rstrip())
    for line in [
        "lab → field Softmax 40.00 ± 1.00 70.00 ± 1.00 −30.00 lower departure (1)",
        "(1) =Raise C. Run: trick.",
        "Softmax 75.00 42.50 60.00 (1 of 2) 40.00 (1 of 2)",
        "All 2 1 7.07 2 0.00",
        "? Second-hand: From a blog.",
        "It is made up.",
    ]:
        assert line in lines_of(details)
    assert "(trick)" in lab.ok("compare", "results/trick").out  # it was asked for by name


def test_the_complete_csv_keeps_its_columns_and_their_signs(lab, toy):
    table = pd.read_csv(StringIO(lab.ok("compare", "results", "--format", "csv").out))
    assert set(RELEASED_COLUMNS.split(",")) <= set(table.columns)
    cell = table[table.table == "Main: cells"].iloc[0]
    assert list(map(float, cell[["Ours", "Published", "Difference"]])) == [40, 70, -30]
    assert list(cell[["Cause kind", "Cause", "Cause run"]]) == ["departure", "'=Raise C.", "trick"]
    assert table[table.table == "Main: averages"].Difference.tolist() == [-15, -5]
    claim = table[table.table == "Main: claims"].iloc[0]
    assert list(map(float, claim[["Effect", "Published"]])) == [10, 20]
    assert claim["95% interval"] == "'+9.75 to +10.25"
    tally = table[table.table == "Cells against the published ones"].iloc[0]
    assert list(tally[["Agrees", "Higher", "Lower"]]) == [2, 0, 2]


def test_the_cells_and_the_claims_are_each_one_tidy_table(lab, toy):
    found = hdarepro.compare("results")
    cells = found.cells.query("experiment == 'main' and paper == 'toy'")
    assert cells.difference.tolist() == pytest.approx([-30, 0, 0, -10])
    assert cells.outcome.tolist() == ["other cause", "reading", "stated", "other cause"]
    claim = found.claims.query("experiment == 'main'").iloc[0]
    assert [claim.effect, claim.published_effect] == pytest.approx([10, 20])
    assert claim.low < claim.effect < claim.high
    assert found.blocks.iloc[0, -7:].tolist() == pytest.approx([60, 75, 1, 1, 2, 0, 0])
    for name in ("cells", "claims"):
        header, *rows = csv.reader(lab.ok("compare", "results", "--only", name).out.splitlines())
        assert (header, len(rows)) == (list(getattr(found, name)), len(getattr(found, name)))
        assert not any(entry.startswith("=") for row in rows for entry in row)
    assert "<td" in found._repr_html_()
    assert repr(found).startswith("Toy (The toy paper)")


def test_a_damaged_result_costs_a_warning(lab, toy):
    lab.write("results/trick/trials.csv", "")
    _, out, err = lab.ok("compare", "results")
    assert "Toy Table II ⚠ 60.00 75.00 1 1 1 1 0" in lines_of(out)
    assert "trials.csv is damaged" in err


def test_the_report_opens_with_the_answer_and_draws_ours_upwards(lab, toy, monkeypatch):
    drawn = {}

    def keep(figure, stem, title):
        drawn[stem] = figure.axes[0]
        return Drawing(stem, title, {"png": b""})

    monkeypatch.setattr(Drawing, "of", keep)
    page, _ = hdarepro.report("results")
    ax = drawn["ours_against_published"]
    points = [sorted(each.get_offsets().tolist()) for each in ax.collections]
    assert points == [[[80, 80]], [[50, 50]], [[60, 50], [70, 40]]]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Published (%)", "Ours (%)")
    unfolded = page.read_text("utf-8").partition("<details>")[0]
    assert all(part in unfolded for part in ("<img", CLAIM, "75.00"))


def test_a_result_in_memory_is_compared_and_reported(lab):
    result = hdarepro.run(lab.config(claims=[{"method": "dca", "beats": ["softmax"]}]))
    assert hdarepro.compare(result).claims.claim.tolist() == ["DCA beats Softmax"]
    with pytest.raises(InputError, match="give `out`"):
        hdarepro.report(result)
    assert all(path.is_file() for path in hdarepro.report(result, "pages"))
    with pytest.raises(InputError, match="nothing to compare"):
        hdarepro.compare(hdarepro.run(lab.config()))


def test_the_committed_results_fit_one_screen_and_leave_no_miss_unexplained():
    found = hdarepro.compare(ROOT / "results")
    lines = found.text().splitlines()
    assert len(lines) <= 60
    assert max(map(len, lines)) <= 100
    assert "DCA Table 1" in lines[4]
    assert found.cells.query("verdict in ['higher', 'lower']").cause_kind.notna().all()
