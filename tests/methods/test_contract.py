"""What every method of the registry promises."""

import json
import pickle
import re
import tracemalloc
from importlib import import_module

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.utils.validation import check_is_fitted

from hdarepro.errors import InputError, RankError
from hdarepro.methods import CDSPP, DCA, JCSL, METHODS, SA, SHFA, SSTCA, TCA, TSL
from hdarepro.methods.base import GridWarning, Setting
from tests.problems import blobs

ROWS = ("X_source", "X_labeled", "X_unlabeled")
SMALL = {"width": 16, "dim": 2, "rounds": 2, "random_state": 0}


def small(cls):
    model = cls()
    return model.set_params(**{key: SMALL[key] for key in SMALL.keys() & model.get_params()})


@pytest.fixture(params=METHODS)
def method(request):
    return small(METHODS[request.param])


@pytest.fixture
def case(method):
    """`fit`'s arguments, with unequal widths where the method allows; unseen rows; their labels."""
    data, truth = blobs(widths=(12, 12) if "equal_widths" in method.requires else (9, 12))
    data["X_unlabeled"], unseen = np.split(data["X_unlabeled"], 2)
    return data, unseen, truth[-len(unseen) :]


def with_rows(data, change):
    return data | {name: change(data[name]) for name in ROWS}


def arrays_in(value):
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from arrays_in(item)
    elif hasattr(value, "__dict__"):
        yield from arrays_in(list(vars(value).values()))


@pytest.mark.parametrize("names", [["mug", "bike", "pen"], [-1, -7, 40]], ids=["text", "negative"])
def test_it_labels_unseen_rows_with_the_callers_labels(method, case, names):
    (data, unseen, truth), names = case, np.array(names)
    method.fit(**data | {key: names[data[key]] for key in ("y_source", "y_labeled")})
    assert_array_equal(method.classes_, np.sort(names))
    predicted = method.predict(unseen)
    assert np.mean(predicted == names[truth]) > 0.85
    assert_array_equal(method.predict(unseen[:1]), predicted[:1])
    assert method.predict(unseen[:0]).shape == (0,)


def test_clones_pickles_and_refits_predict_alike(method, case):
    data, anywhere = case[0], np.random.default_rng(0).normal(size=(200, 12))
    expected = method.fit(**data).predict(anywhere)
    assert_array_equal(pickle.loads(pickle.dumps(method)).predict(anywhere), expected)
    fresh = clone(method)
    with pytest.raises(NotFittedError):
        fresh.predict(anywhere)
    fresh.fit(**blobs(n_classes=4, seed=1)[0])
    assert_array_equal(fresh.fit(**data).predict(anywhere), expected)
    assert fresh.get_params() == small(type(method)).get_params()


def test_inputs_are_not_modified(method, case):
    data, unseen, _ = case
    before = pickle.dumps([data, unseen])
    method.fit(**data).predict(unseen)
    assert pickle.dumps([data, unseen]) == before


@pytest.mark.parametrize("form", [np.asarray, csr_array], ids=["dense", "sparse"])
@pytest.mark.filterwarnings("ignore:JCSL's steps diverged")
def test_uint8_counts_are_read_as_numbers(method, case, form):
    counts = with_rows(case[0], lambda X: np.clip(8 * X + 20, 0, 255).astype(np.uint8))
    X = counts["X_unlabeled"]
    expected = clone(method).fit(**with_rows(counts, np.float64)).predict(X.astype(float))
    assert_array_equal(method.fit(**with_rows(counts, form)).predict(form(X)), expected)


@pytest.mark.parametrize("width", [12, 90])
@pytest.mark.filterwarnings("error", "ignore:DDACL's objective has no lower")
def test_low_rank_constant_columns_and_zero_rows_give_real_finite_models(method, width):
    mixing = np.random.default_rng(0).normal(size=(4, width)) / np.sqrt(width)
    data, truth = blobs(widths=(4, 4), noise=0.3)
    data = with_rows(data, lambda X: X @ mixing)
    for name in ROWS:
        X = data[name]
        X[:, 0], X[:, 1], X[0] = 0, 1, 0
    method.fit(**data)
    numbers = [array for array in arrays_in(method) if array.dtype.kind in "fc"]
    assert numbers
    assert all(np.isrealobj(array) and np.isfinite(array).all() for array in numbers)
    assert np.mean(method.predict(data["X_unlabeled"]) == truth) > 0.6


