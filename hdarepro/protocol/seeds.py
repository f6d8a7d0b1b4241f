"""Seeds derived from names, so that no draw depends on what else a run holds."""

import hashlib
import json
import random

import numpy as np


def derive_seed(seed: int, *names: str | int) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps([seed, *names]).encode()).digest()[:4], "big")


def generator(seed: int, *names: str | int) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, *names))


def seed_global_generators(seed: int) -> None:
    """For methods that take no `random_state`."""
    random.seed(seed)
    np.random.seed(seed)
