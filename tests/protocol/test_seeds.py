import random

import numpy as np
import pytest

from hdarepro.protocol.draws import seeded_globals


def draws():
    return random.random(), np.random.random(), np.random.standard_normal()


def test_a_block_draws_from_its_seed_alone():
    with seeded_globals(7):
        first = draws()
    draws()
    with seeded_globals(7):
        assert draws() == first
    assert first[:2] == (random.Random(7).random(), np.random.RandomState(7).random())


def test_the_callers_draws_go_on_as_if_nothing_had_run():
    with seeded_globals(1):
        expected = draws(), draws()
    with seeded_globals(1):
        before = draws()
        with pytest.raises(ZeroDivisionError), seeded_globals(2**70):
            draws()[0] / 0
        assert (before, draws()) == expected
