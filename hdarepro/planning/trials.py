"""The rows of each trial: drawn as the spec says, or read and checked."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from hdarepro.arrays import Ints, Labels
from hdarepro.config.experiment import Variant
from hdarepro.config.fields import Task
from hdarepro.config.spec import Spec
from hdarepro.datasets.catalogue import Role
from hdarepro.datasets.domain import Domain
from hdarepro.datasets.groups import Groups
from hdarepro.datasets.preprocess import missing_steps, width_after
from hdarepro.errors import InputError, UnavailableError, check_known, located
from hdarepro.methods.base import Sizes
from hdarepro.planning import screening
from hdarepro.planning.fixed_splits import FixedTrial, read_fixed_splits
from hdarepro.planning.inputs import Inputs
from hdarepro.protocol.draws import Split, TrialName, draw_source, draw_target, shuffled
from hdarepro.usercode.fingerprint import digest

log = logging.getLogger(__name__)

COUNT_KEYS: dict[Role, str] = {"source": "per_class", "target": "labeled_per_class"}


@dataclass(frozen=True)
class Trial:
    """One split of a task's rows, with the domains that they come from."""

    variant: Variant
    task: Task
    number: int  # from 1
    source: Domain
    target: Domain
    source_steps: tuple[str, ...]  # the preprocessing that is left for the job to do
    split: Split
    sizes: Sizes
    files: dict[str, str]
    groups: Groups | None  # of a user's rows
    two_spaces: str | None  # why its columns are not the same features, if they are equally many

    @property
    def is_fallback(self) -> bool:
        return self.source.is_fallback or self.target.is_fallback

    @cached_property
    def split_digest(self) -> str:
        return digest(*(rows.tolist() for rows in self.split))


def with_available_tasks(variant: Variant, folder: Path, inputs: Inputs) -> Variant:
    """Return the variant without the tasks whose files cannot be had. Refuse it if none is left."""
    spec, errors = variant.spec, {}
    _check_names(spec)
    for task in spec.tasks:
        try:
            inputs.domain(spec, folder, "target", task.target)
            inputs.domain(spec, folder, "source", task.source)
        except UnavailableError as error:
            errors[task] = error
    tasks = [task for task in spec.tasks if task not in errors]
    if not tasks:
        raise errors[spec.tasks[0]]
    for reason in dict.fromkeys(map(str, errors.values())):
        log.warning("%s", reason)
    return variant.model_copy(update={"spec": spec.model_copy(update={"tasks": tasks})})


def trials_of(variant: Variant, folder: Path, inputs: Inputs) -> Iterator[Trial]:
    """Yield each trial of each of a variant's tasks."""
    spec = variant.spec
    _check_names(spec)
    for task in spec.tasks:
        source = inputs.domain(spec, folder, "source", task.source)
        target = inputs.domain(spec, folder, "target", task.target)
        with located("splits"):
            fixed = read_fixed_splits(spec, folder, task, target)
        if fixed and not spec.splits:
            inputs.note(f"{task.target} has its own trials, which are the ones that are run")
        classes = task_classes(spec.classes, task, source.y, target.y)
        widths = (
            _width(spec, "source", task.source, source),
            _width(spec, "target", task.target, target),
        )
        screening.check_units(spec, task, source, target)
        groups, staying = screening.task_groups(spec, task, source, target, inputs.note)
        two_spaces = screening.why_two_spaces(spec, source, target)
        steps = tuple(spec.source.preprocess)
        if spec.source.preprocess_each and len(spec.members(task.source)) > 1:
            source, steps = inputs.domain(spec, folder, "source", task.source, steps), ()
        if staying is not None:
            source = source.take(staying)
        files = source.files | target.files | (fixed.files if fixed else {})
        for number in range(1, spec.trials + 1):
            name, rows = TrialName(spec.seed, *task, number), {}
            if fixed:
                with located(f"splits: {spec.splits or task.target}"):
                    listed = fixed.trial(variant.label, task, number)
                    with located(f"trial {number} of {task}"):
                        rows = _positions(listed, source, target, classes)
                        if not len(rows["unlabeled"]) and not spec.target.test_fraction:
                            rows["unlabeled"] = rows["test"]
                        _check_against_spec(rows, spec, task, source, target, classes)
                        rows = screening.without_known_rows(rows, groups, spec, task, inputs.note)
            split = shuffled(
                _draw_the_rest(rows, spec, name, source, target, classes, groups), name
            )
            sizes = Sizes(*map(len, split[:3]), *widths, len(classes))  # type: ignore[call-arg]
            parts = source, target, steps, split, sizes, files, groups, two_spaces
            yield Trial(variant, task, number, *parts)


