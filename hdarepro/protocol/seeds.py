"""Seeds derived from names, so that no draw depends on what else a run holds."""

import hashlib
import json
import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


def derive_seed(seed: int, *names: str | int) -> int:
    """Return a 32-bit seed that depends on `seed` and the names, and on nothing else."""
    hashed = hashlib.sha256(json.dumps([seed, *names]).encode())
    return int.from_bytes(hashed.digest()[:4], "big")


def generator(seed: int, *names: str | int) -> np.random.Generator:
    """Return a random generator of its own for the purpose that the names describe."""
    return np.random.default_rng(derive_seed(seed, *names))


@contextmanager
def seeded_globals(seed: int) -> Iterator[None]:
    """Seed the global generators of `random` and NumPy, and put the caller's back afterwards.

    This makes a method repeatable even if it takes no `random_state`.
    """
    python_state, numpy_state = random.getstate(), np.random.get_state(legacy=False)
    try:
        random.seed(seed)
        np.random.seed(seed % 2**32)  # NumPy's takes 32 bits
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
