import numpy as np
import pytest
from scipy.stats import zscore
from sklearn.decomposition import PCA
from sklearn.preprocessing import binarize, normalize, scale

from hdarepro.datasets.preprocess import preprocess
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
