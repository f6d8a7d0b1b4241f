"""Rows that belong together: copies of one row, and rows that share an id.

They must stay on one side of every split, or a method is tested on what it was trained on.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hdarepro.arrays import Floats, Ints
from hdarepro.datasets.domain import Domain

# A row that would have this many twins anyway is no copy, as in a table of yes and no.
CHANCE = 0.05


class Groups(NamedTuple):
    """A code for each row of a source and of a target. Rows that belong together share theirs."""

    source: Ints
    target: Ints
    ties: str  # what ties rows together, in words; empty if nothing does

    @property
    def in_source(self) -> NDArray[np.bool_]:
        """For each target row, whether the source holds it or a row that belongs with it."""
        return np.isin(self.target, self.source)


def find_groups(
    source: Domain, target: Domain, across: bool = True, shared: Sequence[list[int]] = ()
) -> Groups:
    """Group the rows of both domains. Without `across`, no group has rows of both.

    `shared` has each domain's columns that the other has too, where those are not all.
    """
    from scipy.sparse import coo_array, csgraph  # slow to import, and benchmarks have no groups

    n_rows = len(source.X) + len(target.X)
    sides = np.repeat([0, 0 if across else 1], [len(source.X), len(target.X)])
    marks = {"the same features": _copies(source, target)}
    if shared:
        parts = zip((source, target), shared, strict=True)
        marks["the same shared features"] = _copies(*(replace(d, X=d.X[:, at]) for d, at in parts))
    for name in dict.fromkeys([*source.ids, *target.ids]):
        ids = np.concatenate([source.ids_named(name), target.ids_named(name)])
        marks[f"the same {name}"] = np.where(ids == "", -1, np.unique(ids, return_inverse=True)[1])

    links, ties = [np.empty((2, 0), int)], []
    for words, codes in marks.items():
        rows = np.flatnonzero(codes >= 0)
        _, firsts, group = np.unique(
            2 * codes[rows] + sides[rows], return_index=True, return_inverse=True
        )
        if len(firsts) < len(rows):
            links.append(np.array([rows, rows[firsts[group]]]))
            ties.append(words)
    ends = np.hstack(links)
    graph = coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(n_rows, n_rows))
    codes = csgraph.connected_components(graph, directed=False)[1]
    return Groups(codes[: len(source.X)], codes[len(source.X) :], " or ".join(ties))


def _copies(source: Domain, target: Domain) -> Ints:
    """For the rows of both domains: a code that the copies of one row share, or else -1."""
    same_width = source.X.shape[1] == target.X.shape[1]
    parts, start = [], 0
    for domains in [[source, target]] if same_width else [[source], [target]]:
        hashes = np.concatenate([domain.row_hashes for domain in domains])
        _, firsts, codes, counts = np.unique(hashes, True, True, True)
        is_copied = counts > 1
        if is_copied.any():
            distinct = np.vstack([domain.X for domain in domains])[firsts]
            is_copied &= len(hashes) * _chance_of_each(distinct) < CHANCE
        parts.append(np.where(is_copied[codes], start + codes, -1))
        start += len(firsts)
    return np.concatenate(parts)


def _chance_of_each(X: Floats) -> Floats:
    """The chance of drawing each of these rows, if every column's value were drawn by itself."""
    chances = np.ones(len(X))
    for column in X.T:
        _, codes, counts = np.unique(column, return_inverse=True, return_counts=True)
        chances *= counts[codes] / len(X)
        if chances.max() < 1e-12:  # the other columns can only make it less
            break
    return chances
