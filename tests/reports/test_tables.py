import csv
import re

import pytest

TWO_TASKS = ["lab -> field", "field -> lab"]


def csv_rows(lab, *flags):
    return list(
        csv.DictReader(lab.ok("table", "results", "--format", "csv", *flags).out.splitlines())
    )


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy", "macro_f1"])
def test_cells_are_means_and_sample_deviations_with_an_average_row(lab, metric):
    lab.domain("field", counts=(10, 20, 40))
    trials = lab.run(tasks=TWO_TASKS).trials.query("method == 'dca'")
    first, _, average = csv_rows(lab, "--metric", metric)
    values = trials[trials.source == "lab"][metric]
    assert (first["S → T"], average["S → T"], average["DCA std"]) == ("lab → field", "Average", "")
    assert float(first["DCA"]) == round(values.mean(), 2)
    assert float(first["DCA std"]) == round(values.std(ddof=1), 2)
    assert float(average["DCA"]) == round(trials[metric].mean(), 2)


def test_the_best_is_bold_and_run_stores_what_table_prints(lab):
    result = lab.run(methods=["svm", "na"])
    best = f"{result.trials.groupby('method').accuracy.mean().max():.2f}"
    for form, suffix, bold in [
        ("text", "txt", r"\*([\d.]+)"),
        ("markdown", "md", r"\*\*([\d.]+)"),
        ("latex", "tex", r"\\textbf\{([\d.]+)"),
    ]:
        printed = lab.ok("table", "results", "--format", form).out
        assert re.findall(bold, printed) == [best]
        assert printed == (result.folder / f"table.{suffix}").read_text("utf-8")


def test_a_single_run_prints_no_spread(lab):
    lab.run(trials=1)
    assert "±" not in lab.ok("table", "results").out


def test_an_oracle_is_marked_and_never_best(lab):
    oracle = {"use": "na", "tune": {"by": "oracle", "grid": {"C": [0.01, 1]}}}
    lab.run(methods={"svm": {}, "top": oracle})
    (row,) = csv_rows(lab)
    assert float(row["top‡"]) > float(row["SVM"])
    assert row["best"] == "SVM"
    for form in ("text", "markdown", "latex", "csv"):
        assert "chosen on the test labels" in lab.ok("table", "results", "--format", form).out


def test_a_sweep_has_a_row_for_each_value(lab):
    trials = lab.run(sweep={"target.labeled_per_class": [1, 5]}).trials
    assert trials.groupby("variant").n_test.first().tolist() == [57, 45]
    assert [row["Variant"] for row in csv_rows(lab)] == [
        "labeled_per_class=1",
        "labeled_per_class=5",
    ]


def test_a_latex_table_too_wide_for_the_page_is_stacked(lab):
    names = [f"column{number}" for number in range(12)]
    lab.run(methods={name: {"use": "svm"} for name in names})
    headers = re.findall(
        r"\\toprule\n(.*) \\\\", lab.ok("table", "results", "--format", "latex").out
    )
    assert [header.split(" & ")[1:] for header in headers] == [names[:6], names[6:]]
