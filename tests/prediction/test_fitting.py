import pickle
import random
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import hdarepro
from hdarepro.errors import InputError
from tests.prediction.domains import WORDS, accuracy, domain, table, with_few


def test_the_model_takes_raw_rows_one_at_a_time_and_survives_pickling():
    def soils(seed):
        X, y = domain(seed)
        frame = table(1000 * X + 50).assign(soil=np.resize(["loam", "marl"], len(y)))
        frame.loc[3, "sand"] = np.nan
        return frame, y

    (X, y), (X_new, y_new) = soils(1), soils(2)
    model = hdarepro.fit(soils(0), (X, with_few(y)))
    assert all(word in str(model) for word in ("Imputed", "One-hot"))
    assert [model.predict(X_new[at : at + 1])[0] for at in range(5)] == list(y_new[:5])
    X_new.loc[0, ["clay", "soil"]] = np.nan, "peat"
    with pytest.warns(UserWarning, match="peat"):
        said = pickle.loads(pickle.dumps(model)).predict(X_new.iloc[:, ::-1].assign(extra=1))
    assert np.mean(said == y_new) > 0.95


@pytest.mark.parametrize(
    ("labels", "method"),
    [
        *((labels, "cdspp") for labels in [(0, 1), (-1, 1), (False, True), ("10", "9"), (7, 3, 5)]),
        *((labels, None) for labels in [("10", "9"), ("02", "10", "1")]),
    ],
)
def test_labels_and_scores_follow_the_users_own_spelling(labels, method):
    X, y = domain(1, labels=labels)
    model = hdarepro.fit(
        domain(0, labels=labels), (X, with_few(y, gap=np.nan)), method=method, scores=True
    )
    said = model.predict(X)
    assert (said.dtype.kind, list(model.classes_)) == (y.dtype.kind, sorted(labels))
    assert np.mean(said == y) > 0.95
    best = model.predictions.filter(regex="^(score|probability)_").to_numpy().argmax(axis=1)
    assert list(model.classes_[best]) == list(said) == list(model.predictions.prediction)
    if len(labels) == 2 and method:
        assert roc_auc_score(y, model.decision_function(X)) > 0.99


def test_predictions_keep_a_dataframes_index():
    X, y = domain(1)
    target = table(X, with_few(y)).sample(frac=1, random_state=0)
    found = hdarepro.fit(table(*domain(0)), target, method="nn").predictions
    assert np.mean(found.prediction.sort_index() == y) > 0.95
    assert list(found.given_label.dropna().sort_index()) == list(y[:12])


def test_a_config_pools_sources_and_keeps_the_targets_classes():
    X, y = domain(1, labels=WORDS[:2])
    domains = {"a": domain(2), "b": domain(3), "c": (X, with_few(y))}
    model = hdarepro.fit(
        {"dataset": {"domains": domains}, "tasks": ["a + b -> c"], "classes": "shared"}
    )
    assert model.notes[0].startswith("Source: 120 rows of 5 features, in 2 classes")
    assert accuracy(model, y) > 0.95


@pytest.mark.parametrize("method", [None, "gjda"])
def test_any_seed_repeats_the_result_and_leaves_the_callers_state_alone(method):
    def state():
        return random.getstate(), np.random.get_state()[1].tolist(), list(warnings.filters)

    X, y = domain(1, gap=1.5)
    fit = lambda: hdarepro.fit(  # noqa: E731
        domain(0, gap=1.5), (X, with_few(y)), method=method, seed=2**70, scores=True
    )
    first = fit().predictions
    np.random.seed(7)
    before = state()
    pd.testing.assert_frame_equal(fit().predictions, first)
    assert state() == before


def test_one_class_for_every_row_is_warned_of(caplog):
    X, y = domain(1)
    hdarepro.fit(domain(0), X, method="nn")
    assert "same class" not in caplog.text
    hdarepro.fit(domain(0), X[y == "elm"], method="nn", scale="source")
    assert "every row got the class 'elm'" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [({"seed": -1}, "whole number"), ({"scale": "sorce"}, "'source'"), ({"metric": "f"}, "metric")],
)
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        hdarepro.fit(domain(0), domain(1), **options)


def test_one_class_is_refused():
    X, _ = domain(0)
    with pytest.raises(InputError, match="two classes"):
        hdarepro.fit((X, ["ash"] * 90), (X + 1, None))


def test_large_values_are_fitted_or_refused_by_name():
    (Xs, ys), (X, y) = domain(0), domain(1)
    model = hdarepro.fit(table(1e44 * Xs, ys), table(1e44 * X, with_few(y)))
    assert accuracy(model, y) > 0.95
    X[20, 1] = 1.7e308
    with pytest.raises(InputError, match=r"'iron'.*1.7e"):
        hdarepro.fit(table(Xs, ys), table(X, with_few(y)))
    with pytest.raises(InputError, match=r"1\.7e"):
        model.predict(X)
