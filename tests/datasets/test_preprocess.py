import pickle

import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.decomposition import PCA
from sklearn.preprocessing import binarize, normalize, scale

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
