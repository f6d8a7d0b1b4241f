"""The unit of work and of caching: one method on one split."""

import time
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Literal

import numpy as np

from hdarepro.arrays import Floats
from hdarepro.datasets.domain import Domain
from hdarepro.datasets.preprocess import preprocess
from hdarepro.protocol.splits import Split
from hdarepro.protocol.training import Training
from hdarepro.protocol.trial import Measurement, run_trial
from hdarepro.runner.recipe import Recipe

Domains = Mapping[str, Domain]  # by digest


@dataclass(frozen=True)
class Cell:
    source: str  # the domains' digests: their rows travel apart, once
    target: str
    source_steps: tuple[str, ...]
    target_steps: tuple[str, ...]
    split: Split
    seed: int
    recipe: Recipe
    measure_divergence: bool


@dataclass(frozen=True)
class Outcome:
    status: Literal["ok", "failed", "not_applicable"]
    message: str = ""  # why it has no score, or else its warnings
    seconds: float = 0.0
    found: Measurement = field(default_factory=Measurement)


def compute(cell: Cell, domains: Domains) -> Outcome:
    try:
        cell.recipe.factory.load()  # an import's time and warnings are not this cell's
        start = time.perf_counter()
        with warnings.catch_warnings(record=True, action="always") as caught:
            for category in (DeprecationWarning, FutureWarning, ImportWarning, ResourceWarning):
                warnings.simplefilter("ignore", category)
            found = _measure(cell, domains[cell.source], domains[cell.target])
    except (Exception, SystemExit) as error:  # a user's method may raise anything
        return Outcome("failed", f"error: {cell.recipe.factory.describe(error)}")
    texts = sorted({" ".join(str(warning.message).split())[:300] for warning in caught})
    message = "; ".join(f"warning: {text}" for text in texts[:3])
    return Outcome("ok", message, time.perf_counter() - start, found)


def _measure(cell: Cell, source: Domain, target: Domain) -> Measurement:
    split, recipe = cell.split, cell.recipe
    X_source = _features(source, cell.source_steps, ())
    X_target = _features(target, cell.target_steps, tuple(split.unseen.tolist()))
    data = Training(
        X_source[split.source],
        source.y[split.source],
        X_target[split.unlabeled],
        X_target[split.labeled],
        target.y[split.labeled],
    )
    return run_trial(
        partial(recipe.make, seed=cell.seed),
        data,
        X_target[split.test],
        target.y[split.test],
        cell.seed,
        search=recipe.search,
        control=recipe.control,
        measure_divergence=cell.measure_divergence,
    )


@lru_cache(maxsize=8)
def _features(domain: Domain, steps: tuple[str, ...], unseen: tuple[int, ...]) -> Floats:
    return preprocess(domain.X, steps, np.array(unseen) if unseen else None)
