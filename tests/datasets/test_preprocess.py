import pickle

import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.decomposition import PCA
from sklearn.preprocessing import OneHotEncoder, binarize, normalize, scale

from hdarepro.datasets.domain import Domain
from hdarepro.datasets.preprocess import Preprocessing, missing_steps, preprocess, width_after
from hdarepro.errors import InputError

X = np.random.default_rng(0).normal(1, 2, size=(20, 5))


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["l1"], normalize(X, "l1")),
        (["l2"], normalize(X)),
        (["center"], scale(X, with_std=False)),
        (["binarize"], binarize(X)),
        (["l1", "zscore"], zscore(normalize(X, "l1"), ddof=1)),
        (["zscore_rows"], zscore(X, axis=1, ddof=1)),
        (["pca:3"], PCA(3).fit_transform(X)),
    ],
)
def test_steps_match_other_libraries(steps, expected):
    np.testing.assert_allclose(preprocess(X, steps), expected, atol=1e-12)


def test_zero_rows_and_constant_columns_become_zero():
    assert not preprocess(np.zeros((2, 3)), ["l1", "l2"]).any()
    assert not preprocess(np.full((7, 3), 0.1), ["zscore"]).any()


@pytest.mark.parametrize("step", ["center", "zscore", "pca:2"])
def test_unseen_rows_do_not_move_the_others(step):
    found = preprocess(X, [step], unseen=np.arange(5))
    np.testing.assert_allclose(found[5:], preprocess(X[5:], [step]), atol=1e-12)


def test_pca_above_the_rank_is_refused():
    with pytest.raises(InputError, match="rank of the domain, which is 5"):
        preprocess(np.hstack([X, X]), ["pca:6"])


def test_new_rows_get_the_fitted_statistics_after_pickling():
    fitted = pickle.loads(pickle.dumps(Preprocessing(["impute", "zscore", "pca:2"]).fit(X[5:])))
    scaled = (X - X[5:].mean(axis=0)) / X[5:].std(axis=0, ddof=1)
    expected = PCA(2).fit(scaled[5:]).transform(scaled[:5])
    np.testing.assert_allclose(fitted.transform(X[:5]), expected, atol=1e-12)


def table(colours=("blue", "green", "red")):
    entries = np.array([[2, 1.0], [np.nan, 2], [0, np.nan], [2, 9]])
    rows = np.arange(1, 5)
    return Domain(entries, rows % 2, rows, {}, columns=("colour", "mass"), categories={0: colours})


def test_impute_takes_the_median_or_the_commonest_and_onehot_keeps_absent_categories():
    domain, steps = table(), ["impute", "onehot"]
    fitted = Preprocessing(steps, domain.categories).fit(domain.X)
    expected = [[1, 0, 0, 1], [2, 0, 0, 1], [2, 1, 0, 0], [9, 0, 0, 1]]
    assert fitted.transform(domain.X).tolist() == expected
    assert fitted.transform(np.array([[-1, 5.0]])).tolist() == [[5, 0, 0, 0]]
    assert width_after(domain, steps) == 4
    assert width_after(domain, [*steps, "pca:3"]) == 3


def test_an_unseen_row_does_not_move_the_imputed_value():
    assert preprocess(table().X[:, 1:], ["impute"], unseen=np.array([3]))[2] == 1.5


def test_the_steps_that_a_domain_lacks_are_named():
    assert list(missing_steps(table(), ["zscore", "impute"])) == ["impute", "onehot"]
    assert "column 'colour'" in missing_steps(table(), ["impute", "l2"])["onehot"]
    assert missing_steps(table(), ["onehot", "impute", "l2"]) == {}
    with pytest.raises(InputError, match=r"missing values .* the step impute"):
        Preprocessing(["l2"]).fit(X[:, :2]).transform(table().X)


def test_the_digest_covers_the_categories():
    assert table().digest == table().digest != table(("blue", "green", "red", "tan")).digest


def test_onehot_equals_scikit_learns_for_several_columns():
    rng = np.random.default_rng(0)
    codes = np.c_[rng.integers(-1, 3, 30), rng.normal(size=30), rng.integers(0, 4, 30)]
    encoder = OneHotEncoder(categories=[[0, 1, 2], [0, 1, 2, 3]], handle_unknown="ignore")
    expected = np.c_[codes[:, 1], encoder.fit_transform(codes[:, [0, 2]]).toarray()]
    found = preprocess(codes, ["onehot"], categories={2: tuple("wxyz"), 0: tuple("abc")})
    np.testing.assert_array_equal(found, expected)


def test_a_one_hot_coding_over_the_limit_is_refused_by_its_column():
    rows, towns = np.arange(200_000), tuple(map(str, range(900)))
    keys = {"columns": ("side", "town"), "categories": {0: ("l", "r"), 1: towns}}
    domain = Domain(np.c_[rows % 2, rows % 900].astype(float), rows % 2, rows, {}, **keys)
    with pytest.raises(InputError, match=r"column 'town' has 900 categories.* `ignore`"):
        width_after(domain, ["onehot"])
    with pytest.raises(InputError, match="over the limit"):
        preprocess(domain.X, ["onehot"], categories=domain.categories)


@pytest.mark.parametrize("step", ["center", "zscore", "pca:1"])
def test_one_row_can_be_transformed_but_not_scaled_by_itself(step):
    assert Preprocessing([step]).fit(X).transform(X[:1]).any()
    for rows, unseen in (X[:1], None), (X[:3], np.array([0, 2])):
        with pytest.raises(InputError, match="would turn a single row into zeros"):
            preprocess(rows, [step], unseen)


@pytest.mark.parametrize("huge", [1.7e308, -1e200])
def test_a_value_whose_square_overflows_is_refused(huge):
    filled = X.copy()
    filled[2, 1] = huge
    for use in Preprocessing(["zscore"]).fit, Preprocessing(["zscore"]).fit(X).transform:
        with pytest.raises(InputError, match=r"feature 2 holds .* too large"):
            use(filled)