def test_every_parameter_is_checked(method, case):
    for name in method.get_params():
        for value in -1, np.nan, "wrong":
            with pytest.raises(InputError, match=name):
                clone(method).set_params(**{name: value}).fit(**case[0])


@pytest.mark.parametrize("name", [key for key, cls in METHODS.items() if hasattr(cls, "dim")])
def test_a_dimension_above_the_rank_is_refused_or_left_out(name):
    method, (data, _) = small(METHODS[name]), blobs()
    if name == "cdls":  # Its `dim` is only a cap on a preliminary PCA.
        X, full = data["X_unlabeled"], clone(method).set_params(dim=12).fit(**data)
        assert_array_equal(method.set_params(dim=99).fit(**data).predict(X), full.predict(X))
        return
    with pytest.warns(GridWarning, match="dim = 99"):
        assert list(dict(method.fit_grid([{"dim": 99}, {"dim": 2}], **data))) == [1]
    with pytest.raises(RankError, match="dim = 99"):
        method.set_params(dim=99).fit(**data)


def test_one_class_is_refused(method):
    with pytest.raises(InputError, match="two classes"):
        method.fit(**blobs(n_classes=1)[0])


def test_what_a_method_does_not_require_it_can_do_without(method):
    lacking = {
        "equal_widths": blobs(widths=(9, 12)),
        "labeled_target": blobs(per_class=(10, 0, 12)),
        "unlabeled_target": blobs(per_class=(10, 0, 0)),
    }
    if "labeled_target" in method.requires:
        lacking["unlabeled_target"] = blobs(per_class=(10, 3, 0))
    for requirement, (data, _) in lacking.items():
        if requirement in method.requires:
            with pytest.raises(InputError, match=f"needs {requirement.split('_')[0]}"):
                method.fit(**data)
        else:
            assert set(method.fit(**data).predict(np.eye(12))) <= {0, 1, 2}


@pytest.mark.parametrize("method", [SHFA(), TSL(), TCA(kernel="rbf")], ids=repr)
def test_an_n_by_n_method_refuses_what_will_not_fit(method):
    X, y = [[0.0], [1.0]], [0, 1]
    with pytest.raises(InputError, match="GB for 2,000,004 rows"):
        method.fit(X, y, np.zeros((2_000_000, 1)), X, y)


