"""Fitting one model on a user's two domains, in this process."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from hdarepro.config.spec import Column
from hdarepro.datasets.preprocess import Preprocessing
from hdarepro.errors import InputError, located
from hdarepro.methods import METHODS, Vote
from hdarepro.methods.base import Setting, Sizes, unmet_requirement
from hdarepro.planning.columns import prepare, users_code
from hdarepro.planning.pairs import feature_difference
from hdarepro.prediction.choice import UNIT_ZSCORES, ZSCORES, Estimate, contenders, estimate
from hdarepro.prediction.model import Model
from hdarepro.prediction.notes import fit_notes, validation_table
from hdarepro.prediction.request import FitRequest
from hdarepro.protocol.seeds import generator, seed_global_generators
from hdarepro.protocol.selection import Selection, candidates_of
from hdarepro.protocol.training import Training
from hdarepro.usercode.output_checks import checked_embeddings

# Called as each step starts, with the number of steps.
OnStep = Callable[[int], object]


@dataclass
class Fitting:
    """The three ways from a request to a model: `voted`, `chosen` and `named`."""

    request: FitRequest
    seed: int
    on_step: OnStep
    _training: dict[tuple[str, ...], tuple[Training, Preprocessing]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.data = self.request.data
        self.difference = feature_difference(self.data.source, self.data.target)
        rng = generator(self.seed, "row order")  # or the folds would follow the files' order
        self._source_order = rng.permutation(len(self.data.source.y))
        self._labeled_order = rng.permutation(len(self.data.target.y))

    def voted(self) -> Model:
        if self.difference:
            raise InputError(
                f"the features differ ({self.difference}) and no target row has a label. Nothing "
                "then ties the target's features to the classes, so no method can do better than "
                "a guess. Label a few target rows of each class, or keep only the features that "
                "both domains have, under the same names"
            )
        training, _ = self._rows(())
        n_steps = len(Vote.member_names) + 1
        vote = Vote(random_state=self.seed)
        training.call(partial(vote.fit, progress=lambda _: self.on_step(n_steps)))
        self.on_step(n_steps)
        name = f"the vote of {', '.join(Vote.member_names)}"
        return self._model(name, vote, (), "since no target row has a label")

    def chosen(self) -> Model:
        options, estimates = contenders(has_same_features=not self.difference), {}
        for contender in options:
            self.on_step(len(options) + 1)
            if found := estimate(contender, self._rows(contender.steps)[0]):
                estimates[contender.name] = found
        self.on_step(len(options) + 1)
        best, reason = options[0], "the default where there are too few labels to compare methods"
        if validated := [contender for contender in options if contender.name in estimates]:
            best = max(validated, key=lambda contender: estimates[contender.name].accuracy)
            reason = "picked by cross-validation on the labeled target rows"
        self._rows(best.steps)[0].call((method := best.make()).fit)
        return self._model(best.name, method, best.steps, reason, estimates)

    def named(self, name: str, column: Column) -> Model:
        if column.predictions or column.control or column.is_oracle:
            raise InputError(f"{name} is a control, an oracle or a file; name a plain method")
        with located(name):
            prepared = prepare(name, column, self.request.folder)
        has_one_space = getattr(prepared.model, "setting", None) == Setting.HOMOGENEOUS
        steps = ZSCORES if has_one_space or column.train_on else UNIT_ZSCORES
        training, _ = self._rows(steps)
        sizes = _sizes(training)
        if unmet := unmet_requirement(prepared.model, sizes):
            fitting = [key for key, cls in METHODS.items() if not unmet_requirement(cls(), sizes)]
            raise InputError(
                f"{name} needs {unmet}; methods that fit: {', '.join(fitting) or 'none'}"
            )
        recipe, reason = prepared.recipe_for(sizes), "as asked"
        make = partial(recipe.make, seed=self.seed)
        self.on_step(1)
        seed_global_generators(self.seed)
        with users_code(recipe.factory):
            if search := recipe.search:
                selection = Selection(
                    make, candidates_of(search.grid), training, self.request.metric
                )
                ranking = selection.cross_validate(search.by == "source_cv", search.folds)
                index, method = selection.fit_best(ranking)
                reason += f", with {selection.candidates[index]} by {search.by}"
            else:
                training.call((method := make({})).fit)
            heading = column.label or getattr(method, "heading", "") or type(method).__name__
            return self._model(heading, method, steps, reason)

    def _rows(self, standard: tuple[str, ...]) -> tuple[Training, Preprocessing]:
        """The shuffled rows after these steps, or after the config's; and the target's steps."""
        if standard not in self._training:
            data = self.data
            source, target = (
                Preprocessing(self._steps(stated, standard), domain.categories)
                for domain, stated in zip(
                    (data.source, data.target), self.request.steps, strict=True
                )
            )
            X_source, X_target = (
                source.fit_transform(data.source.X),
                target.fit_transform(data.target.X),
            )
            first, second = self._source_order, self._labeled_order
            training = Training(
                X_source[first],
                data.source.y[first],
                X_target[~data.labeled],
                X_target[data.labeled][second],
                data.target.y[second],
            )
            self._training[standard] = training, target
        return self._training[standard]

    def _steps(self, stated: list[str], standard: tuple[str, ...]) -> list[str]:
        """Every model can impute, since a new row may have a gap where the fitted ones had none."""
        cleaning = ["impute", "onehot"]
        return cleaning + ([step for step in stated if step not in cleaning] or list(standard))

    def _model(
        self,
        name: str,
        method: Any,
        standard: tuple[str, ...],
        reason: str,
        estimates: dict[str, Estimate] | None = None,
    ) -> Model:
        data, (training, preprocessing) = self.data, self._rows(standard)
        model = Model(name, method, data.coding, preprocessing, data.spellings)
        model.validation = validation_table(estimates or {})
        model.notes = fit_notes(model, reason, data)
        if hasattr(method, "embed"):
            X_source = training.X_source[np.argsort(self._source_order)]
            X_target = preprocessing.transform(data.target.X)
            pairs = method.embed(X_source, X_target)
            model.embedding = checked_embeddings(pairs, len(X_source), len(X_target))
        return model


def _sizes(data: Training) -> Sizes:
    rows = len(data.X_source), len(data.X_labeled), len(data.X_unlabeled)
    return Sizes(*rows, data.X_source.shape[1], data.X_unlabeled.shape[1], len(data.classes))
