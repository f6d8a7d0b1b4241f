"""The rule for column names, which files and estimators share."""

import pytest

from hdarepro.names import match_names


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
