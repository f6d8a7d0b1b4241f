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
    assert "label 20" in str(model)
    assert accuracy(hdarepro.fit(SOURCE, X, scale="own"), y) < 0.75


@pytest.mark.parametrize(("explained", "n_members"), [(0.45, 3), (0.55, 1)])
def test_the_sources_scale_is_used_alone_where_shares_explain_over_half(
    explained, n_members, monkeypatch
):
    monkeypatch.setattr("hdarepro.prediction.without_labels.MOST_IN_DOUBT", 1)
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
    assert auto.validation.empty
    assert "cannot be estimated" in str(auto)

    member = own.method.members_["vote"]
    Z = member.vote.target_scaler_.transform(member.view(X))
    ballots = np.array([each.predict(Z) for each in member.vote.members_.values()])
    np.testing.assert_allclose(member.probabilities(X)[:, 1], np.mean(ballots == 1, axis=0))


@pytest.mark.parametrize("unlabeled", ["no y", "all None"])
def test_a_target_like_the_source_raises_no_doubt(unlabeled):
    X, y = domain(1)
    model = hdarepro.fit(domain(0), (X, None if unlabeled == "no y" else [None] * len(y)))
    assert accuracy(model, y) > 0.95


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


def machines(seed, faulty, drift=0.0, n=400):
    rng = np.random.default_rng(seed)
    y = rng.random(n) < faulty
    X = rng.normal(size=(n, 8)) + np.outer(y, np.arange(8) < 2) * 1.5 + drift * (np.arange(8) >= 2)
    return X, np.where(y, "faulty", "healthy")


def test_labels_that_rest_on_a_guess_are_refused_until_the_shares_are_told():
    source, (X, y) = machines(0, 0.5), machines(1, 0.1, drift=0.5)
    with pytest.raises(InputError, match=r"(?s)of the 400 rows.*shares=.*'own'.*'source'"):
        hdarepro.fit(source, X)
    assert accuracy(hdarepro.fit(source, X, shares={"faulty": 0.15}), y) > 0.88
    assert accuracy(hdarepro.fit(source, X, scale="own"), y) < 0.75


@pytest.mark.parametrize("metric", ["accuracy", "balanced_accuracy"])
def test_the_probabilities_follow_the_stated_rule(metric):
    (Xs, ys), (X, _) = machines(0, 0.5), machines(1, 0.1)
    X, q = 3 * X + 7, np.array([0.2, 0.8])
    S, T = ((rows - Xs.mean(axis=0)) / Xs.std(axis=0, ddof=1) for rows in (Xs, X))
    M, V = (np.array([f(S[ys == k], axis=0) for k in np.unique(ys)]) for f in (np.mean, np.var))
    m, v = q @ M, q @ (V + (M - q @ M) ** 2)
    Z = m + (T - T.mean(axis=0)) * np.sqrt((v + 0.01) / (T.var(axis=0, ddof=1) + 0.01))
    F = hdarepro.fit((Xs, ys), X, scale="source").predict_proba(
        Z * Xs.std(axis=0, ddof=1) + Xs.mean(axis=0)
    )
    if metric == "accuracy":
        F *= np.sqrt((q + 0.001) / np.array([np.mean(ys == k) for k in np.unique(ys)]))
    told = hdarepro.fit((Xs, ys), X, shares={"Faulty": "20%"}, metric=metric)
    np.testing.assert_allclose(told.predict_proba(X), F / F.sum(axis=1, keepdims=True), atol=1e-9)


@pytest.mark.parametrize(
    ("shares", "message"),
    [
        ("ash=0.7,elm=0.7", "add up to 1.4"),
        ("ash=0.1,elm=0.1,oak=0.1", "add up to 0.3"),
        ("ash=0.1,ash=0.2", "share once"),
        ("ash=10", "from 0 to 1"),
        ("ash", "from 0 to 1"),
        ("ahs=0.1", "did you mean 'ash'"),
    ],
)
def test_shares_that_cannot_be_are_refused(shares, message):
    with pytest.raises(InputError, match=message):
        hdarepro.fit(SOURCE, domain(1)[0], shares=shares)


@pytest.mark.parametrize("options", [{}, {"scale": "own"}, {"method": "coral"}])
@pytest.mark.parametrize(("side", "value"), [(1, np.nan), (1, -999), (0, -999), (0, 1e36)])
def test_a_few_bad_values_leave_the_other_rows_as_they_were(options, side, value):
    (Xs, ys), (X, y) = domain(0, per_class=70, gap=3), domain(1, per_class=70, gap=3)
    both = [Xs, 1.8 * X + 32]
    clean = accuracy(hdarepro.fit((both[0], ys), both[1], **options), y)
    both[side][-8:, 0] = value
    found = hdarepro.fit((both[0], ys), both[1], **options).predictions.prediction
    assert np.mean(found[:-8] == y[:-8]) > clean - 0.05 > 0.85


def test_a_rare_class_far_from_the_rest_is_still_found():
    def rare(seed):
        y = (np.arange(300) % 30 == 0).astype(int)
        return np.random.default_rng(seed).normal(size=(300, 3)) + np.outer(y, [50, 0, 0]), y

    assert accuracy(hdarepro.fit(rare(0), rare(1)[0]), rare(1)[1]) == 1


def test_without_a_shared_column_the_refusal_names_the_flag_that_would_pair_them():
    X, y = domain(1, gap=3)
    target = table(X, names=["a", "b", "c", "d", "e"])
    with pytest.raises(InputError, match=r"Label a few target rows.*pair_by='position'"):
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


def test_a_class_whose_name_has_a_comma_takes_a_share():
    names = ["ash, old", "elm", "oak"]
    source, X = domain(0, labels=names, gap=1), domain(1, labels=names, gap=1)[0]
    typed = hdarepro.fit(source, X, shares="ash, old=0.8,elm=0.1")
    given = hdarepro.fit(source, X, shares={"ash, old": 0.8, "elm": 0.1})
    np.testing.assert_array_equal(typed.predict_proba(X), given.predict_proba(X))
