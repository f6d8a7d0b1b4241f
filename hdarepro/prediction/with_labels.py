"""The default where some target rows have labels: a blend of four members, weighed on folds.

A few labels cannot tell which method is best, so none is picked. A member's weight is

    prior · exp(−√n · b),

where b is its Brier score on held-out labeled rows, and n the number of labeled rows.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy.special import softmax
from scipy.stats import mannwhitneyu

from hdarepro.arrays import Floats, Ints
from hdarepro.errors import InputError
from hdarepro.methods import CDSPP
from hdarepro.methods.poisson import NeighborGraph, spread_labels
from hdarepro.numerics.rows import one_hot
from hdarepro.prediction import notes
from hdarepro.prediction.blend import (
    FOREST,
    LOGISTIC,
    TREES,
    Blend,
    ClassifierMember,
    ConstantMember,
    Member,
    ScoreMember,
    logistic_regression,
    random_forest,
)
from hdarepro.prediction.estimate import (
    Estimate,
    lack_too_many_classes,
    lie_together,
    make_folds,
    validation_table,
)
from hdarepro.prediction.model import Fitted, OnStep
from hdarepro.prediction.preparation import Rows, Scale, prepare_rows, takes_source_scale
from hdarepro.prediction.request import Request

NAME = "blend"
POISSON, PROJECTION = "Poisson", "CDSPP"
TREES_IN_A_FOLD = 20
HEAVIEST_TARGET_ROW = 10
UNPAIRED_PRIOR = 0.3  # of the members that make nothing of shared columns, where there are some


def fit_with_labels(request: Request, on_step: OnStep) -> Fitted:
    """Fit each member on the folds and on all labels, weigh the members, and estimate."""
    rows = prepare_rows(request, shared_only=False)
    y, groups, has_shared = rows.y_labeled, request.groups, rows.n_shared > 0
    folds = make_folds(y, len(rows.classes), groups, request.seed)

    on_source_scale = takes_source_scale(request, rows)
    target_scale = rows.target_scale(on_source_scale)
    lack_classes = lack_too_many_classes(rows.y_source, y)
    avoid_classes = lack_classes and has_shared and labels_avoid_classes(rows, target_scale)
    trainer = Trainer(rows, target_scale, request.seed, marks_target=not avoid_classes)

    names = [LOGISTIC, FOREST]
    if len(np.unique(y)) > 1 and not (lack_classes and has_shared):
        names += [POISSON, PROJECTION]  # they never predict a class that has no target label
    step = partial(on_step, len(names) * (len(folds) + 1))
    members, on_target, held_out = {}, {}, {}
    for name in names:
        try:
            held_out[name] = trainer.cross_validate(name, folds, step)
            step()
            members[name], on_target[name] = trainer.fit(name, np.arange(len(y)), TREES)
        except InputError as error:
            # Poisson refuses a target of equal rows, and CDSPP domains with no class in common.
            if isinstance(error, MemoryError) or name in (LOGISTIC, FOREST):
                raise

    held = np.concatenate([np.empty(0, int), *folds])
    briers = {name: brier_score(held_out[name], y[held]) for name in members}
    blend = Blend(members, member_weights(briers, len(y), has_shared), rows.classes)
    if request.metric == "balanced_accuracy":
        blend.balance(on_target)

    remarks, estimates = [notes.blend_of(blend.weights_, request.metric)], {}
    if on_source_scale:
        remarks.append(notes.on_source_scale(request))
    if lie_together(rows.labeled, len(rows.X_target)):
        remarks.append(notes.LIE_TOGETHER)
    elif avoid_classes or (lack_classes and not has_shared and not request.data.labeled.all()):
        remarks.append(notes.AVOID_CLASSES)
    elif not folds:
        remarks.append(notes.too_few_labels(groups))
    else:
        n_groups = len(np.unique(groups.target[held]))
        by_name = {NAME: blend.combine(held_out)} | {name: held_out[name] for name in members}
        for name, probabilities in by_name.items():
            estimates[name] = Estimate(y[held], probabilities.argmax(axis=1), n_groups)
        remarks += notes.accuracy(request, estimates[NAME])
    remarks.append(notes.classes_without_label(request.data, has_shared))
    labels = rows.classes[blend.combine(on_target).argmax(axis=1)]
    validation = validation_table(estimates, blend.weights_)
    return Fitted(NAME, blend, rows.preparation, labels, remarks, validation)


def labels_avoid_classes(rows: Rows, target_scale: Scale) -> bool:
    """Whether the unlabeled rows look more like the classes without a label than the labeled do.

    That tells the first rows of a sorted file from a random sample of a target without them.
    """
    if len(rows.labeled) == len(rows.X_target) or len(np.unique(rows.y_source)) < 2:
        return False
    classifier = logistic_regression(rows.n_shared)
    classifier.fit(rows.source_scale.first(rows.n_shared)(rows.X_source), rows.y_source)
    probabilities = classifier.predict_proba(target_scale.first(rows.n_shared)(rows.X_target))
    likeness = probabilities[:, ~np.isin(classifier.classes_, rows.y_labeled)].sum(axis=1)
    unlabeled, labeled = np.delete(likeness, rows.labeled), likeness[rows.labeled]
    return bool(mannwhitneyu(unlabeled, labeled, alternative="greater").pvalue < 0.01)


def brier_score(probabilities: Floats, y: Ints) -> float:
    """The squared error of a row's probabilities, averaged over the rows; 0 without any."""
    errors = probabilities - one_hot(y, probabilities.shape[1])
    return float(np.sum(errors**2) / max(len(y), 1))


