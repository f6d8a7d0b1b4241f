import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize

import hdarepro
from hdarepro.errors import InputError
from hdarepro.methods import CDSPP, NA, SA
from tests.lab import method_file
from tests.prediction.domains import accuracy, config, domain, skewed, table, with_few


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
def test_a_method_replaces_the_default(method):
    X, y = domain(1)
    model = hdarepro.fit(domain(0), X, method=method)
    assert "as asked" in str(model)
    assert accuracy(model, y) > 0.9


def test_a_method_across_feature_types_gets_zscores_in_rows_of_length_one():
    (Xs, ys), (Xt, yt) = domain(0, width=20, gap=1.5), domain(1, width=27, gap=1.5)
    model = hdarepro.fit((Xs, ys), (Xt, with_few(yt)), method="cdspp")
    Zs, Zt = normalize(zscore(Xs)), normalize(zscore(Xt))
    expected = CDSPP().fit(Zs, ys, Zt[12:], Zt[:12], yt[:12])
    np.testing.assert_allclose(model.decision_function(Xt), expected.class_scores(Zt), atol=1e-8)


@pytest.mark.parametrize("method", ["softmax", "dca"])
def test_a_method_without_an_intercept_is_given_one(method):
    def uneven(seed):
        y = (np.arange(300) % 8 == 0).astype(int)
        return np.random.default_rng(seed).normal(size=(300, 3)) + 2 * y[:, None], y

    X, y = uneven(1)
    assert accuracy(hdarepro.fit(uneven(0), (X, with_few(y, 60)), method=method), y) > 0.92


def test_a_method_for_one_space_gets_zscores_of_the_shared_columns():
    (Xs, ys), (Xt, yt) = domain(0), domain(1, width=7)
    target = table(Xt, with_few(yt))
    model = hdarepro.fit(table(Xs, ys), target, method="na")
    rows = model.preprocessing.transform(model.coding.code(target))
    np.testing.assert_allclose(rows, np.c_[zscore(Xt[:, :5], ddof=1), np.ones(90)])


def test_the_scale_applies_to_a_named_method():
    X, y = skewed(*domain(1, per_class=90, gap=3))
    own, source = (
        hdarepro.fit(domain(0, gap=3), X, method="na", scale=way) for way in ("auto", "source")
    )
    assert accuracy(own, y) < 0.75 < 0.9 < accuracy(source, y)
    assert "scale='source'" in str(own)


def test_tuning_moves_held_out_rows_to_the_unlabeled_pool(monkeypatch):
    seen, prepare = [], CDSPP._prepare

    def spy(self, *data, **named):
        problem = prepare(self, *data, **named)
        seen.append((len(problem.X_labeled), len(problem.X_unlabeled)))
        return problem

    monkeypatch.setattr(CDSPP, "_prepare", spy)
    X, y = domain(1)
    tune = {"by": "target_cv", "folds": 3, "grid": {"alpha": [1.0, 10.0]}}
    hdarepro.fit(domain(0), (X, with_few(y)), method={"use": CDSPP, "tune": tune})
    assert seen == [(8, 82)] * 3 + [(12, 78)]


def test_a_method_that_does_not_fit_names_those_that_do():
    with pytest.raises(InputError, match=r"labeled target rows.*methods that fit: na"):
        hdarepro.fit(domain(0), domain(1)[0], method="dca")


@pytest.mark.parametrize(
    ("use", "by", "width", "message"),
    [
        ("sa", "target_cv", 5, "label some target rows"),
        ("sa", "oracle", 5, "uses the test labels"),
        ("cdspp", "source_cv", 7, "classifies source rows"),
        ("cdspp", "reverse_cv", 7, "use target_cv"),
    ],
)
def test_tuning_that_the_data_cannot_support_is_refused(use, by, width, message):
    X, y = domain(1, width)
    grid = {"dim": [1, 2]} if use == "sa" else {"alpha": [1.0, 10.0]}
    target = X if use == "sa" else (X, with_few(y))
    with pytest.raises(InputError, match=message):
        hdarepro.fit(domain(0), target, method={"use": use, "tune": {"by": by, "grid": grid}})


def test_reverse_validation_refuses_a_fit_that_must_have_target_labels(lab):
    lab.write("mine.py", method_file().replace("=None, X_labeled=None", ", X_labeled"))
    X, y = domain(1)
    method = {"use": "mine.py:Mine", "tune": {"by": "reverse_cv", "grid": {"k": [0, 1]}}}
    with pytest.raises(InputError, match="need no target labels"):
        hdarepro.fit(domain(0), (X, with_few(y)), method=method)


def test_a_model_with_the_users_own_method_unpickles_without_its_file(lab):
    lab.write("mine.py", method_file())
    X, _ = domain(1)
    model = hdarepro.fit(domain(0), X, method={"use": "mine.py:Mine"})
    (lab.folder / "mine.py").unlink()
    program = "import pickle, sys; m, X = pickle.load(sys.stdin.buffer); print(*m.predict(X))"
    done = subprocess.run(
        [sys.executable, "-c", program], input=pickle.dumps((model, X)), capture_output=True
    )
    assert done.stdout.decode().split() == list(model.predictions.prediction), done.stderr


def test_pooled_sources_can_each_take_their_own_steps():
    (Xa, ya), (Xb, yb), (X, _) = domain(2), domain(3, per_class=20), domain(1)
    domains = {"a": (Xa, ya), "b": (100 + 9 * Xb, yb), "c": (X, None)}
    source = {"preprocess": ["zscore"], "preprocess_each": True}
    seen = []

    class Watched(NA):
        def fit(self, X_source, *others, **keys):
            seen.append(X_source)
            return super().fit(X_source, *others, **keys)

    study = {"dataset": {"domains": domains}, "tasks": ["a + b -> c"], "source": source}
    hdarepro.fit(study, method=Watched())
    expected = np.r_[zscore(Xa, ddof=1), zscore(Xb, ddof=1)]
    np.testing.assert_allclose(np.sort(seen[0], axis=0), np.sort(expected, axis=0))


def test_a_scale_beside_a_configs_steps_is_refused():
    given = config(domain(0), domain(1), target={"preprocess": ["l2"]})
    with pytest.raises(InputError, match="leave out one"):
        hdarepro.fit(given, method="na", scale="source")
