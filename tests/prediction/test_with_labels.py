from unittest.mock import Mock

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import zscore
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

import hdarepro
from hdarepro.methods import CDSPP, Poisson
from hdarepro.prediction.blend import Blend, random_forest
from hdarepro.prediction.with_labels import brier_score, member_weights
from tests.prediction.domains import WORDS, accuracy, config, domain, table, with_few, with_random

MEMBERS = ["logistic regression", "random forest", "Poisson", "CDSPP"]
N_LABELED = 15


@pytest.fixture(scope="module")
def study():
    """Overlapping classes. The domains share 12 columns, in other orders, and have 2 more each."""
    names = [f"{letter}-test" for letter in "abcdefghijklmnop"]
    (Xs, ys), (Xt, yt) = domain(0, 14, 40, gap=2), domain(1, 14, gap=2)
    Xt = 3 * Xt + 7
    source = table(Xs, ys, names[:14])
    target = table(Xt, with_few(yt, N_LABELED), names[:12] + names[14:])
    target = target[np.roll(target.columns, 4)]
    model = hdarepro.fit(source, target, scores=True)
    return model, zscore(Xs, ddof=1), ys, zscore(Xt, ddof=1), yt, target


def member_probabilities(model, name, rows):
    X = model.preprocessing.transform(model.coding.code(rows))
    return model.method.members_[name].probabilities(X)


def test_the_logistic_member_is_the_stated_regression(study):
    model, Zs, ys, Zt, yt, target = study
    Xs, Xt = np.c_[Zs[:, :12], np.zeros((120, 3))], np.c_[Zt, np.ones(90)]
    weights = [1] * 120 + [120 / (2 * N_LABELED)] * N_LABELED
    X, y = np.r_[Xs, Xt[:N_LABELED]], np.r_[ys, yt[:N_LABELED]]
    expected = LogisticRegression(C=10 / 12, max_iter=1000).fit(X, y, weights).predict_proba(Xt)
    found = member_probabilities(model, "logistic regression", target)
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_the_forest_sees_both_domains_on_one_scale_and_weighs_a_target_row_ten_at_most(monkeypatch):
    seen, fit = [], RandomForestClassifier.fit

    def spy(self, X, y, sample_weight):
        seen.append((X, sample_weight, self.n_estimators))
        return fit(self, X, y, sample_weight)

    monkeypatch.setattr(RandomForestClassifier, "fit", spy)
    (Xs, ys), (Xt, yt) = domain(0, per_class=50), domain(1)
    Xt = 3 * Xt + 7
    hdarepro.fit((Xs, ys), (Xt, with_few(yt, 6)))
    X, weights, _ = seen[-1]
    np.testing.assert_allclose(zscore(X[:, :5]), zscore(np.r_[Xs, Xt[:6]]))
    assert (list(X[:, 5]), list(weights)) == ([0] * 150 + [1] * 6, [1] * 150 + [10] * 6)
    assert [n_trees for *_, n_trees in seen] == [20] * 5 + [100]


@pytest.mark.parametrize("method", [Poisson, CDSPP])
def test_scores_become_probabilities_as_stated(study, method):
    model, Zs, ys, Zt, yt, target = study
    Xs, Xt = normalize(Zs), normalize(Zt)
    scores = method().fit(Xs, ys, Xt[N_LABELED:], Xt[:N_LABELED], yt[:N_LABELED]).class_scores(Xt)
    scores -= scores.mean(axis=1, keepdims=True)
    found = member_probabilities(model, method.heading, target)
    np.testing.assert_allclose(found, softmax(1.5 * scores / scores.std(), axis=1), atol=1e-6)


def test_the_blend_is_the_weighted_mean_of_four_members(study):
    model, *_, target = study
    weights = model.method.weights_
    assert list(weights) == MEMBERS
    assert sum(weights.values()) == pytest.approx(1)
    expected = sum(weights[name] * member_probabilities(model, name, target) for name in MEMBERS)
    np.testing.assert_allclose(model.predict_proba(target), expected)
    assert list(model.predictions.prediction) == list(WORDS[expected.argmax(axis=1)])
    assert "12 shared" in str(model)


def test_a_weight_falls_with_the_brier_score_and_the_prior():
    assert brier_score(np.array([[0.5, 0.5, 0], [0, 0, 1]]), np.array([0, 1])) == 1.25
    briers = dict(zip(MEMBERS, [0.1, 0.3, 0.1, 0.2], strict=True))
    for has_shared, prior in ((True, 0.3), (False, 1)):
        expected = np.exp([-0.5, -1.5, -0.5, -1]) * [1, 1, prior, prior]
        found = list(member_weights(briers, 25, has_shared).values())
        np.testing.assert_allclose(found, expected / expected.sum())


def test_each_of_five_folds_moves_its_rows_to_the_unlabeled_pool(monkeypatch):
    seen, fit = [], CDSPP.fit

    def spy(self, X_source, y_source, X_unlabeled, X_labeled, y_labeled):
        seen.append((len(X_labeled), len(np.unique(np.r_[X_labeled, X_unlabeled], axis=0))))
        return fit(self, X_source, y_source, X_unlabeled, X_labeled, y_labeled)

    monkeypatch.setattr(CDSPP, "fit", spy)
    X, y = domain(1, gap=2)
    totals = []
    hdarepro.fit(domain(0, gap=2), (X, with_few(y, 20)), on_step=totals.append)
    assert seen == [(16, 90)] * 5 + [(20, 90)]
    assert totals == [24] * 24


