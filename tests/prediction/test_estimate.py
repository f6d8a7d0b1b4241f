import numpy as np
import pytest
from scipy.stats import binomtest

import hdarepro
from hdarepro.prediction.estimate import Estimate, is_random_sample, make_folds
from tests.prediction.domains import domain, table, with_few


def wilson(right, n):
    return pytest.approx(100 * np.array(binomtest(right, n).proportion_ci(method="wilson")))


def test_five_folds_hold_each_row_once_with_the_classes_spread_evenly():
    y = np.repeat([0, 1, 2], [10, 5, 1])
    folds = make_folds(y, None, seed=0)
    assert [sorted(y[fold]) for fold in folds] == [[0, 0, 1]] * 5
    assert sorted(np.concatenate(folds)) == list(range(15))


def test_a_group_stays_in_one_fold():
    groups = np.random.default_rng(0).permutation(np.repeat(np.arange(10) * 7, 4))
    folds = make_folds(groups % 2, groups, seed=0)
    assert [sorted(np.unique(groups[fold]) % 2) for fold in folds] == [[0, 1]] * 5
    assert sorted(np.concatenate(folds)) == list(range(40))
    assert make_folds(groups % 2, np.zeros(40, int), seed=0) == []


def test_the_figures_of_an_estimate():
    truth, said = np.array([0] * 6 + [2] * 4), np.array([0] * 6 + [2, 0, 0, 1])
    estimate = Estimate(truth, said)
    assert estimate.interval == wilson(7, 10)
    assert (estimate.commonest_share, estimate.mostly_missed) == (60, [(2, 1, 4)])
    assert Estimate(np.tile(truth, 3), np.tile(said, 3), n_groups=10).interval == wilson(7, 10)


def test_labels_are_no_random_sample_once_chance_would_seldom_miss_a_class():
    source = np.array([0, 1] * 20)
    assert [is_random_sample(source, np.zeros(n, int)) for n in (6, 7)] == [True, False]


def test_the_interval_counts_only_the_rows_that_were_held_out():
    X, y = domain(1, gap=1.5)
    model = hdarepro.fit(domain(0, gap=1.5), (X, with_few(y, 20)))
    blend = model.validation.iloc[0]
    assert (blend.method, blend.rows) == (model.name, 20)
    assert (blend.low, blend.high) == wilson(round(blend.accuracy / 5), 20)
    assert f"interval {blend.low:.0f}% to {blend.high:.0f}%), from 20 held-out" in str(model)


def test_the_estimate_is_made_on_rows_that_were_held_out():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(60, 200)), rng.integers(2, size=60)
    model = hdarepro.fit((rng.normal(size=(60, 100)), noise[1]), noise)
    assert np.mean(model.predict(noise[0]) == noise[1]) > 0.95
    assert model.validation.accuracy.max() < 75


def test_rows_of_one_subject_are_warned_of_until_they_are_held_out_together(caplog):
    def subjects(seed):
        rng, who = np.random.default_rng(seed), np.repeat(np.arange(20), 5)
        X = rng.normal(size=(20, 7))[who] + 0.05 * rng.normal(size=(100, 7))
        return table(X, who % 2).assign(subject_id=who + 100 * seed)

    assert hdarepro.fit(subjects(0), subjects(1)).validation.accuracy[0] > 95
    assert "--group subject_id" in caplog.text
    caplog.clear()
    model = hdarepro.fit(subjects(0), subjects(1), group="subject_id")
    assert model.validation.accuracy[0] < 75
    assert "of 20 groups" in str(model)
    assert "--group" not in caplog.text
