"""The default where no target row has a label.

A target whose mean differs from the source's is either measured differently, or has other shares
of the classes. Z-scoring it by its own mean cures the first and ruins the second: a batch of
healthy machines comes out mostly faulty. The rows cannot tell the two apart, so the user tells the
shares. Without them it hedges, and refuses where many labels would rest on that.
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
from hdarepro.protocol.draws import derive_seed

ON_SOURCE, ON_OWN, VOTE = "source's scale", "own scale", "vote"
MOSTLY = 0.5
MOST_IN_DOUBT = 0.15  # the share of the labels that may rest on the hedge
PLAINLY_APART = 0.9  # the share of a column's target values that lie beyond all of the source's
NO_SHIFT = 1e-12


def fit_without_labels(request: Request, on_step: OnStep) -> Fitted:
    """Fit classifiers on the source, and apply them on the scales that may be right."""
    if not request.data.columns.in_source:
        raise InputError(notes.nothing_shared(request.data))
    rows = prepare_rows(request, shared_only=True)
    if not rows.n_shared:
        raise InputError(
            "no target row has a label, so the domains need one feature space, but the step pca "
            "gives each its own; take pca out of `preprocess`, or label some target rows"
        )
    names, reason = _explanations(request, rows)
    step = partial(on_step, 2 + (VOTE in names))

    Z_source, n_classes = rows.source_scale(rows.X_source), len(rows.classes)
    classifiers = []
    forest = random_forest(request.seed, len(rows.classes))
    for classifier in logistic_regression(rows.n_shared), forest:
        step()
        member = ClassifierMember(classifier, rows.source_scale, n_classes)
        classifiers.append(member.fit(Z_source, rows.y_source))
    members: dict[str, Member] = {
        ON_SOURCE: OnScale(classifiers, rows.source_scale),
        ON_OWN: OnScale(classifiers, rows.own_scale),
    }
    if request.shares is not None:
        members[ON_OWN] = OnScale(classifiers, scale_for_shares(rows, request.shares))
    remarks = [reason]
    if VOTE in names:
        step()
        vote = Vote(random_state=derive_seed(request.seed, "vote"))
        vote.fit(Z_source, rows.y_source, rows.own_scale(rows.X_target))
        members[VOTE] = VoteMember(vote, rows.own_scale)
        remarks += [vote.note_] if vote.note_ else []

    on_target = {name: member.probabilities(rows.X_target) for name, member in members.items()}
    weights = dict.fromkeys(names, 1 / len(names))
    blend = Blend({name: members[name] for name in names}, weights, rows.classes)
    if request.scale == "auto" and request.shares is None and not request.has_steps:
        _refuse_a_guess(request, rows, blend.combine(on_target), on_target[ON_SOURCE])
        remarks += [notes.similar_shares()] if ON_OWN in names else []
    if request.metric == "balanced_accuracy":
        remarks.append(notes.BALANCED)
        if request.shares is None:
            blend.balance(on_target)
    elif request.shares is not None:
        # The root, since rough shares deserve half the trust that exact ones would.
        in_source = np.bincount(rows.y_source) / len(rows.y_source)
        blend.shares_ = np.sqrt(in_source / (request.shares + 0.001))
    if request.metric == "macro_f1":
        remarks.append("The metric macro_f1 has no effect without target labels.")
    labels = rows.classes[blend.combine(on_target).argmax(axis=1)]
    return Fitted("blend", blend, rows.preparation, labels, [*remarks, notes.NO_LABELS])


def scale_for_shares(rows: Rows, q: Floats) -> Scale:
    """The target's scale that gives it the mean and variance of a source with the shares q.

    On the source's scale, class k has the mean M_k and the variance V_k in each column, so that
    source would have m = Σ q_k M_k and v = Σ q_k (V_k + (M_k − m)²). The target, with the mean t
    and the variance u there, becomes m + (T − t) √((v + 0.01) / (u + 0.01)).
    """
    source, own = rows.source_scale, rows.own_scale
    Z, varies = source(rows.X_source), np.isfinite(source.deviation)
    m = q @ class_means(Z, rows.y_source, len(q))
    v = q @ class_means((Z - m) ** 2, rows.y_source, len(q))
    unit = np.where(varies, source.deviation, 1)
    u = (np.where(np.isfinite(own.deviation), own.deviation, 0) / unit) ** 2
    deviation = unit * np.sqrt((u + 0.01) / (v + 0.01))
    mean, deviation = own.mean - m * deviation, np.where(varies, deviation, np.inf)
    return Scale(mean, deviation, own.typical, np.minimum(own.limit, source.limit))


def _refuse_a_guess(request: Request, rows: Rows, hedged: Floats, as_measured: Floats) -> None:
    """Refuse labels that differ much from those that assume nothing, unless the rows show why."""
    in_doubt = hedged.argmax(axis=1) != as_measured.argmax(axis=1)
    S, T = rows.source_scale(rows.X_source), rows.source_scale(rows.X_target)
    is_beyond = (S.min(axis=0) > T) | (S.max(axis=0) < T)
    if in_doubt.mean() > MOST_IN_DOUBT and is_beyond.mean(axis=0).max() <= PLAINLY_APART:
        raise notes.question_of_shares(request.data, int(in_doubt.sum()))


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
    if request.shares is not None:
        classifiers += ", with the shares that were given"
    if takes_source_scale(request, rows):
        return [ON_SOURCE], f"{classifiers}. {notes.on_source_scale(request)}"
    rows.target_scale(on_source=False)  # refuses a single row
    if request.shares is not None:
        return [ON_OWN], f"{classifiers}, and the target on the scale that those imply."
    if request.has_steps:
        if "zscore" in (*rows.preparation.steps, *rows.own_scale.steps):  # as the vote would
            return [ON_OWN, VOTE], f"{with_vote}."
        return [ON_OWN], f"{classifiers}."
    if request.scale == "own":
        return [ON_OWN, VOTE], f"{with_vote}, with each domain on its own scale, as asked."
    if np.isinf(rows.own_scale.deviation).all():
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
