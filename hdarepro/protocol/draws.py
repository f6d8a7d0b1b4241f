"""Which rows play which part in a trial.

Seeds are derived from names, so that no draw depends on what else a run holds.
"""

import hashlib
import json
import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from hdarepro.arrays import Ints, Labels
from hdarepro.datasets.groups import Groups
from hdarepro.errors import InputError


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


class Split(NamedTuple):
    """Positions in the two domains. In a transductive split, `test` equals `unlabeled`."""

    source: Ints
    labeled: Ints
    unlabeled: Ints
    test: Ints

    @property
    def unseen(self) -> Ints:
        """The test rows that no step may learn from."""
        return np.setdiff1d(self.test, self.unlabeled)


class TrialName(NamedTuple):
    """All that a trial's random choices depend on."""

    seed: int
    source: str
    target: str
    trial: int

    def source_draws(self, purpose: str) -> np.random.Generator:
        return generator(self.seed, purpose, self.source, self.target, self.trial)

    def target_draws(self, purpose: str) -> np.random.Generator:
        """Return a generator that is the same for every source, so target-only columns repeat."""
        return generator(self.seed, purpose, self.target, self.trial)


def draw_source(y: Labels, classes: Labels, per_class: int | None, name: TrialName) -> Ints:
    """Draw `per_class` rows of each class, or all of them for None."""
    rows = _in_random_order(y, classes, name.source_draws("source rows"))
    return rows if per_class is None else _first_of_each(rows, y, classes, per_class, name.source)


def draw_target(
    y: Labels,
    classes: Labels,
    name: TrialName,
    labeled_per_class: int = 0,
    subset: int | None = None,
    test_fraction: float | None = None,
    groups: Groups | None = None,
) -> tuple[Ints, Ints, Ints]:
    """Draw the labeled, the unlabeled and the test rows.

    With `groups`, no test row belongs with a source row or a labeled one, nor, where the test rows
    are hidden, with an unlabeled one.
    """
    rows = _in_random_order(y, classes, name.target_draws("target rows"))
    if groups:
        rows = _half_the_groups_first(rows[~groups.in_source[rows]], y, groups.target)
    codes = groups.target if groups else np.arange(len(y))
    labeled = _first_of_each(rows, y, classes, labeled_per_class, name.target)
    others = np.sort(rows[~np.isin(codes[rows], codes[labeled])])
    # Shuffled again, since the labeled rows thin out the front of the first order unevenly.
    others = name.target_draws("other rows").permutation(others)
    if subset is not None and subset > len(others):
        raise InputError(f"subset is {subset}, but {name.target} has only {len(others)} rows left")
    others = others[:subset]
    n_test = len(others) if test_fraction is None else round(test_fraction * len(others))
    if not n_test:
        advice = ", or raise test_fraction" if test_fraction else ""
        if groups:
            advice += (
                f". Rows with {groups.ties} as a labeled row are not tested; set `group` to the id "
                "that matters, or list the others in `ignore`"
            )
        raise InputError(f"no test rows are left in {name.target}; lower labeled_per_class{advice}")
    if test_fraction is None:
        return labeled, others, others
    _, firsts, group = np.unique(codes[others], return_index=True, return_inverse=True)
    places = firsts[group]
    is_test = places <= np.sort(places)[n_test - 1]
    return labeled, others[~is_test], others[is_test]


def _half_the_groups_first(rows: Ints, y: Labels, codes: Ints) -> Ints:
    """Put the rows of half of each class's groups first, and then the other groups, one by one.

    The labeled rows come from the front, so they are varied, and yet leave whole groups to test.
    """
    _, firsts, group = np.unique(codes[rows], return_index=True, return_inverse=True)
    places, labels = np.empty(len(firsts)), y[rows[firsts]]
    for label in np.unique(labels):
        own = np.flatnonzero(labels == label)
        places[own[np.argsort(firsts[own])]] = np.arange(1, len(own) + 1) / len(own)
    return rows[np.argsort(np.maximum(places[group], 0.5), kind="stable")]


def shuffled(rows: Mapping[str, Ints], name: TrialName) -> Split:
    """Put each role's rows in an order that depends on the set and the trial's name alone.

    Benchmark files are sorted by class, so their order would give the test labels away.
    """

    def order(role: str) -> Ints:
        draws = name.source_draws if role == "source" else name.target_draws
        return draws("row order").permutation(np.sort(rows[role]))

    return Split(*map(order, Split._fields))


def _in_random_order(y: Labels, classes: Labels, rng: np.random.Generator) -> Ints:
    rows = rng.permutation(len(y))
    return rows[np.isin(y[rows], classes)]


def _first_of_each(rows: Ints, y: Labels, classes: Labels, count: int, domain: str) -> Ints:
    chosen, labels = [], y[rows]
    for label in classes.tolist():
        members = rows[labels == label]
        if len(members) < count:
            raise InputError(
                f"class {label!r} has {len(members)} rows in {domain}, fewer than the {count} "
                "asked for"
            )
        chosen.append(members[:count])
    return np.concatenate(chosen)
