"""The checks and the grid of the base class, through two of its simplest subclasses."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from hdarepro.errors import InputError
from hdarepro.methods import NA, CCASoftmax, Softmax
from hdarepro.methods.base import Sizes, check_memory, unmet_requirement
from tests.problems import blobs

DATA, _ = blobs()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X_source": [[0, 1], [np.inf, 2]]}, r"X_source\[1, 0\] is inf"),
        ({"X_unlabeled": [[0, np.nan]]}, r"X_unlabeled\[0, 1\] is nan"),
        ({"X_source": [["a"]]}, "X_source is not a matrix of numbers"),
        ({"X_source": [[1, 2], [3]]}, "X_source is not a matrix of numbers"),
        ({"X_labeled": np.ones(9)}, r"X_labeled must have shape \(rows, features\)"),
        ({"X_labeled": np.ones((9, 5))}, "X_labeled has 5 features, but X_unlabeled 12"),
        ({"y_source": [0, 1]}, "y_source holds 2 labels for 30 rows"),
        ({"y_labeled": None}, "y_labeled holds 0 labels for 9 rows"),
        ({"X_source": None}, "needs source rows"),
    ],
)
def test_bad_data_are_named(change, message):
    with pytest.raises(InputError, match=message):
        NA().fit(**DATA | change)


def test_rows_of_another_width_are_refused():
    with pytest.raises(InputError, match="X has 3 features, but the model was fitted on 12"):
        Softmax().fit(**DATA).predict(np.ones((2, 3)))


def test_ignored_source_labels_cannot_add_a_class():
    model = CCASoftmax(dim=2).fit(**DATA | {"y_source": np.arange(30)})
    assert_array_equal(model.classes_, [0, 1, 2])


def test_numpy_scalars_are_parameters_but_a_fraction_is_no_count():
    model = CCASoftmax(dim=np.int64(2), C=np.float32(0.5)).fit(**DATA)
    assert model.P_.shape == (12, 2)
    with pytest.raises(InputError, match=r"CCASoftmax: dim should be a valid integer, not 2\.5"):
        CCASoftmax(dim=2.5).check_params()


def test_a_grid_gives_the_models_of_plain_fits_and_leaves_the_template_alone():
    template, costs = Softmax(), [0.01, 5.0]
    models = dict(template.fit_grid([{"C": C} for C in costs], **DATA))
    for index, C in enumerate(costs):
        assert_array_equal(models[index].coef_, Softmax(C=C).fit(**DATA).coef_)
    assert vars(template) == {"C": 1.0}


@pytest.mark.parametrize(("bad", "message"), [({"c": 1}, "no parameter 'c'"), ({"C": 0}, "than 0")])
def test_a_bad_candidate_is_refused_before_any_fit(bad, message):
    with pytest.raises(InputError, match=message):
        Softmax().fit_grid([{"C": 1}, bad], **DATA)


def test_a_method_that_declares_nothing_needs_only_a_source():
    sizes = Sizes(5, 0, 0, 3, 4, 2)
    assert unmet_requirement(object(), sizes) is None
    assert "source rows" in unmet_requirement(object(), sizes._replace(n_source=0))
    assert check_memory(object(), sizes) == 0
