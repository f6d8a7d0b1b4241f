import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

import hdarepro
from hdarepro.errors import InputError
from hdarepro.methods import SA, Vote
from hdarepro.prediction.choice import Estimate

WORDS = np.array(["ash", "elm", "oak"])


def domain(seed, width=5, per_class=30, order=(0, 1, 2), labels=WORDS):
    """Classes well apart. `order` says which class lies along which axis."""
    codes = np.tile(np.arange(len(labels)), per_class)
    noise = np.random.default_rng(seed).normal(size=(len(codes), width))
    return 5 * np.eye(3, width)[np.take(order, codes)] + noise, np.asarray(labels)[codes]


def with_few(y, n_labeled=12, gap=None):
    return [*y[:n_labeled].tolist(), *[gap] * (len(y) - n_labeled)]


@pytest.mark.parametrize("unlabeled", ["no y", "all None", "bare"])
def test_without_target_labels_it_votes_and_estimates_nothing(unlabeled):
    X, y = domain(1)
    X = 30 * X + 100  # other units
    target = {"no y": (X, None), "all None": (X, [None] * len(y)), "bare": X}[unlabeled]
    model = hdarepro.fit(domain(0), target)
    assert isinstance(model.method, Vote)
    assert np.mean(model.predictions.prediction == y) > 0.95
    assert model.validation.empty
    assert "cannot be estimated" in str(model)


def test_cross_validation_turns_down_a_source_that_misleads():
    X, y = domain(1, order=(1, 2, 0))
    model = hdarepro.fit(domain(0), (X, with_few(y)))
    accuracy = model.validation.set_index("method").accuracy
    assert accuracy["logistic regression on both domains"] < 50 < accuracy[model.name]
    assert accuracy[model.name] == accuracy.max()
    assert np.mean(model.predict(X) == y) > 0.9
    assert "95% interval" in str(model)


def test_with_different_features_nothing_is_trained_on_both():
    X, y = domain(1, width=8)
    model = hdarepro.fit(domain(0), (X, with_few(y)))
    assert list(model.validation.method) == ["CDSPP", "logistic regression on the target"]
    with pytest.raises(InputError, match=r"features differ.*Label a few target rows"):
        hdarepro.fit(domain(0), (X, None))


def test_equally_wide_tables_with_other_names_are_different_features():
    (Xs, ys), (Xt, _) = domain(0), domain(1)
    source, target = pd.DataFrame(Xs).add_prefix("gene"), pd.DataFrame(Xt).add_prefix("lipid")
    with pytest.raises(InputError, match="only the source has 'gene0'"):
        hdarepro.fit((source, ys), target)


def test_the_estimate_is_made_on_rows_that_were_held_out():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(60, 200)), rng.integers(2, size=60)
    model = hdarepro.fit((rng.normal(size=(60, 100)), noise[1]), noise)
    assert np.mean(model.predict(noise[0]) == noise[1]) > 0.95
    assert model.validation.accuracy.max() < 75


def test_the_interval_is_wilsons():
    assert Estimate(80, 10).interval == pytest.approx((49.02, 94.33), abs=0.01)


@pytest.mark.parametrize("n_labeled", [1, 3])
def test_too_few_labels_to_validate_still_give_predictions(n_labeled):
    X, y = domain(1)
    model = hdarepro.fit(domain(0), (X, with_few(y, n_labeled)))
    assert np.mean(model.predict(X) == y) > 0.95
    assert "was not estimated" in str(model)
    assert ("No labeled target row has the classes 'elm', 'oak'" in str(model)) == (n_labeled == 1)


def test_the_model_takes_raw_rows_one_at_a_time_and_survives_pickling():
    def table(seed):
        X, y = domain(seed)
        frame = (
            pd.DataFrame(1000 * X + 50)
            .add_prefix("x")
            .assign(soil=np.resize(["clay", "sand"], len(y)))
        )
        frame.loc[3, "x4"] = np.nan
        return frame, y

    (X, y), (X_new, y_new) = table(1), table(2)
    model = hdarepro.fit(table(0), (X, with_few(y)))
    assert all(word in str(model) for word in ("Imputed", "One-hot"))
    X_new.loc[0, ["x3", "soil"]] = np.nan, "peat"
    said = pickle.loads(pickle.dumps(model)).predict(X_new.iloc[:, ::-1].assign(extra=1))
    assert np.mean(said == y_new) > 0.95
    assert [model.predict(X_new[at : at + 1])[0] for at in range(5)] == list(said[:5])


@pytest.mark.parametrize(
    "labels", [(0, 1), (-1, 1), (False, True), ("10", "9"), ("02", "10", "1"), (7, 3, 5)]
)
@pytest.mark.parametrize("method", [None, "cdspp"])
def test_labels_and_scores_follow_the_users_own_spelling(labels, method):
    X, y = domain(1, labels=labels)
    model = hdarepro.fit(
        domain(0, labels=labels), (X, with_few(y, gap=np.nan)), method=method, scores=True
    )
    said = model.predict(X)
    assert (said.dtype.kind, list(model.classes_)) == (y.dtype.kind, sorted(labels))
    assert np.mean(said == y) > 0.95
    best = model.predictions.filter(regex="^(score|probability)_").to_numpy().argmax(axis=1)
    assert list(model.classes_[best]) == list(said)
    if len(labels) == 2:
        assert roc_auc_score(y, model.decision_function(X)) > 0.99


@pytest.mark.parametrize(
    "method",
    [
        "sa",
        SA(dim=2),
        {"use": "sa", "tune": "auto"},
        {"use": KNeighborsClassifier(3), "train_on": "source"},
        {"use": LogisticRegression, "train_on": "source"},
    ],
    ids=["id", "instance", "tuned", "classifier", "class"],
)
def test_a_method_overrides_the_choice(method):
    X, y = domain(1)
    model = hdarepro.fit(domain(0), X, method=method)
    assert "as asked" in str(model)
    assert np.mean(model.predictions.prediction == y) > 0.9


def test_the_embedding_has_both_domains_rows_in_their_order():
    (Xs, ys), (Xt, yt) = domain(0, per_class=20), domain(1, width=7)
    ((Z_source, Z_target),) = hdarepro.fit((Xs, ys), (Xt, with_few(yt)), method="cdspp").embedding
    assert KNeighborsClassifier(1).fit(Z_source, ys).score(Z_target, yt) > 0.9


def test_a_method_that_does_not_fit_names_those_that_do():
    with pytest.raises(InputError, match=r"labeled target rows.*methods that fit: na"):
        hdarepro.fit(domain(0), domain(1)[0], method="dca")


def test_a_config_pools_sources_and_keeps_the_targets_classes():
    X, y = domain(1, labels=WORDS[:2])
    domains = {"a": domain(2), "b": domain(3), "c": (X, with_few(y))}
    model = hdarepro.fit(
        {"dataset": {"domains": domains}, "tasks": ["a + b -> c"], "classes": "shared"}
    )
    assert model.notes[0].startswith("Source: 120 rows of 5 features, in 2 classes")
