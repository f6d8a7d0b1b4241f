import numpy as np
import pytest
from scipy.stats import binomtest

import hdarepro
from hdarepro.datasets.groups import Groups
from hdarepro.prediction.estimate import Estimate, lack_too_many_classes, lie_together, make_folds
from tests.prediction.domains import domain, table, with_random


def exact(right, n):
    return pytest.approx(100 * np.array(binomtest(right, n).proportion_ci()))


def grouped(codes, in_source=(-1,)):
    return Groups(np.array(in_source), np.asarray(codes), "")


def test_five_folds_hold_each_row_once_with_the_classes_spread_evenly():
    y = np.repeat([0, 1, 2], [10, 5, 1])
    folds = make_folds(y, 3, grouped(range(16)), seed=0)
    assert [sorted(y[fold]) for fold in folds] == [[0, 0, 1]] * 5
    assert sorted(np.concatenate(folds)) == list(range(15))


def test_lone_labels_are_held_out_where_a_class_has_none_and_the_sources_rows_never():
    y = np.repeat([0, 1, 2], [10, 5, 1])
    folds = make_folds(y, 4, grouped(range(16), in_source=[0, 1]), seed=0)
    assert sorted(np.concatenate(folds)) == list(range(2, 16))


def test_a_group_stays_in_one_fold():
    groups = np.random.default_rng(0).permutation(np.repeat(np.arange(10) * 7, 4))
    folds = make_folds(groups % 2, 2, grouped(groups), seed=0)
    assert [sorted(np.unique(groups[fold]) % 2) for fold in folds] == [[0, 1]] * 5
    assert sorted(np.concatenate(folds)) == list(range(40))
    assert make_folds(groups % 2, 2, grouped([0] * 40), seed=0) == []


@pytest.mark.parametrize(("n_classes", "n_labeled"), [(2, 20), (10, 20), (31, 50), (65, 200)])
def test_random_labels_are_not_taken_for_others(n_classes, n_labeled):
    y, rng = np.arange(600) % n_classes, np.random.default_rng(0)
    draws = [np.sort(rng.permutation(600)[:n_labeled]) for _ in range(50)]
    assert not any(lie_together(rows, 600) or lack_too_many_classes(y, y[rows]) for rows in draws)
    assert lack_too_many_classes(y, np.arange(n_labeled) % (n_classes // 2))


@pytest.mark.parametrize("rows", [range(200, 240), [*range(20), *range(580, 600)], range(0, 80, 2)])
def test_rows_that_lie_together_are_noticed(rows):
    assert lie_together(np.array(rows), 600)
    assert not lie_together(np.arange(600), 600)


def test_classes_that_cannot_be_predicted_count_against_the_estimate():
    y = np.random.default_rng(0).permutation(np.arange(600) % 30)
    source, target = (
        9 * np.eye(30, width)[y] + np.random.default_rng(width).normal(size=(600, width))
        for width in (30, 33)
    )
    model = hdarepro.fit((source, y), (target, with_random(y, 30, seed=1)))
    blend, truth = model.validation.iloc[0], 100 * np.mean(model.predictions.prediction == y)
    assert blend.low < truth < blend.high < 95


def test_copies_of_a_row_are_held_out_together():
    X, y = domain(1, gap=0)
    model = hdarepro.fit(domain(0, width=4), (np.tile(X, (3, 1)), np.tile(with_random(y, 40), 3)))
    assert model.validation.accuracy[0] < 60
    assert "in 40 groups that have the same features" in str(model)


def test_the_figures_of_an_estimate():
    truth, said = np.array([0] * 6 + [2] * 4), np.array([0] * 6 + [2, 0, 0, 1])
    estimate = Estimate(truth, said, 10)
    assert (estimate.commonest_share, estimate.mostly_missed) == (60, [(2, 1, 4)])
    assert Estimate(np.tile(truth, 3), np.tile(said, 3), n_groups=20).interval == exact(7, 10)
    assert Estimate(truth, truth, n_groups=10).interval == exact(5, 5)


def test_the_interval_counts_only_the_rows_that_were_held_out():
    X, y = domain(1, gap=1.5)
    model = hdarepro.fit(domain(0, gap=1.5), (X, with_random(y, 20)))
    blend = model.validation.iloc[0]
    assert (blend.method, blend.rows) == (model.name, 20)
    assert f"interval {blend.low:.0f}% to {blend.high:.0f}%), from 20 held-out" in str(model)


def test_the_estimate_is_made_on_rows_that_were_held_out():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(60, 200)), rng.integers(2, size=60)
    model = hdarepro.fit((rng.normal(size=(60, 100)), noise[1]), noise)
    assert np.mean(model.predict(noise[0]) == noise[1]) > 0.95
    assert model.validation.accuracy.max() < 75


def test_rows_of_one_subject_are_held_out_together_unasked():
    def subjects(seed):
        rng, who = np.random.default_rng(seed), np.repeat(np.arange(20), 5)
        X = rng.normal(size=(20, 7))[who] + 0.05 * rng.normal(size=(100, 7))
        return table(X, who % 2).assign(subject_id=who + 100 * seed)

    assert hdarepro.fit(subjects(0), subjects(1), ignore="subject_id").validation.accuracy[0] > 95
    model = hdarepro.fit(subjects(0), subjects(1))
    assert model.validation.accuracy[0] < 75
    assert "in 20 groups that have the same subject" in str(model)
