"""Holding out labeled target rows, and what the accuracy on them says."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hdarepro.arrays import Ints
from hdarepro.protocol.scores import classification_scores
from hdarepro.protocol.seeds import generator
from hdarepro.protocol.selection import held_out_rows, stratified_folds

FOLDS = 5
Z_95 = 1.959964
UNLIKELY = 0.01

COLUMNS = ["method", "accuracy", "low", "high", "rows", "balanced_accuracy", "weight"]


def make_folds(y: Ints, groups: Ints | None, seed: int) -> list[Ints]:
    """The rows of each fold, with the classes spread evenly, and each group kept together.

    Without groups, a row that is alone in its class is never held out. There are no folds where
    the labels hold one class, or one group.
    """
    if len(np.unique(y)) < 2:
        return []
    rng = generator(seed, "folds")  # or the folds would follow the file's order
    if groups is None:
        order = rng.permutation(len(y))
        return [order[held] for held in held_out_rows(y[order], FOLDS, on_source=False)]

    names, group_of_row = np.unique(groups, return_inverse=True)
    if len(names) < 2:
        return []
    group_of_row = rng.permutation(len(names))[group_of_row]
    counts = np.zeros((len(names), y.max() + 1), int)
    np.add.at(counts, (group_of_row, y), 1)
    fold_of_row = stratified_folds(counts.argmax(axis=1), FOLDS)[group_of_row]
    return [np.flatnonzero(fold_of_row == fold) for fold in np.unique(fold_of_row)]


def is_random_sample(y_source: Ints, y_labeled: Ints) -> bool:
    """Whether rows drawn at random, with the source's shares, could lack the classes these lack."""
    share_covered = np.isin(y_source, y_labeled).mean()
    return bool(share_covered ** len(y_labeled) >= UNLIKELY)


@dataclass(frozen=True)
class Estimate:
    """The true and the predicted classes of held-out rows. Every figure is in percent."""

    truth: Ints
    predicted: Ints
    n_groups: int | None = None

    @property
    def scores(self) -> dict[str, float]:
        return classification_scores(self.truth, self.predicted)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval of the accuracy. The rows of one group count as a single trial."""
        p, n = self.scores["accuracy"] / 100, self.n_groups or len(self.truth)
        pull = Z_95**2 / n
        centre = (p + pull / 2) / (1 + pull)
        radius = Z_95 * np.sqrt((p * (1 - p) + pull / 4) / n) / (1 + pull)
        return 100 * max(0.0, float(centre - radius)), 100 * min(1.0, float(centre + radius))

    @property
    def commonest_share(self) -> float:
        """The accuracy of always naming the commonest class."""
        return float(100 * np.bincount(self.truth).max() / len(self.truth))

    @property
    def mostly_missed(self) -> list[tuple[int, int, int]]:
        """Each class with under half of its rows found: the class, those found, and all of them."""
        total = np.bincount(self.truth)
        found = np.bincount(self.truth[self.truth == self.predicted], minlength=len(total))
        missed = np.flatnonzero(2 * found < total)
        largest_first = missed[np.argsort(-total[missed], kind="stable")]
        return [(int(at), int(found[at]), int(total[at])) for at in largest_first]


def validation_table(
    estimates: Mapping[str, Estimate], weights: Mapping[str, float]
) -> pd.DataFrame:
    """A row for each estimate. One that has no weight is that of the whole blend."""
    lines = []
    for name, estimate in estimates.items():
        scores, n_rows = estimate.scores, len(estimate.truth)
        figures = scores["accuracy"], *estimate.interval, n_rows, scores["balanced_accuracy"]
        lines.append((name, *figures, weights.get(name, 1.0)))
    return pd.DataFrame(lines, columns=COLUMNS)
