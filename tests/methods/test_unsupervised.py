"""What NA, PCA_T, SA, GFK, TCA, SSTCA, TSL and JCSL all promise."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.svm import SVC

from hdarepro.errors import RankError
from hdarepro.methods.gfk import GFK
from hdarepro.methods.jcsl import JCSL
from hdarepro.methods.na import NA
from hdarepro.methods.pca_t import PCAT
from hdarepro.methods.sa import SA
from hdarepro.methods.sstca import SSTCA
from hdarepro.methods.tca import TCA
from hdarepro.methods.tsl import TSL
from tests.problems import blobs

PROJECTING = [
    PCAT(dim=2),
    SA(),
    SA(dim=2, source_basis="pca"),
    GFK(),
    TCA(dim=2),
    TCA(dim=2, kernel="rbf"),
    SSTCA(dim=2),
    TSL(dim=2),
]
JOINT = [JCSL(dim=2, solver=solver, random_state=0) for solver in ("sgd", "averaged", "exact")]
ALL = [NA(), *PROJECTING, *JOINT]
OTHER_VALUES = {
    "dim": 1,
    "C": 0.003,
    "source_basis": "pca",
    "mu": 50.0,
    "kernel": "rbf",
    "bandwidth": 0.3,
    "gamma": 0.9,
    "divergence_weight": 5.0,
    "precision": "double",
    "max_iter": 2,
    "tol": 0.1,
    "alpha": 2.0,
    "beta": 0.01,
    "solver": "sgd",
    "step_size": 0.02,
    "batch_size": 3,
    "scores": "standard",
    "start": "target",
    "random_state": 7,
}

DATA, TRUTH = blobs(per_class=(10, 0, 12))
Xs, ys, Xt = DATA["X_source"], DATA["y_source"], DATA["X_unlabeled"]
UNSEEN = 2 * np.random.default_rng(1).normal(size=(200, 12))


def each(methods):
    return pytest.mark.parametrize("method", methods, ids=repr)


def assert_same_model(model, expected):
    assert_allclose(model.embed(Xs, Xt)[0][0], expected.embed(Xs, Xt)[0][0], atol=1e-8)
    assert_array_equal(model.predict(UNSEEN), expected.predict(UNSEEN))
    assert_array_equal(model.predict_source(UNSEEN), expected.predict_source(UNSEEN))


@each(ALL)
def test_it_learns_named_classes_from_read_only_arrays(method):
    names, source, target = np.array(["mug", "bike", "pen"]), Xs.copy(), Xt.copy()
    source.flags.writeable = target.flags.writeable = False
    model = clone(method).fit(source, names[ys], target)
    assert np.mean(model.predict(target) == names[TRUTH]) > 0.9
    assert np.mean(model.predict_source(source) == names[ys]) > 0.9
    assert model.predict(target[:0]).shape == (0,)
    assert_same_model(pickle.loads(pickle.dumps(model)), model)


@each([NA(), *PROJECTING])
def test_the_classifier_is_libsvm_on_the_embedding(method):
    model = clone(method).set_params(C=0.2).fit(**DATA)
    svc = SVC(kernel="linear", C=0.2).fit(model.embed(Xs, Xt)[0][0], ys)
    [(as_source, as_target)] = model.embed(UNSEEN, UNSEEN)
    assert np.mean(model.predict(UNSEEN) == svc.predict(as_target)) >= 0.99
    assert np.mean(model.predict_source(UNSEEN) == svc.predict(as_source)) >= 0.99


def test_pca_t_keeps_the_most_target_variance():
    [(_, Z)] = PCAT(dim=3).fit(**DATA).embed(Xs, Xt)
    assert_allclose(Z.var(axis=0, ddof=1), np.linalg.eigvalsh(np.cov(Xt.T))[:-4:-1])


@each(ALL)
def test_a_grid_over_any_parameter_gives_the_models_of_plain_fits(method):
    candidates = [{}, *({name: OTHER_VALUES[name]} for name in method.get_params())]
    models = dict(method.fit_grid(candidates, **DATA))
    for index, candidate in enumerate(candidates):
        assert_same_model(models[index], clone(method).set_params(**candidate).fit(**DATA))


@each(PROJECTING + JOINT)
def test_a_dimension_above_the_rank_is_refused_or_left_out(method):
    with pytest.raises(RankError, match="dim = 99"):
        clone(method).set_params(dim=99).fit(**DATA)
    assert list(dict(method.fit_grid([{"dim": 99}, {"dim": 2}], **DATA))) == [1]


@each(PROJECTING + JOINT)
@pytest.mark.parametrize("value", [0.0, 0.1])
def test_constant_data_have_no_direction(method, value):
    with pytest.raises(RankError, match="which is 0"):
        clone(method).fit(np.full_like(Xs, value), ys, np.full_like(Xt, value))


@each(ALL)
def test_labeled_target_rows_count_only_as_rows(method):
    model = clone(method).fit(Xs, ys, Xt[5:], X_labeled=Xt[:5], y_labeled=[-1, 9, 9, 0, 1])
    assert_array_equal(model.classes_, [0, 1, 2])
    assert_same_model(model, clone(method).fit(**DATA))


@each(ALL)
@pytest.mark.parametrize("width", [12, 90])
@pytest.mark.filterwarnings("error")
def test_low_rank_constant_columns_and_zero_rows_give_real_finite_results(method, width):
    mixing = np.random.default_rng(0).normal(size=(3, width)) / np.sqrt(width)
    source, target = Xs[:, :3] @ mixing, Xt[:, :3] @ mixing
    for X in source, target:
        X[:, 0], X[:, 1] = 0, 1
        X[:2], X[2] = 0, X[3]
    model = clone(method).fit(source, ys, target)
    for Z in model.embed(source, target)[0]:
        assert Z.dtype == float
        assert np.isfinite(Z).all()
    assert np.mean(model.predict_source(source) == ys) > 0.5


@each(ALL)
@pytest.mark.filterwarnings("error")
def test_classes_of_a_single_row(method):
    data, truth = blobs(n_classes=25, per_class=(1, 0, 2), noise=0.1)
    model = clone(method).set_params(**({} if isinstance(method, NA) else {"dim": 8})).fit(**data)
    assert np.mean(model.predict(data["X_unlabeled"]) == truth) > 0.4


@each(ALL)
def test_an_unfitted_model_says_so(method):
    for call in method.predict, method.predict_source, lambda X: method.embed(X, X):
        with pytest.raises(NotFittedError):
            call(Xt)
