"""Holding out labeled target rows, and what the accuracy on them says."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import beta, hypergeom

from hdarepro.arrays import Ints
from hdarepro.datasets.groups import Groups
from hdarepro.protocol.draws import generator
from hdarepro.protocol.scores import classification_scores
from hdarepro.protocol.selection import held_out_rows

FOLDS = 5
UNLIKELY = 0.001  # Random labels are taken for others once in so many draws.

COLUMNS = ["method", "accuracy", "low", "high", "rows", "balanced_accuracy", "weight"]


def make_folds(y: Ints, n_classes: int, groups: Groups, seed: int) -> list[Ints]:
    """The labeled rows of each fold, less those that the source holds. Groups stay together.

    Where some classes have no label, the share of rows that are alone in their class estimates how
    many rows those classes have (Good 1953), so they are held out too, and count where missed.
    """
    # Shuffled, or the folds would follow the file's order.
    rows = generator(seed, "folds").permutation(np.flatnonzero(~groups.in_source))
    if len(np.unique(y)) < 2 or len(np.unique(groups.target[rows])) < 2:
        return []
    keeps_lone = len(np.unique(y)) == n_classes
    return [rows[held] for held in held_out_rows(y[rows], FOLDS, keeps_lone, groups.target[rows])]


def lie_together(labeled: Ints, n_rows: int) -> bool:
    """Whether the labeled rows make fewer runs, or span less of the file, than random ones."""
    n, n_runs = len(labeled), 1 + np.sum(np.diff(labeled) > 1)
    span = (np.ptp(labeled) + 1) / n_rows
    return bool(
        min(hypergeom.cdf(n_runs, n_rows, n_rows - n + 1, n), n * span ** (n - 1)) < UNLIKELY
    )


def lack_too_many_classes(y_source: Ints, y_labeled: Ints) -> bool:
    """Whether random rows with the source's shares would hardly leave so much without a label."""
    shares = np.bincount(y_source) / len(y_source)
    lacking = np.delete(shares, y_labeled[y_labeled < len(shares)]).sum()
    draws = generator(0, "labels").multinomial(len(y_labeled), shares, size=int(2 / UNLIKELY))
    return bool(np.mean((draws == 0) @ shares >= lacking - 1e-9) < UNLIKELY)


@dataclass(frozen=True)
class Estimate:
    """The true and the predicted classes of held-out rows. Every figure is in percent."""

    truth: Ints
    predicted: Ints
    n_groups: int

    @property
    def scores(self) -> dict[str, float]:
        return classification_scores(self.truth, self.predicted)

    @property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's 95% interval of the accuracy. A group is one row.

        Each held-out row also trains the other folds, so rows tend to be right or wrong in pairs.
        Two therefore count as one trial.
        """
        n = self.n_groups / 2
        right = n * self.scores["accuracy"] / 100
        ends = beta.ppf([0.025, 0.975], [right, right + 1], [n - right + 1, n - right])
        low, high = 100 * np.where(np.isnan(ends), [0, 1], ends)
        return float(low), float(high)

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
