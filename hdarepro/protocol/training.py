"""What a method is given, and how it is called."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hdarepro.arrays import Floats, Ints, Labels
from hdarepro.usercode.adapters import accepts


@dataclass(frozen=True)
class Training:
    """Everything that a method may see. It has no place for a test label."""

    X_source: Floats
    y_source: Labels
    X_unlabeled: Floats
    X_labeled: Floats
    y_labeled: Labels
    groups: tuple[Ints, Ints] | None = None  # for the folds: the source's, and the labeled rows'

    @classmethod
    def without_target_labels(
        cls, X_source: Floats, y_source: Labels, X_target: Floats
    ) -> "Training":
        return cls(X_source, y_source, X_target, X_target[:0], y_source[:0])

    @property
    def classes(self) -> Labels:
        return np.union1d(self.y_source, self.y_labeled)

    def call(self, fit: Any, *first: Any) -> Any:
        """Call `fit` or `fit_grid` on copies, so that a method that writes to them harms none."""
        named = {"X_unlabeled": self.X_unlabeled.copy()}
        if len(self.y_labeled) and accepts(fit, "X_labeled"):
            named |= {"X_labeled": self.X_labeled.copy(), "y_labeled": self.y_labeled.copy()}
        return fit(*first, self.X_source.copy(), self.y_source.copy(), **named)

    def under_control(self, control: str | None, rng: np.random.Generator) -> "Training":
        """Return the data with the source spoiled as the control says."""
        if control == "noise_source":
            scale = np.sqrt(np.mean(self.X_source**2))  # keeps penalties as strong as they were
            return replace(self, X_source=scale * rng.standard_normal(self.X_source.shape))
        if control == "shuffled_labels":
            return replace(self, y_source=rng.permutation(self.y_source))
        return self


def control_applies(control: str | None, model: Any) -> bool:
    """Whether the method reads what the control spoils."""
    spoiled = {"noise_source": "source", "shuffled_labels": "source_labels"}
    return control is None or spoiled[control] not in getattr(model, "ignores", ())
