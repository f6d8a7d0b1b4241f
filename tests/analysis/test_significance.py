import numpy as np
from scipy.stats import ttest_rel

from hdarepro.reports.tables.accuracy import result_tables
from tests.made_up import FAILED, made_up

BASE = np.array([40.0, 50, 60, 70, 80])
NOISE = np.array([-1, 1, 0, -1, 1])


def signs(**others):
    scores = {"base": [BASE]} | {name: [trials] for name, trials in others.items()}
    (table,) = result_tables(made_up(scores), against="base")
    return [value.sign for value in table.rows[0][1:]], " ".join(table.footnotes)


def test_signs_show_the_direction_of_a_paired_difference():
    found, notes = signs(up=BASE + 5 + NOISE, down=BASE - 5 + NOISE, level=BASE + NOISE)
    assert found == ["", "↑", "↓", ""]
    assert "than base at 5%, by the paired t-test" in notes


def test_signs_are_corrected_for_the_number_of_methods():
    near = BASE + 1.4 + NOISE
    assert 0.025 < ttest_rel(near, BASE).pvalue < 0.05
    assert signs(near=near)[0] == ["", "↑"]
    assert signs(near=near, level=BASE + NOISE)[0] == ["", "", ""]


def test_a_cell_with_a_failure_is_not_tested():
    found, notes = signs(broken=[90, 90, 90, 90, FAILED])
    assert found == ["", ""]
    assert "Nothing here could be tested against base" in notes


def test_variants_are_tested_against_one_of_them():
    trials = {"full": BASE, "less": BASE - 5 + NOISE, "same": BASE + NOISE}
    scores = {label: {"mine": [each]} for label, each in trials.items()}
    (table,) = result_tables(made_up(scores, variants=dict.fromkeys(trials)), against="full")
    signs = dict(zip(table.header[1:], (value.sign for value in table.rows[0][1:]), strict=True))
    assert signs == {"full": "", "less": "↓", "same": ""}


def test_a_comparison_that_tests_nothing_says_so():
    (table,) = result_tables(made_up({"mine": [BASE]}), against="mine")
    assert "Nothing here could be tested against mine." in table.footnotes
