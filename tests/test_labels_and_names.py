"""The rules for labels and column names, which files and estimators share."""

import warnings

import numpy as np
import pytest

from hdarepro.datasets.own.domains import own_domains
from hdarepro.errors import InputError
from hdarepro.methods import NA
from hdarepro.names import match_names

X = np.random.default_rng(0).normal(size=(30, 3))


def outcome(read):
    try:
        return "warned" if read() else "read"
    except InputError:
        return "refused"


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        ([0, 1, 2], "read"),
        ([-1, 1], "read"),
        ([-2, -1, 0], "read"),
        (["None", "Mild"], "read"),
        ([-1, 0, 1], "warned"),
        (["EU", "n/a"], "warned"),
        (["EU", "NULL"], "warned"),
        (np.arange(15) / 10, "warned"),
        (np.arange(16) / 10, "refused"),
    ],
    ids=str,
)
def test_a_domain_and_an_estimator_judge_labels_alike(tmp_path, classes, expected):
    y = np.resize(classes, len(X))

    def fitted():
        with warnings.catch_warnings(record=True, action="always") as caught:
            NA().fit(X, y)
        return caught

    assert outcome(fitted) == expected
    assert outcome(lambda: own_domains({"a": (X, y)}, tmp_path)["a"].warnings) == expected


@pytest.mark.parametrize(
    ("wanted", "offered", "matches"),
    [
        (["a", "b", "c"], ["B", "c ", "a"], {0: 2, 1: 0, 2: 1}),
        (["a", "A"], ["A", "a"], {0: 1, 1: 0}),
        (["a b"], ["a.b", "a_b"], {}),
        (["CD4+", "age>60"], ["CD4-", "age<60"], {}),
        (["CD4+", "x-ray"], ["CD4.", "x_ray"], {0: 0, 1: 1}),
    ],
)
def test_names(wanted, offered, matches):
    assert match_names(wanted, offered) == matches
