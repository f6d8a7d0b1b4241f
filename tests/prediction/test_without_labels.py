import numpy as np
import pytest
from scipy.linalg import null_space
from scipy.optimize import minimize
from scipy.stats import zscore

import hdarepro
from hdarepro.errors import InputError
from hdarepro.methods import Vote
from hdarepro.prediction.without_labels import explained_by_shares
from tests.prediction.domains import accuracy, config, domain, skewed, table

SOURCE = domain(0, gap=3)


@pytest.mark.parametrize("shift", [0, 0.3, 2])
def test_the_explained_share_agrees_with_a_general_solver(shift):
    rng = np.random.default_rng(1)
    y = np.arange(80) % 4
    Zs = rng.normal(size=(4, 6))[y] + rng.normal(size=(80, 6))
    Zt = Zs[y < 2] + shift * rng.normal(size=6)
    M, mean = np.array([Zs[y == k].mean(axis=0) for k in range(4)]), Zt.mean(axis=0)
    best = minimize(
        lambda shares: np.sum((mean - shares @ M) ** 2),
        np.full(4, 0.25),
        bounds=[(0, 1)] * 4,
        constraints={"type": "eq", "fun": lambda shares: shares.sum() - 1},
        tol=1e-12,
    )
    assert explained_by_shares(Zs, y, Zt) == pytest.approx(1 - best.fun / (mean @ mean), abs=1e-6)


def test_other_shares_of_the_classes_keep_the_sources_scale():
    X, y = skewed(*domain(1, per_class=90, gap=3))
    model = hdarepro.fit(SOURCE, X)
    assert list(model.method.weights_) == ["source's scale"]
    assert accuracy(model, y) > 0.9
    assert all(words in str(model) for words in ("In doubt", "--scale own", "label 20"))
    assert accuracy(hdarepro.fit(SOURCE, X, scale="own"), y) < 0.75


@pytest.mark.parametrize(("explained", "n_members"), [(0.45, 3), (0.55, 1)])
def test_the_sources_scale_is_used_alone_where_shares_explain_over_half(explained, n_members):
    Xs, ys = SOURCE
    Z = zscore(Xs, ddof=1)
    means = np.array([Z[ys == label].mean(axis=0) for label in np.unique(ys)])
    sideways = null_space(means)[:, 0]  # a shift that no shares can explain
    length = np.linalg.norm(means[0]) * np.sqrt(1 / explained - 1)
    X = Xs[ys == "ash"] + length * sideways * Xs.std(axis=0, ddof=1)
    assert len(hdarepro.fit(SOURCE, X).method.members_) == n_members


def test_other_units_get_the_mean_of_three_answers():
    X, y = domain(1, gap=3)
    X = 30 * X + [100, -200, 0, 300, 50]
    auto, source, own = (hdarepro.fit(SOURCE, X, scale=way) for way in ("auto", "source", "own"))
    expected = (source.predict_proba(X) + 2 * own.predict_proba(X)) / 3
    np.testing.assert_allclose(auto.predict_proba(X), expected)
    assert accuracy(source, y) < 0.6 < 0.85 < accuracy(auto, y)
    assert ["In doubt" in str(model) for model in (auto, source, own)] == [True, False, False]
    assert auto.validation.empty
    assert "cannot be estimated" in str(auto)

    member = own.method.members_["vote"]
    Z = member.vote.target_scaler_.transform(X)
    ballots = np.array([each.predict(Z) for each in member.vote.members_.values()])
    np.testing.assert_allclose(member.probabilities(X)[:, 1], np.mean(ballots == 1, axis=0))


@pytest.mark.parametrize("unlabeled", ["no y", "all None"])
def test_a_target_like_the_source_raises_no_doubt(unlabeled):
    X, y = domain(1)
    model = hdarepro.fit(domain(0), (X, None if unlabeled == "no y" else [None] * len(y)))
    assert accuracy(model, y) > 0.95
    assert "In doubt" not in str(model)


@pytest.mark.parametrize("method", [None, "nn"])
def test_a_single_row_is_put_on_the_sources_scale(method):
    rows = 4 * np.eye(3, 5)
    said = [
        hdarepro.fit(SOURCE, row[None], method=method).predictions.prediction[0] for row in rows
    ]
    assert said == ["ash", "elm", "oak"]
    with pytest.raises(InputError, match="one row"):
        hdarepro.fit(SOURCE, rows[:1], method=method, scale="own")


def test_only_the_shared_columns_are_used_and_needed():
    X, y = domain(1, gap=3)
    target = table(X).drop(columns="sand").assign(depth=np.resize([3, 1, 4, 1, 5], 90))
    model = hdarepro.fit(table(*SOURCE), target.iloc[:, ::-1])
    assert accuracy(model, y) > 0.85
    assert "4 shared" in str(model)
    assert list(model.predict(target.drop(columns="depth"))) == list(model.predictions.prediction)


def test_gaps_in_a_shared_column_take_the_sources_median():
    X, _ = domain(1)
    X[0, 0] = np.nan
    model = hdarepro.fit(SOURCE, X + 50, scale="source")
    assert model.preprocessing.transform(X)[0, 0] == np.median(SOURCE[0][:, 0])


def test_without_a_shared_column_the_refusal_names_the_flag_that_would_pair_them():
    X, y = domain(1, gap=3)
    target = table(X, names=["a", "b", "c", "d", "e"])
    with pytest.raises(InputError, match=r"Label a few target rows.*--pair-by position"):
        hdarepro.fit(table(*SOURCE), target)
    assert accuracy(hdarepro.fit(table(*SOURCE), target, pair_by="position"), y) > 0.85


@pytest.mark.parametrize("method", [None, "na"])
@pytest.mark.parametrize("steps", [[], ["impute", "onehot"]])
def test_a_configs_steps_replace_the_standardising(method, steps):
    X, y = skewed(*domain(1, per_class=90, gap=3))
    side = {"preprocess": steps}
    model = hdarepro.fit(config(SOURCE, (X, None), source=side, target=side), method=method)
    np.testing.assert_array_equal(model.preprocessing.transform(X), X)
    assert accuracy(model, y) > 0.9


@pytest.mark.parametrize("method", [None, "na"])
def test_two_domains_own_principal_components_are_refused_as_one_space(method):
    side = {"preprocess": ["pca:3"]}
    with pytest.raises(InputError, match="one feature space"):
        hdarepro.fit(config(SOURCE, (domain(1)[0], None), source=side, target=side), method=method)


def test_the_vote_can_still_be_named():
    X, _ = domain(1, gap=1.5)
    model = hdarepro.fit(SOURCE, X, method="vote")
    assert list(model.predictions.prediction) == list(Vote().fit(*SOURCE, X).predict(X))
