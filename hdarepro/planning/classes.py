"""The classes that a task keeps."""

import numpy as np

from hdarepro.arrays import Labels
from hdarepro.config.fields import Task
from hdarepro.errors import InputError


def task_classes(
    wanted: int | str | None, task: Task, y_source: Labels, y_target: Labels
) -> Labels:
    """Return the classes that a task keeps, as the key `classes` (`wanted`) says.

    Domains with different classes are refused without that key, since one may have been misread.
    """
    classes, shared = np.union1d(y_source, y_target), np.intersect1d(y_source, y_target)
    if isinstance(wanted, str):
        if len(shared) < (2 if wanted == "shared" else 1):
            raise InputError(
                f"{task.source} and {task.target} share {len(shared)} of their classes, "
                f"{np.unique(y_source)[:5].tolist()} and {np.unique(y_target)[:5].tolist()}; give "
                "them the same names with `relabel`"
            )
        classes = shared if wanted == "shared" else classes
    else:
        if wanted and wanted > len(classes):
            raise InputError(f"classes: is {wanted}, but {task} has only {len(classes)}")
        classes = classes[:wanted]
        _check_equal(classes, y_source, has=task.target, lacks=task.source)
        _check_equal(classes, y_target, has=task.source, lacks=task.target)
    if len(classes) < 2:
        raise InputError(f"{task} has only one class, {classes.item()!r}; check the label column")
    return classes


def _check_equal(classes: Labels, y: Labels, has: str, lacks: str) -> None:
    if missing := np.setdiff1d(classes, y).tolist():
        raise InputError(
            f"class {missing[0]!r} is in {has} but not in {lacks}; if that is right, set "
            "`classes: shared` to drop it or `classes: all` to keep it; else merge or rename "
            "labels with `relabel`, or cut them at a `threshold`"
        )
