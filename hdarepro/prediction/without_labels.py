"""The default where no target row has a label: a hedge between two explanations of the shift.

A target whose mean differs from the source's is either measured differently, or has other shares
of the classes. Z-scoring it by its own mean cures the first and ruins the second: a batch of
healthy machines comes out mostly faulty. No rule can always tell the two apart.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.optimize import nnls

from hdarepro.arrays import Floats, Ints
from hdarepro.errors import InputError
from hdarepro.methods import Vote
from hdarepro.numerics.rows import class_means
from hdarepro.prediction import notes
from hdarepro.prediction.blend import (
    FOREST,
    LOGISTIC,
    Blend,
    ClassifierMember,
    Member,
    VoteMember,
    logistic_regression,
    random_forest,
)
from hdarepro.prediction.model import Fitted, OnStep
from hdarepro.prediction.preparation import Rows, Scale, prepare_rows, takes_source_scale
from hdarepro.prediction.request import Request
from hdarepro.protocol.seeds import derive_seed

ON_SOURCE, ON_OWN, VOTE = "source's scale", "own scale", "vote"
MOSTLY = 0.5
DOUBTFUL_SHARE = 0.1  # of the rows, on which the two explanations disagree
NO_SHIFT = 1e-12


def fit_without_labels(request: Request, on_step: OnStep) -> Fitted:
    """Fit classifiers on the source, and apply them on the scales that may be right."""
    if not request.data.columns.shared:
        raise InputError(notes.nothing_shared(request.data))
    rows = prepare_rows(request, shared_only=True)
    if not rows.n_shared:
        raise InputError(
            "no target row has a label, so the domains need one feature space, but the step pca "
            "gives each its own; take pca out of `preprocess`, or label some target rows"
        )
    names, reason = _explanations(request, rows)
    step = partial(on_step, 2 + (len(Vote.member_names) if VOTE in names else 0))

    Z_source, n_classes = rows.source_scale(rows.X_source), len(rows.classes)
    classifiers = []
    for classifier in logistic_regression(rows.n_shared), random_forest(request.seed):
        step()
        member = ClassifierMember(classifier, rows.source_scale, n_classes)
        classifiers.append(member.fit(Z_source, rows.y_source))
    members: dict[str, Member] = {
        ON_SOURCE: OnScale(classifiers, rows.source_scale),
        ON_OWN: OnScale(classifiers, rows.own_scale),
    }
    remarks = [reason]
    if VOTE in names:
        vote = Vote(random_state=derive_seed(request.seed, "vote"))
        vote.fit(rows.X_source, rows.y_source, rows.X_target, progress=lambda _: step())
        members[VOTE] = VoteMember(vote)
        remarks += [vote.note_] if vote.note_ else []

    on_target = {name: member.probabilities(rows.X_target) for name, member in members.items()}
    weights = dict.fromkeys(names, 1 / len(names))
    blend = Blend({name: members[name] for name in names}, weights, rows.classes)
    if request.metric == "balanced_accuracy":
        blend.balance(on_target)
        remarks.append(notes.BALANCED)
    elif request.metric != "accuracy":
        remarks.append(f"The metric {request.metric} has no effect without target labels.")

    n_rows = len(rows.X_target)
    n_disputed = np.sum(on_target[ON_SOURCE].argmax(axis=1) != on_target[ON_OWN].argmax(axis=1))
    is_open = request.scale == "auto" and not request.has_steps and n_rows > 1
    if is_open and n_disputed > DOUBTFUL_SHARE * n_rows:
        remarks.append(notes.two_explanations(int(n_disputed), n_rows))
    labels = rows.classes[blend.combine(on_target).argmax(axis=1)]
    return Fitted("blend", blend, rows.preparation, labels, [*remarks, notes.NO_LABELS])


def explained_by_shares(Z_source: Floats, y_source: Ints, Z_target: Floats) -> float:
    """How much of the target's shift other shares of the classes could explain, from 0 to 1.

    Both domains are on the source's scale. With μ the target's mean and M the class means, it is
    1 − ‖μ − Mᵀπ‖² / ‖μ‖² for the best shares π.
    """
    mean = Z_target.mean(axis=0)
    shift = mean @ mean
    if shift < NO_SHIFT:
        return 0.0
    offsets = (class_means(Z_source, y_source, y_source.max() + 1) - mean).T
    # The w ≥ 0 that minimises ‖offsets w‖² + (Σw − 1)² is a multiple of the best π.
    system = np.vstack([offsets / np.abs(offsets).max(), np.ones(offsets.shape[1])])
    multiple, _ = nnls(system, np.append(np.zeros(len(offsets)), 1))
    residual = offsets @ (multiple / multiple.sum())
    return float(1 - residual @ residual / shift)


def _explanations(request: Request, rows: Rows) -> tuple[list[str], str]:
    """The members to average, and the sentence that says which and why."""
    classifiers = f"Method: {LOGISTIC} and a {FOREST}"
    with_vote = f"Method: {LOGISTIC}, a {FOREST} and the vote of five adaptation methods"
    if takes_source_scale(request, rows):
        return [ON_SOURCE], f"{classifiers}. {notes.on_source_scale(request)}"
    rows.target_scale(on_source=False)  # refuses a single row
    if request.has_steps:
        if "zscore" in (*rows.preparation.steps, *rows.own_scale.steps):  # as the vote would
            return [ON_OWN, VOTE], f"{with_vote}."
        return [ON_OWN], f"{classifiers}."
    if request.scale == "own":
        return [ON_OWN, VOTE], f"{with_vote}, with each domain on its own scale, as asked."
    if not np.ptp(rows.X_target, axis=0).any():
        return [
            ON_SOURCE
        ], f"{classifiers}, on the source's scale: the target's rows are all equal."
    Z_source, Z_target = rows.source_scale(rows.X_source), rows.source_scale(rows.X_target)
    if explained_by_shares(Z_source, rows.y_source, Z_target) > MOSTLY:
        why = "other shares of the classes explain most of how the target differs"
        return [ON_SOURCE], f"{classifiers}, on the source's scale, since {why}."
    return [ON_SOURCE, ON_OWN, VOTE], f"{with_vote}, on the source's scale and the target's own."


@dataclass(frozen=True)
class OnScale:
    """The mean of the source's classifiers, for target rows on one scale."""

    classifiers: list[ClassifierMember]
    scale: Scale

    def probabilities(self, X: Floats) -> Floats:
        rescaled = (replace(member, view=self.scale) for member in self.classifiers)
        return np.mean([member.probabilities(X) for member in rescaled], axis=0)
