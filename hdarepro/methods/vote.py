"""A vote of five methods, for a target whose lack of labels leaves no way to choose among them."""

from copy import copy
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from hdarepro.arrays import Floats, Ints
from hdarepro.errors import InputError
from hdarepro.methods.base import Seed, Sizes, dense_bytes, random_generator
from hdarepro.methods.base.unsupervised import DomainScorer, SharedWork
from hdarepro.methods.easytl import EasyTL
from hdarepro.methods.jgsa import JGSA
from hdarepro.methods.meda import MEDA
from hdarepro.methods.spl import SPL
from hdarepro.numerics.rows import one_hot, unit_rows

BIBTEX = """\
@article{kittler1998combining,
  author = {Kittler, Josef and Hatef, Mohamad and Duin, Robert P. W. and Matas, Jiri},
  title = {On Combining Classifiers},
  journal = {IEEE Transactions on Pattern Analysis and Machine Intelligence},
  volume = {20},
  number = {3},
  pages = {226--239},
  year = {1998},
}"""


@dataclass(eq=False, repr=False)
class SourceLogistic(DomainScorer):
    """The member that does not adapt: logistic regression on unit rows, with C = 1."""

    heading = "logistic regression"

    def _adapt(self, work: SharedWork) -> None:
        self.model_ = LogisticRegression(max_iter=1000).fit(unit_rows(work.X_source), work.y_source)

    def _classify(self, Z: Floats) -> Floats:
        return self.model_.predict_proba(unit_rows(Z))


# In the order in which they win ties.
MEMBERS: tuple[DomainScorer, ...] = (MEDA(mu=0.5), SPL(), JGSA(), EasyTL(), SourceLogistic())


@dataclass(eq=False, repr=False)
class Vote(DomainScorer):
    """The label that most of MEDA, SPL, JGSA, EasyTL and a logistic regression give.

    The members see each domain z-scored by its own mean and deviation. Among tied labels, that of
    the earliest member wins. A class's score is its number of votes, plus a fraction that breaks
    ties so. There is nothing to tune.

    Parameters
    ----------
    max_rows : int, default=3000
        The most rows of each domain that MEDA and JGSA fit on, since they compare all pairs of
        rows. Beyond it they fit on a random sample, and predict the rest. The source's sample
        keeps the classes' shares, and a row of every class.
    random_state : int, RandomState or None, default=0
        The seed of that sample.

    Attributes
    ----------
    members_ : dict
        The fitted members, by heading.
    note_ : str or None
        A sentence that states the sample, or None if every member saw every row.

    References
    ----------
    Kittler, Hatef, Duin and Matas, On combining classifiers, TPAMI 20(3), 1998.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> from hdarepro.methods import Vote
    >>> X, y = load_wine(return_X_y=True)
    >>> X_target = 10 * X[1::2] + 3  # the same features, in other units
    >>> model = Vote().fit(X[::2], y[::2], X_unlabeled=X_target)
    >>> model.score(X_target, y[1::2]) > 0.9
    True
    """

    max_rows: Annotated[int, Field(ge=2)] = 3000
    random_state: Seed = 0

    id = "vote"
    heading = "Vote"
    citation = "Majority rule: Kittler, Hatef, Duin and Matas, TPAMI 1998; cite the members too"
    bibtex = BIBTEX
    scales_each_domain = True

    def memory_needed(self, sizes: Sizes) -> int:
        sample = sizes._replace(
            n_source=min(sizes.n_source, self.max_rows),
            n_labeled=0,
            n_unlabeled=min(sizes.n_labeled + sizes.n_unlabeled, self.max_rows),
        )
        members = (each.memory_needed(sample if _on_sample(each) else sizes) for each in MEMBERS)
        return max(members) + dense_bytes(sizes, copies=2, squares=0)

    def _adapt(self, work: SharedWork) -> None:
        for domain, X in ("source", work.X_source), ("target", work.X_target):
            if not np.ptp(X, axis=0).any():
                raise InputError(
                    f"Vote z-scores each domain, so it needs {domain} rows that differ"
                )
        self.source_scaler_ = StandardScaler().fit(work.X_source)
        self.target_scaler_ = StandardScaler().fit(work.X_target)
        X_source, y = self._project(work.X_source, source=True), work.y_source
        X_target = self._project(work.X_target, source=False)

        rng = random_generator(self.random_state)
        source_rows = stratified_sample(y, self.max_rows, rng)
        target_rows = np.sort(rng.permutation(len(X_target))[: self.max_rows])
        self.note_ = None
        if len(source_rows) < len(X_source) or len(target_rows) < len(X_target):
            self.note_ = (
                f"MEDA and JGSA were fitted on a random {len(source_rows):,} of the "
                f"{len(X_source):,} source rows and {len(target_rows):,} of the "
                f"{len(X_target):,} target rows; the other members used all."
            )

        self.members_: dict[str, DomainScorer] = {}
        for member in map(copy, MEMBERS):
            if _on_sample(member):
                data = X_source[source_rows], y[source_rows], X_target[target_rows]
            else:
                data = X_source, y, X_target
            self.members_[member.heading] = member.fit(*data)

    def _project(self, X: Floats, *, source: bool) -> Floats:
        scaler = self.source_scaler_ if source else self.target_scaler_
        return (X - scaler.mean_) / scaler.scale_

    def _domain_scores(self, X: Floats, *, source: bool) -> Floats:
        Z = self._project(X, source=source)
        ballots = [
            member._domain_scores(Z, source=source).argmax(axis=1)
            for member in self.members_.values()
        ]
        return tally(ballots, len(self.classes_))


def _on_sample(member: DomainScorer) -> bool:
    return isinstance(member, MEDA | JGSA)


def tally(ballots: list[Ints], n_classes: int) -> Floats:
    """Rows x classes. Member i's vote weighs 1 + 2⁻ⁱ, for i from 1.

    The fractions sum to less than a vote, and each is more than all later ones together.
    """
    weighted = [(1 + 0.5**i) * one_hot(labels, n_classes) for i, labels in enumerate(ballots, 1)]
    return np.sum(weighted, axis=0)


def stratified_sample(y: Ints, size: int, rng: np.random.Generator) -> Ints:
    """Up to `size` rows, in order, with the classes in proportion. Every class has at least one."""
    classes, place = np.unique(y), np.empty(len(y))
    for label in classes:
        rows = np.flatnonzero(y == label)
        place[rows] = rng.permutation(len(rows)) / len(rows)
    return np.sort(np.argsort(place, kind="stable")[: max(size, len(classes))])
