import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import rbf_kernel

from hdarepro.methods.shfa.kernels import shared_kernels


@pytest.mark.parametrize("lam", [1e-6, 100, 1e8])
@pytest.mark.parametrize("width", [1, 30], ids=["nearly singular", "full rank"])
def test_f_is_the_positive_root_of_its_matrix(width, lam):
    rng = np.random.default_rng(0)
    source, target = rng.normal(size=(20, width)), rng.normal(size=(35, width))
    target[-3:] = target[0]
    kernels = shared_kernels(rbf_kernel(source), rbf_kernel(target), 26, lam)
    F = kernels.F
    assert_allclose(F @ F, (1 + lam) * kernels.G + 1, atol=1e-10 * (1 + lam), rtol=0)
    assert np.linalg.eigvalsh(F)[0] > -1e-12 * F.max()
