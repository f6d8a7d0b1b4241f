"""A weighted mean of several members' probabilities, and the kinds of member."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
from scipy.special import softmax
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.methods import Vote
from hdarepro.prediction.preparation import Scale
from hdarepro.protocol.draws import derive_seed

Forest: TypeAlias = RandomForestClassifier | ExtraTreesClassifier

LOGISTIC, FOREST = "logistic regression", "random forest"
TREES = 100
SHARPNESS = 1.5  # of the softmax that turns scores into probabilities
LEAST_SHARE = 0.02  # Balancing raises no class more than it would one of this share.
MANY_CLASSES = 100
MANY_ENTRIES = 1_000_000  # From here on, a forest is worth growing on every core.


class Member(Protocol):
    def probabilities(self, X: Floats) -> Floats:
        """Rows x classes, for prepared target rows."""


@dataclass(eq=False)
class Blend:
    """The default method: the weighted mean of its members' probabilities.

    Attributes
    ----------
    members_ : dict
        The fitted members, by name.
    weights_ : dict
        Each member's weight. They sum to 1.
    classes_ : ndarray
        The labels, in the order of the probabilities' columns.
    shares_ : ndarray or None
        What each class's probability is divided by, to allow for the target's shares.
    """

    members_: dict[str, Member]
    weights_: dict[str, float]
    classes_: Labels
    shares_: Floats | None = None

    def balance(self, on_target: dict[str, Floats]) -> None:
        """Treat the classes as equally common, given each member's probabilities for the target."""
        self.shares_ = np.maximum(self.combine(on_target).mean(axis=0), LEAST_SHARE)

    def combine(self, by_member: dict[str, Floats]) -> Floats:
        """The blend's probabilities, from its members'."""
        mean = np.sum([weight * by_member[name] for name, weight in self.weights_.items()], axis=0)
        if self.shares_ is not None:
            mean /= self.shares_
        return mean / mean.sum(axis=1, keepdims=True)

    def predict_proba(self, X: Floats) -> Floats:
        return self.combine({name: each.probabilities(X) for name, each in self.members_.items()})

    def predict(self, X: Floats) -> Labels:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def logistic_regression(width: int) -> LogisticRegression:
    """The more columns there are, the stronger its penalty."""
    return LogisticRegression(C=min(1, 10 / width), max_iter=1000)


def random_forest(seed: int, n_classes: int, n_trees: int = TREES) -> Forest:
    """Every threshold that a tree tries, and every leaf, costs a number for each class.

    So among many classes the thresholds are drawn at random, and a leaf takes several rows.
    """
    kind = RandomForestClassifier if n_classes <= MANY_CLASSES else ExtraTreesClassifier
    leaf = ceil(n_classes / MANY_CLASSES)
    return kind(n_trees, min_samples_leaf=leaf, random_state=derive_seed(seed, "forest"))


@dataclass(frozen=True)
class ClassifierMember:
    """A scikit-learn classifier, which may have seen only some of the classes."""

    classifier: Any
    view: Callable[[Floats], Floats]  # from prepared target rows to those that it takes
    n_classes: int

    def fit(self, X: Floats, y: Ints, weights: Floats | None = None) -> Self:
        is_forest = isinstance(self.classifier, Forest)
        if is_forest and X.size >= MANY_ENTRIES:
            self.classifier.n_jobs = -1
        self.classifier.fit(X, y, sample_weight=weights)
        if is_forest:
            self.classifier.n_jobs = None  # threads would add the trees' answers in any order
        return self

    def probabilities(self, X: Floats) -> Floats:
        found = np.zeros((len(X), self.n_classes))
        found[:, self.classifier.classes_] = self.classifier.predict_proba(self.view(X))
        return found


@dataclass(frozen=True)
class ScoreMember:
    """A method that gives scores, made into probabilities. A class without a label gets 0."""

    score: Callable[[Floats], Floats]
    view: Scale
    has_label: np.ndarray  # for each class
    spread: float  # the scores' one deviation over the target

    @classmethod
    def calibrated(
        cls, score: Callable[[Floats], Floats], view: Scale, y: Ints, on_target: Floats
    ) -> Self:
        """The member for a method that learned from the labels y, and scores the target so."""
        has_label = np.isin(np.arange(on_target.shape[1]), y)
        kept = on_target[:, has_label]
        centred = kept - kept.mean(axis=1, keepdims=True)
        return cls(score, view, has_label, float(centred.std()) or 1.0)

    def from_scores(self, scores: Floats) -> Floats:
        return softmax(np.where(self.has_label, SHARPNESS * scores / self.spread, -np.inf), axis=1)

    def probabilities(self, X: Floats) -> Floats:
        return self.from_scores(self.score(self.view(X)))


@dataclass(frozen=True)
class VoteMember:
    """Each class's share of the vote's ballots."""

    vote: Vote
    view: Scale

    def probabilities(self, X: Floats) -> Floats:
        ballots = np.floor(self.vote.class_scores(self.view(X)))  # the fraction only breaks ties
        return ballots / len(self.vote.members_)


@dataclass(frozen=True)
class ConstantMember:
    """All that can be learned from labels of one class."""

    label: int
    n_classes: int

    def probabilities(self, X: Floats) -> Floats:
        return np.tile(np.eye(self.n_classes)[self.label], (len(X), 1))
