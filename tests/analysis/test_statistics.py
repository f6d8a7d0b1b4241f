from itertools import product

import numpy as np
import pytest
from scipy import stats

from hdarepro.analysis.statistics import (
    LEVEL,
    Effect,
    cell_verdict,
    holm,
    judge,
    mcnemar_p,
    welch_p,
)
from hdarepro.analysis.summary import Summary
from hdarepro.papers.library import Published

RUNS = 4000
SLACK = 3 * np.sqrt(LEVEL * (1 - LEVEL) / RUNS)


def test_students_sleep_data():
    effect = Effect.of(np.array([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]))
    assert effect.mean == pytest.approx(1.58)
    assert effect.p_against(0) == pytest.approx(0.002833, abs=1e-6)
    assert effect.interval == pytest.approx((0.7001142, 2.4598858))


def test_welch_equals_scipy():
    numbers = 52.1, 3.0, 4, 55.3, 1.2, 10
    expected = stats.ttest_ind_from_stats(*numbers, equal_var=False).pvalue
    assert welch_p(*numbers) == pytest.approx(expected)


def test_holm_on_a_worked_example():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.9, 0.8]) == [1, 1]


@pytest.mark.parametrize(
    ("mean", "error", "within", "verdict"),
    [
        (2, 0.5, None, "supported"),
        (-2, 0.5, None, "not supported"),
        (1, 0.5, None, "inconclusive"),
        (-0.2, 0.1, 1, "supported"),
        (0, 1, 1, "inconclusive"),
        (-3, 0.5, 1, "not supported"),
    ],
)
def test_verdicts(mean, error, within, verdict):
    assert judge([Effect(mean, error, 9)], within)[0][1] == verdict


def test_identical_methods_are_within_any_margin_and_neither_wins():
    same = [Effect.of(np.zeros(10))]
    assert (judge(same, None)[0][1], judge(same, 0.1)[0][1]) == ("inconclusive", "supported")


@pytest.mark.parametrize("n_baselines", [1, 5])
def test_equal_methods_are_called_different_at_no_more_than_the_stated_rate(n_baselines):
    rng, called = np.random.default_rng(0), 0
    for _ in range(RUNS):
        difficulty = rng.uniform(0.4, 0.6, size=10)
        ours, *others = 100 * rng.binomial(400, difficulty, size=(1 + n_baselines, 10)) / 400
        verdicts = judge([Effect.of(ours - other) for other in others], None)
        called += any(verdict != "inconclusive" for _, verdict in verdicts)
    assert LEVEL / 2 < called / RUNS <= LEVEL + SLACK


def test_an_effect_on_the_margin_is_seldom_called_within_it():
    draws = np.random.default_rng(0).normal(1, 0.5, size=(RUNS, 10))
    verdicts = [judge([Effect.of(differences)], 1)[0][1] for differences in draws]
    assert 0 < verdicts.count("supported") / RUNS <= LEVEL


def test_a_true_reproduction_is_called_off_at_the_stated_rate():
    draws = np.random.default_rng(0).normal(50, 3, size=(RUNS, 2, 10))
    verdicts = [cell_verdict(Summary.of(a), Published(*Summary.of(b))) for a, b in draws]
    assert 1 - verdicts.count("agrees") / RUNS == pytest.approx(LEVEL, abs=SLACK)


def test_cell_verdicts():
    published = Published(50, 2, 10)
    found = [cell_verdict(Summary(mean, 2, 10), published) for mean in (48, 51, 52)]
    assert found == ["lower", "agrees", "higher"]
    assert cell_verdict(Summary(52, 2, 3), published) == "agrees"  # fewer trials tell less


def test_a_figure_without_a_spread_agrees_within_two_points_or_within_our_own_spread():
    single = Published(50, None, 1)
    found = [cell_verdict(Summary(mean, None, 1), single) for mean in (47.9, 48, 52, 52.1)]
    assert found == ["lower", "agrees", "agrees", "higher"]
    # One more of our runs would lie within 2.26 · 2 · √1.1 = 4.7 points; a mean of 20, within 1.8.
    assert [cell_verdict(Summary(m, 2, 10), single) for m in (54.6, 54.9)] == ["agrees", "higher"]
    assert cell_verdict(Summary(53, 2, 10), Published(50, None, 20)) == "higher"


def test_a_printed_standard_error_is_widened_to_a_deviation():
    ours = Summary(52, 1, 20)
    assert cell_verdict(ours, Published(50, 1, 20)) == "higher"
    assert cell_verdict(ours, Published(50, 1, 20, is_standard_error=True)) == "agrees"


@pytest.mark.parametrize(("won", "lost"), [(1, 0), (6, 0), (9, 21), (40, 40), (700, 800)])
def test_mcnemar_is_the_binomial_test_on_the_rows_that_differ(won, lost):
    leads = np.repeat([1, -1, 0], [won, lost, 50]) / (won + lost + 50)
    assert mcnemar_p(leads) == pytest.approx(stats.binomtest(won, won + lost).pvalue)


@pytest.mark.parametrize("sizes", [(180, 20), (7, 11, 13), (5, 5, 60)])
def test_mcnemar_with_unequal_shares_equals_a_count_of_every_choice_of_signs(sizes):
    rng = np.random.default_rng(0)
    leads = rng.choice([1, 1, 1, -1], 12) / rng.choice(sizes, 12)
    sums = np.array(list(product([1, -1], repeat=12))) @ leads
    assert mcnemar_p(leads) == pytest.approx(np.mean(np.abs(sums) >= abs(leads.sum()) - 1e-12))


def test_mcnemar_finds_nothing_where_no_row_differs():
    assert mcnemar_p(np.zeros(9)) == 1


@pytest.mark.parametrize("n", [2, 5, 10])
def test_equal_gains_are_no_surer_than_their_signs(n):
    assert Effect.of(np.ones(n)).p_against(0) == pytest.approx(stats.binomtest(n, n).pvalue)
