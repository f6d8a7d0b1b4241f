import numpy as np
import pytest
from numpy.testing import assert_allclose

from hdarepro.errors import RankError
from hdarepro.methods.sa import SA
from hdarepro.numerics.subspaces import discriminant_directions, principal_directions
from tests.problems import blobs


@pytest.mark.parametrize("source_basis", ["lda", "pca"])
def test_the_alignment_is_the_least_squares_one(source_basis):
    data, _ = blobs(n_classes=5, per_class=(10, 0, 12))
    Xs, Xt = data["X_source"], data["X_unlabeled"]
    bases = {
        "lda": discriminant_directions(Xs, data["y_source"])[0],
        "pca": principal_directions(Xs, 4),
    }
    S, T = bases[source_basis], principal_directions(Xt, 4)
    [(Zs, Zt)] = SA(dim=4, source_basis=source_basis).fit(**data).embed(Xs, Xt)
    assert_allclose(Zs, Xs @ S @ np.linalg.lstsq(S, T)[0], atol=1e-10)
    assert_allclose(Zt, Xt @ T, atol=1e-10)


def test_lda_gives_no_more_than_one_direction_fewer_than_the_classes():
    with pytest.raises(RankError, match="between-class scatter, which is 2"):
        SA(dim=3, source_basis="lda").fit(**blobs()[0])


def test_the_default_dimension_yields_to_the_rank():
    model = SA().fit(**blobs(widths=(3, 3), n_classes=6)[0])
    assert model.target_projection_.shape == (3, 3)
