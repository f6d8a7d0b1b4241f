import pytest
from numpy.testing import assert_allclose

from benchmarks.kernels import without_numba
from benchmarks.problems import gaussian_classes
from hdarepro.methods import CDLS, JCSL, NA, SHFA, STN, stn
from hdarepro.methods.cdls import landmark_qp
from hdarepro.methods.jcsl import exact, released, sgd
from hdarepro.methods.shfa import estimator as shfa
from hdarepro.numerics import svm


@pytest.mark.parametrize(
    ("modules", "method"),
    [
        ([shfa], SHFA(max_pairs=5)),
        ([landmark_qp], CDLS()),
        ([sgd], JCSL(dim=3, random_state=0)),
        ([exact], JCSL(solver="exact", dim=3)),
        ([released], JCSL(solver="released", dim=3, random_state=0)),
        ([stn], STN(width=8, epochs=5, random_state=0)),
        ([svm], NA()),
    ],
)
def test_a_fit_without_numba_gives_the_same_scores(modules, method):
    data = gaussian_classes(44, width=12, n_classes=4, n_source=24)
    compiled = method.fit(**data).class_scores(data["X_unlabeled"])
    with without_numba(modules):
        plain = method.fit(**data).class_scores(data["X_unlabeled"])
    assert_allclose(plain, compiled, atol=1e-4)
