"""The check of the methods that pair each class's source rows with its labeled target rows."""

from typing import Any

import numpy as np

from hdarepro.errors import InputError
from hdarepro.methods.base.problem import Problem


def check_every_class_is_in_both_domains(method: Any, problem: Problem) -> None:
    """Raise InputError for a class that lacks a source row, or a labeled target row."""
    for kind, y in ("source", problem.y_source), ("labeled target", problem.y_labeled):
        if lacking := np.delete(method.classes_, y).tolist():
            raise InputError(
                f"{type(method).__name__} needs a {kind} row of every class, and there is none of "
                f"{lacking[0]!r}; add one, or leave that class out of both domains"
            )
