"""Choosing a method for a target that has a few labels, and estimating its accuracy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression

from hdarepro.methods.cdspp import CDSPP
from hdarepro.protocol.selection import Selection, held_out_rows
from hdarepro.protocol.training import Training
from hdarepro.usercode.adapters import PlainClassifier

FOLDS = 5

ZSCORES = ("zscore",)
UNIT_ZSCORES = ("zscore", "l2")


@dataclass(frozen=True)
class Contender:
    name: str
    make: Callable[[], Any]
    steps: tuple[str, ...]  # how its rows are standardised


@dataclass(frozen=True)
class Estimate:
    """The accuracy on some held-out rows, in percent."""

    accuracy: float
    n_rows: int

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval."""
        right = round(self.accuracy * self.n_rows / 100)
        low, high = binomtest(right, self.n_rows).proportion_ci(method="wilson")
        return 100 * float(low), 100 * float(high)


def contenders(has_same_features: bool) -> list[Contender]:
    """In the order in which they win ties: the one with more labeled rows behind it first."""
    found = [
        Contender("CDSPP", CDSPP, UNIT_ZSCORES),
        Contender("logistic regression on the target", lambda: _logistic("target"), ZSCORES),
    ]
    if has_same_features:
        both = Contender("logistic regression on both domains", lambda: _logistic("both"), ZSCORES)
        found.insert(0, both)
    return found


def estimate(contender: Contender, data: Training) -> Estimate | None:
    """By cross-validation on the labeled target rows. None if there are too few to hold out."""
    selection = Selection(lambda _: contender.make(), [{}], data)
    scores = selection.cross_validate(on_source=False, n_folds=FOLDS)
    if not scores or len(np.unique(data.y_labeled)) < 2:
        return None
    held = held_out_rows(data.y_labeled, FOLDS, on_source=False)
    return Estimate(scores[0], sum(map(len, held)))


def _logistic(train_on: str) -> PlainClassifier:
    return PlainClassifier(LogisticRegression(max_iter=1000), train_on)