def count_per_class(spec: Spec, role: Role, domain: str) -> int | None:
    """Return the source rows or labeled target rows a class; None if the spec sets no number."""
    count = getattr(getattr(spec, role), COUNT_KEYS[role])
    if isinstance(count, dict):
        if domain not in count and "default" not in count:
            raise InputError(f"has no number for {domain}, and no `default`")
        count = count.get(domain, count.get("default"))
    return None if count == "all" else count


def _check_names(spec: Spec) -> None:
    """Refuse a task or a count that names a domain which the data set lacks."""
    names = spec.domain_names()
    for task in spec.tasks:
        with located("tasks"):
            if "+" in task.target and task.target not in names:
                raise InputError(f"only sources can be pooled; give '{task.target}' a task each")
            check_known("domain", task.target, names)
            # A domain may be its own only source in another feature type, which `Spec` checks.
            if task.target in spec.members(task.source) and task.source != task.target:
                raise InputError(f"{task} would train on its own test rows")
    for role, key in COUNT_KEYS.items():
        counts = getattr(getattr(spec, role), key)
        with located(f"{role}.{key}"):
            for name in counts if isinstance(counts, dict) else ():
                check_known(
                    "domain", name, [*names, *(task.source for task in spec.tasks), "default"]
                )


def _width(spec: Spec, role: Role, name: str, domain: Domain) -> int:
    steps = getattr(spec, role).preprocess
    with located(f"{role}.preprocess"):
        if missing := missing_steps(domain, steps):
            raise InputError(
                f"{name} has {' and '.join(missing.values())}; start the list with "
                f"[{', '.join(missing)}]"
            )
    with located(name):
        return width_after(domain, steps)


def _draw_the_rest(
    rows: dict[str, Ints],
    spec: Spec,
    name: TrialName,
    source: Domain,
    target: Domain,
    classes: Labels,
    groups: Groups | None,
) -> dict[str, Ints]:
    """Return the fixed rows, with a random draw for each domain that has none."""
    if "source" not in rows:
        with located("source.per_class"):
            per_class = count_per_class(spec, "source", name.source)
            present = np.intersect1d(classes, source.y)
            rows = rows | {"source": draw_source(source.y, present, per_class, name)}
    if "test" not in rows:
        with located("target.labeled_per_class"):
            labeled = count_per_class(spec, "target", name.target) or 0
        with located("target"):
            options = labeled, spec.target.subset, spec.target.test_fraction
            drawn = draw_target(target.y, np.intersect1d(classes, target.y), name, *options, groups)
        rows = rows | dict(zip(Split._fields[1:], drawn, strict=True))
    return rows


def _positions(
    listed: FixedTrial, source: Domain, target: Domain, classes: Labels
) -> dict[str, Ints]:
    """Check a file's row numbers, and return them as positions in the domains."""
    positions = dict.fromkeys(Split._fields[1:], np.empty(0, int))
    for role, rows in listed.rows.items():
        domain = source if role == "source" else target
        if unknown := np.setdiff1d(rows, domain.rows).tolist():
            raise InputError(
                f"{role} row {unknown[0]:g} is not in the data, whose rows run from 1 to "
                f"{domain.rows[-1]}"
            )
        if len(np.unique(rows)) < len(rows):
            raise InputError(f"a {role} row is listed twice")
        found = np.searchsorted(domain.rows, rows)
        if role in listed.labels and (listed.labels[role] != domain.y[found].astype(str)).any():
            raise InputError(f"the {role} rows have other labels in the data; export them again")
        positions[role] = found[np.isin(domain.y[found], classes)]
    if not len(positions["test"]):
        raise InputError("there are no test rows")
    if np.isin(positions["labeled"], [*positions["test"], *positions["unlabeled"]]).any():
        raise InputError("a labeled row is also a test row or an unlabeled one")
    return positions


def _check_against_spec(
    rows: dict[str, Ints], spec: Spec, task: Task, source: Domain, target: Domain, classes: Labels
) -> None:
    """Refuse a sampling key that contradicts the fixed rows."""
    sides: list[tuple[Role, str, Domain]] = [
        ("source", "source", source),
        ("target", "labeled", target),
    ]
    for role, part, domain in sides:
        if part in rows and getattr(getattr(spec, role), COUNT_KEYS[role]) is not None:
            count = count_per_class(spec, role, getattr(task, role))
            for label in np.intersect1d(classes, domain.y):
                wanted = np.sum(domain.y == label) if count is None else count
                if np.sum(domain.y[rows[part]] == label) != wanted:
                    raise InputError(f"its rows contradict {role}.{COUNT_KEYS[role]}; remove that")
    others = np.union1d(rows["unlabeled"], rows["test"])
    if spec.target.subset not in (None, len(others)):
        raise InputError("its rows contradict target.subset; remove that")
    if (fraction := spec.target.test_fraction) and (
        len(rows["test"]) != round(fraction * len(others))
        or np.isin(rows["test"], rows["unlabeled"]).any()
    ):
        raise InputError("its rows contradict target.test_fraction; remove that")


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
