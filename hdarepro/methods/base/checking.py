"""From `fit`'s arguments to a Problem: what is refused."""

from typing import Any, NamedTuple

import numpy as np

from hdarepro.arrays import Labels
from hdarepro.errors import InputError
from hdarepro.methods.base.inputs import Layout, lined_up, warn_of_scale
from hdarepro.methods.base.labels import checked_labels, coded_labels, one_label_a_row
from hdarepro.methods.base.problem import Problem, Sizes, unmet_requirement


class CheckedArguments(NamedTuple):
    """The problem, and what a model needs in order to speak the caller's terms afterwards."""

    problem: Problem
    classes: Labels
    source: Layout
    target: Layout


def check_arguments(
    method: Any, X_source: Any, y_source: Any, X_unlabeled: Any, X_labeled: Any, y_labeled: Any
) -> CheckedArguments:
    """Check the data for a method. Labels that it ignores are dropped, so they add no class."""
    one_space = "equal_widths" in method.requires
    Xs, Xl, Xu, source, target = lined_up(X_source, X_labeled, X_unlabeled, one_space=one_space)
    sizes = Sizes(len(Xs), len(Xl), len(Xu), source.width, target.width, n_classes=0)
    if unmet := unmet_requirement(method, sizes):
        raise InputError(f"{type(method).__name__} needs {unmet}")

    ys = yl = np.empty(0, int)
    if method.reads_target_labels:
        yl = checked_labels(y_labeled, len(Xl), "y_labeled")
    elif len(one_label_a_row(y_labeled, len(Xl), "y_labeled")):
        Xl, Xu = Xl[:0], np.vstack([Xl, Xu])
    if "source_labels" not in method.ignores:
        ys = checked_labels(y_source, len(Xs), "y_source")
    classes, source_codes, labeled_codes = coded_labels(ys, yl)
    if len(classes) < 2:
        raise InputError(f"{type(method).__name__} needs two classes or more; the labels hold one")

    if one_space and not method.scales_each_domain:
        warn_of_scale(target.row_length, source.row_length, "the target", "the source")
    problem = Problem(Xs, source_codes, Xl, labeled_codes, Xu, len(classes))
    return CheckedArguments(problem, classes, source, target)
