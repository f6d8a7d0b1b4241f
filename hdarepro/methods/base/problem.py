"""What a method is fitted on, and what it may require of that."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hdarepro.arrays import Floats, Ints
from hdarepro.errors import InputError


class Sizes(NamedTuple):
    """The shape of a problem: enough to estimate its memory before any row is touched."""

    n_source: int
    n_labeled: int
    n_unlabeled: int
    source_width: int
    target_width: int
    n_classes: int


@dataclass(frozen=True)
class Problem:
    """Checked training data: finite float64 rows, and labels coded 0 … n_classes − 1.

    An absent part is an array of no rows. The arrays may be the caller's: never write to them.
    """

    X_source: Floats
    y_source: Ints
    X_labeled: Floats
    y_labeled: Ints
    X_unlabeled: Floats
    n_classes: int

    @property
    def X_target(self) -> Floats:
        """All target rows, the labeled ones first."""
        return np.vstack([self.X_labeled, self.X_unlabeled])

    @property
    def sizes(self) -> Sizes:
        rows = len(self.X_source), len(self.X_labeled), len(self.X_unlabeled)
        return Sizes(*rows, self.X_source.shape[1], self.X_labeled.shape[1], self.n_classes)


def unmet_requirement(method: Any, sizes: Sizes) -> str | None:
    """What a method, built in or not, declares that it needs and this problem lacks."""
    requires = getattr(method, "requires", ())
    if not sizes.n_source and "source" not in getattr(method, "ignores", ()):
        return "source rows, and there are none"
    if "equal_widths" in requires and sizes.source_width != sizes.target_width:
        return (
            f"equal feature widths, but the source has {sizes.source_width} "
            f"and the target {sizes.target_width}"
        )
    if "labeled_target" in requires and not sizes.n_labeled:
        return "labeled target rows, and there are none"
    if "unlabeled_target" in requires and not sizes.n_unlabeled:
        return "unlabeled target rows, and there are none"
    return None


def check_every_class_is_in_both_domains(method: Any, problem: Problem) -> None:
    """Raise InputError for a class that lacks a source row, or a labeled target row."""
    for kind, y in ("source", problem.y_source), ("labeled target", problem.y_labeled):
        if lacking := np.delete(method.classes_, y).tolist():
            raise InputError(
                f"{type(method).__name__} needs a {kind} row of every class, and there is none of "
                f"{lacking[0]!r}; add one, or leave that class out of both domains"
            )