def member_weights(briers: dict[str, float], n_labeled: int, has_shared: bool) -> dict[str, float]:
    """The more labels there are, the more a better Brier score counts."""
    logs = []
    for name, brier in briers.items():
        prior = UNPAIRED_PRIOR if has_shared and name in (POISSON, PROJECTION) else 1
        logs.append(np.log(prior) - np.sqrt(n_labeled) * brier)
    return dict(zip(briers, softmax(logs).tolist(), strict=True))


@dataclass(frozen=True)
class MarkedAsTarget:
    """Scales target rows, and adds a column of ones, which is 0 in source rows."""

    scale: Scale

    def __call__(self, X: Floats) -> Floats:
        return np.column_stack([self.scale(X), np.ones(len(X))])


class Trainer:
    """Fits any member on some of the labeled target rows. The others count as unlabeled.

    Without `marks_target`, the classifiers take labeled target rows for source rows like any
    other, and so cannot learn that the target has only the labeled classes.
    """

    def __init__(self, rows: Rows, target_scale: Scale, seed: int, marks_target: bool) -> None:
        self.rows, self.target_scale, self.seed = rows, target_scale, seed
        self.marks_target = marks_target
        self.n_classes = len(rows.classes)
        self.unit_scale = rows.own_scale.then("l2")

    def cross_validate(self, name: str, folds: list[Ints], step: Callable[[], object]) -> Floats:
        """The member's probabilities for each fold's rows in turn, fitted without their labels."""
        parts: list[Floats] = [np.empty((0, self.n_classes))]
        for held in folds:
            step()
            kept = np.delete(np.arange(len(self.rows.labeled)), held)
            _, on_target = self.fit(name, kept, TREES_IN_A_FOLD)
            parts.append(on_target[self.rows.labeled[held]])
        return np.vstack(parts)

    def fit(self, name: str, kept: Ints, n_trees: int) -> tuple[Member, Floats]:
        """The member that learns from these labeled rows, and its probabilities for the target."""
        rows = self.rows
        labeled, y = rows.labeled[kept], rows.y_labeled[kept]
        is_pooled = name in (LOGISTIC, FOREST) and rows.n_shared > 0
        seen = np.union1d(y, rows.y_source) if is_pooled else np.unique(y)
        member: Member
        if len(seen) == 1:
            member = ConstantMember(int(seen[0]), self.n_classes)
        elif name == POISSON:
            return self._poisson(labeled, y)
        elif name == PROJECTION:
            return self._cdspp(labeled, y)
        else:
            member = self._classifier(name, labeled, y, n_trees)
        return member, member.probabilities(rows.X_target)

    def _classifier(self, name: str, labeled: Ints, y: Ints, n_trees: int) -> Member:
        """Logistic regression or the forest, on the source too where columns are shared."""
        rows, n_shared = self.rows, self.rows.n_shared
        if name == LOGISTIC:
            classifier = logistic_regression(n_shared or rows.X_target.shape[1])
            source_scale, target_scale = rows.source_scale.first(n_shared), self.target_scale
        else:
            classifier = random_forest(self.seed, self.n_classes, n_trees)
            common = self._common_scale
            source_scale = replace(common, typical=rows.source_scale.typical[:n_shared])
            target_scale = rows.own_scale.starting_with(common)
            target_scale = replace(target_scale, typical=self.target_scale.typical)
        if not n_shared:
            member = ClassifierMember(classifier, target_scale, self.n_classes)
            return member.fit(target_scale(rows.X_target[labeled]), y)

        view: Callable[[Floats], Floats] = target_scale.first(n_shared)
        weight = 1.0
        if self.marks_target:
            view = MarkedAsTarget(target_scale)
            weight = np.clip(len(rows.X_source) / (2 * len(y)), 1, HEAVIEST_TARGET_ROW)
        X_labeled = view(rows.X_target[labeled])
        X_source = np.zeros((len(rows.X_source), X_labeled.shape[1]))
        X_source[:, :n_shared] = source_scale(rows.X_source)
        return ClassifierMember(classifier, view, self.n_classes).fit(
            np.vstack([X_source, X_labeled]),
            np.concatenate([rows.y_source, y]),
            np.repeat([1, weight], [len(X_source), len(y)]),
        )

    def _poisson(self, labeled: Ints, y: Ints) -> tuple[Member, Floats]:
        scorer, scores = spread_labels(self._graph, self._unit_target, labeled, y, self.n_classes)
        member = ScoreMember.calibrated(scorer.scores, self.unit_scale, y, scores)
        return member, member.from_scores(scores)

    def _cdspp(self, labeled: Ints, y: Ints) -> tuple[Member, Floats]:
        rows, X = self.rows, self._unit_target
        X_source = rows.source_scale.then("l2")(rows.X_source)
        method = CDSPP().fit(X_source, rows.y_source, np.delete(X, labeled, axis=0), X[labeled], y)
        score = partial(_scores_of_every_class, method, self.n_classes)
        scores = score(X)
        member = ScoreMember.calibrated(score, self.unit_scale, y, scores)
        return member, member.from_scores(scores)

    @cached_property
    def _common_scale(self) -> Scale:
        """One scale for both domains. To a forest that is as good as none, and safe in float32."""
        rows, n_shared = self.rows, self.rows.n_shared
        if not n_shared:
            return rows.source_scale.first(0)
        return Scale.of(np.vstack([rows.X_source[:, :n_shared], rows.X_target[:, :n_shared]]))

    @cached_property
    def _unit_target(self) -> Floats:
        return self.unit_scale(self.rows.X_target)

    @cached_property
    def _graph(self) -> NeighborGraph:
        return NeighborGraph(self._unit_target)


def _scores_of_every_class(method: CDSPP, n_classes: int, X: Floats) -> Floats:
    """A fold may lack a class that only the target has."""
    scores = np.zeros((len(X), n_classes))
    scores[:, method.classes_] = method.class_scores(X)
    return scores