@pytest.mark.parametrize("cls", [TCA, SSTCA, SA, JCSL, DCA, CDSPP])
def test_memory_is_linear_in_the_target_rows(cls):
    def peak_bytes(n_rows):
        data, _ = blobs(widths=(30, 30), per_class=(5, 3, n_rows // 3))
        tracemalloc.start()
        try:
            small(cls).fit(**data).predict(data["X_unlabeled"])
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak_bytes(30)  # Compilation is not part of the measure.
    fewer, more = peak_bytes(1500), peak_bytes(6000)
    assert more < 4.5 * fewer
    assert more < 10 * 6000 * 30 * 8  # Ten copies of the rows; one n x n matrix would be 200.


@pytest.mark.parametrize("name", METHODS)
def test_a_class_describes_itself_in_the_module_named_by_its_id(name):
    cls = METHODS[name]
    assert getattr(import_module(f"hdarepro.methods.{name}"), cls.__name__) is cls
    assert cls.heading and cls.citation
    assert cls.setting in list(Setting)
    assert re.fullmatch(r"@\w+\{\w+,\n[^@]*\byear = \{\d{4}\}[^@]*\}", cls.bibtex.strip())
    assert cls.bibtex.count("{") == cls.bibtex.count("}")


@pytest.mark.parametrize("cls", METHODS.values())
def test_a_default_grid_is_valid_and_starts_with_the_defaults(cls):
    for name, values in cls.default_grid.items():
        assert values[0] == getattr(cls(), name)
        for value in values:
            cls(**{name: value}).check_params()


def test_it_is_a_classifier_whose_highest_score_is_its_prediction(method, case):
    data, unseen, truth = case
    assert is_classifier(method)
    assert method.fit(**data).score(unseen, truth) == np.mean(method.predict(unseen) == truth)
    anywhere = np.random.default_rng(0).normal(size=(300, 12))
    scores = method.class_scores(anywhere)
    assert_array_equal(scores.argmax(axis=1), method.predict(anywhere))
    assert method.class_scores(anywhere[:0]).shape == (0, 3)
    assert hasattr(method, "predict_proba") != hasattr(method, "decision_function")
    if method.probabilistic:
        assert_allclose(method.predict_proba(anywhere).sum(axis=1), 1)
    else:
        assert_array_equal(method.decision_function(anywhere), scores)


@pytest.mark.filterwarnings("ignore:with two classes")
def test_the_scores_of_two_classes_give_a_roc_curve(method):
    if hasattr(method, "source_basis"):
        method.set_params(source_basis="pca")
    data, truth = blobs(n_classes=2)
    X = data["X_unlabeled"]
    method.fit(**data)
    if method.probabilistic:
        scores = method.predict_proba(X)[:, 1] - 0.5
    else:
        scores = method.decision_function(X)
    assert roc_auc_score(truth, scores) > 0.9
    assert_array_equal(scores > 0, method.predict(X))


def test_cross_validation_is_stratified():
    data, _ = blobs()
    order = np.argsort(data["y_source"])
    X, y, pool = data["X_source"][order], data["y_source"][order], data["X_unlabeled"]
    assert cross_val_score(SA(), X, y, cv=3, params={"X_unlabeled": pool}).min() > 0.85


@pytest.mark.parametrize("cls", [cls for cls in METHODS.values() if hasattr(cls, "embed")])
def test_an_embedding_puts_both_domains_in_one_space(cls):
    data, _ = blobs(widths=(50, 50) if "equal_widths" in cls.requires else (50, 60))
    embeddings = small(cls).fit(**data).embed(data["X_source"], data["X_unlabeled"])
    assert embeddings
    for Z_source, Z_target in embeddings:
        assert (len(Z_source), len(Z_target)) == (30, 36)
        assert Z_source.shape[1] == Z_target.shape[1]


@pytest.mark.parametrize("cls", [cls for cls in METHODS.values() if hasattr(cls, "random_state")])
def test_a_random_state_object_is_repeatable(cls):
    data, _ = blobs()
    first, second = (
        small(cls).set_params(random_state=np.random.RandomState(5)).fit(**data) for _ in range(2)
    )
    X = data["X_unlabeled"]
    assert_array_equal(first.class_scores(X), second.class_scores(X))


@pytest.mark.parametrize("cls", [cls for cls in METHODS.values() if getattr(cls, "dim", None)])
def test_a_default_dimension_shrinks_to_the_data(cls):
    data, _ = blobs(widths=(4, 4))
    seed = {"random_state": 0} if hasattr(cls, "random_state") else {}
    model = clone(pickle.loads(pickle.dumps(cls(**seed)))).fit(**data)
    assert model.dim == cls.dim > model.dim_
    assert json.dumps(model.dim) == str(int(cls.dim))
    stated, X = cls(dim=model.dim_, **seed).fit(**data), data["X_unlabeled"]
    assert_array_equal(model.predict(X), stated.predict(X))


@pytest.mark.parametrize("cls", [DCA, TCA, JCSL])
def test_the_default_dimension_is_an_error_once_it_is_stated(cls):
    data, _ = blobs(widths=(4, 4))
    with pytest.warns(GridWarning):
        assert list(dict(cls().fit_grid([{"dim": int(cls.dim)}, {}], **data))) == [1]
    with pytest.raises(RankError):
        cls(dim=int(cls.dim)).fit(**data)


def test_the_docstring_defines_every_parameter(method):
    section = type(method).__doc__.partition("Parameters\n")[2]
    defined = re.findall(r"^ *([\w, ]+) :", section, re.MULTILINE)
    assert set(method.get_params()) <= set(", ".join(defined).split(", "))


@pytest.mark.parametrize("name", ["cdls", "cdspp"])
def test_a_supervised_embedding_brings_each_class_together_across_domains(name):
    data, truth = blobs(widths=(50, 60))
    [embedded] = METHODS[name]().fit(**data).embed(data["X_source"], data["X_unlabeled"])
    nearest = cdist(*embedded, "cosine").argmin(axis=0)
    assert np.mean(data["y_source"][nearest] == truth) > 0.9


def test_a_failed_fit_leaves_an_unfitted_estimator():
    data, _ = blobs()
    model = TCA(dim=2).fit(**data)
    with pytest.raises(RankError):
        model.set_params(dim=99).fit(**data)
    with pytest.raises(NotFittedError):
        check_is_fitted(model)
    with pytest.raises(NotFittedError):
        model.predict(data["X_unlabeled"])