def test_a_source_that_misleads_loses_its_weight():
    X, y = domain(1, order=(1, 2, 0), gap=3)
    model = hdarepro.fit(domain(0, per_class=150, gap=3), (X, with_few(y, 24)))
    weights = model.method.weights_
    assert weights["logistic regression"] < 0.1 < weights["Poisson"]
    assert accuracy(model, y) > 0.85


def test_with_different_features_the_classifiers_see_the_target_alone():
    X, y = domain(1, width=8, gap=3)
    model = hdarepro.fit(domain(0), (X, with_few(y)))
    assert model.method.members_["logistic regression"].classifier.n_features_in_ == 8
    assert accuracy(model, y) > 0.85


def test_two_domains_own_principal_components_are_not_paired():
    X, y = domain(1, gap=3)
    steps = {"preprocess": ["pca:3"]}
    model = hdarepro.fit(config(domain(0), (X, with_few(y)), source=steps, target=steps))
    assert model.method.members_["logistic regression"].classifier.n_features_in_ == 3


@pytest.mark.parametrize("n_labeled", [20, 45])
def test_the_first_rows_of_a_sorted_file_give_no_estimate_and_hide_no_class(n_labeled):
    X, y = domain(1, gap=3)
    X, y = X[np.argsort(y, kind="stable")], np.sort(y)
    model = hdarepro.fit(domain(0, gap=3), (X, with_few(y, n_labeled)))
    assert "lie together in the file" in str(model)
    assert model.validation.empty
    assert "Estimated" not in str(model)
    assert list(model.method.members_) == MEMBERS[:2]
    assert np.mean(model.predict(X[60:]) == "oak") > 0.8


def test_labels_of_one_class_are_believed_only_if_the_other_rows_look_alike():
    source = domain(0, per_class=150, gap=2, labels=WORDS[:2])
    X, y = domain(1, per_class=100, gap=2, labels=WORDS[:2])
    X, y = X[np.argsort(y, kind="stable")], np.sort(y)
    sorted_file = hdarepro.fit(source, (X, with_few(y, 80)))
    assert np.mean(sorted_file.predict(X[100:]) == "elm") > 0.75
    all_ash = hdarepro.fit(source, (X[:100], with_few(y[:100], 20)))
    assert accuracy(all_ash, "ash") > 0.95


def test_a_class_without_a_target_label_gets_nothing_from_the_score_members():
    (X, y), labeled = domain(1, gap=3), [0, 1, 3, 4]
    model = hdarepro.fit(domain(0), (X, [y[at] if at in labeled else None for at in range(90)]))
    for name in MEMBERS[2:]:
        assert not member_probabilities(model, name, X)[:, 2].any()
    assert "No labeled target row has the classes 'oak'" in str(model)


def test_balanced_accuracy_divides_by_each_class_mean_probability():
    def rare(seed):
        y = (np.arange(300) % 10 == 0).astype(int)
        return np.random.default_rng(seed).normal(size=(300, 4)) + 0.5 * y[:, None], y

    X, y = rare(1)
    plain = hdarepro.fit(rare(0), (X, with_random(y, 100)))
    balanced = hdarepro.fit(config(rare(0), (X, with_random(y, 100)), metric="balanced_accuracy"))
    expected = plain.predict_proba(X) / plain.predict_proba(X).mean(axis=0)
    np.testing.assert_allclose(balanced.predict_proba(X), normalize(expected, "l1"))
    assert list(balanced.predictions.prediction) == list(expected.argmax(axis=1))
    assert "commonest class would get 88%" in str(plain)
    assert "Mostly missed: '1'" in str(plain)
    assert "metric='balanced_accuracy'" in str(plain)


def test_balancing_does_not_raise_a_class_that_is_nearly_absent():
    blend, found = Blend({}, {"only": 1}, WORDS), {"only": np.array([[0.6, 0.399, 0.001]])}
    blend.balance(found)
    np.testing.assert_allclose(blend.combine(found), normalize([[1, 1, 0.05]], "l1"))


@pytest.mark.parametrize("n_labeled", [1, 3])
def test_too_few_labels_to_validate_still_give_predictions(n_labeled):
    X, y = domain(1)
    model = hdarepro.fit(domain(0), (X, with_few(y, n_labeled)))
    assert accuracy(model, y) > 0.95
    assert "was not estimated" in str(model)


def test_a_member_that_runs_out_of_memory_is_not_left_out_in_silence(monkeypatch):
    monkeypatch.setattr(CDSPP, "_fit", Mock(side_effect=MemoryError))
    X, y = domain(1)
    with pytest.raises(MemoryError, match="CDSPP ran out of memory"):
        hdarepro.fit(domain(0), (X, with_few(y)))


def test_among_hundreds_of_classes_the_forest_stays_small_and_still_learns():
    rng = np.random.default_rng(0)
    centres, y = rng.normal(size=(300, 10)), np.arange(3000) % 300
    X, X_new = centres[y] + rng.normal(size=(2, 3000, 10)) / 2
    forest = random_forest(0, 300, n_trees=20).fit(X, y)
    assert max(tree.get_n_leaves() for tree in forest.estimators_) < len(y) / 3
    assert forest.score(X_new, y) > 0.4
