"""What the screening of a user's data means for one task. Shipped benchmarks are not screened."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from hdarepro.arrays import Ints
from hdarepro.config.fields import Task
from hdarepro.config.spec import OwnData, Spec
from hdarepro.datasets.domain import Domain
from hdarepro.datasets.groups import Groups, find_groups
from hdarepro.datasets.preprocess import OWN_AXES, has_pca, unlike_units
from hdarepro.errors import InputError
from hdarepro.names import column_keys, listing

Note = Callable[[str], None]

_IF_MEANT = "`allow_overlap: true` under `dataset` allows it"

_groups_of = lru_cache(maxsize=16)(find_groups)  # a sweep's variants share their domains


def check_units(spec: Spec, task: Task, source: Domain, target: Domain) -> None:
    """Refuse columns in wildly different units, unless `preprocess` is stated."""
    sides = {"source": source, "target": target}
    raw = [role for role in sides if "preprocess" not in getattr(spec, role).model_fields_set]
    if not raw or target.is_published:
        return
    checked = [[sides[role]] for role in raw]
    if len(raw) == 2 and source.X.shape[1] == target.X.shape[1]:
        checked.append([source, target])
    if found := next(filter(None, (unlike_units(*domains) for domains in checked)), None):
        keys = " and ".join(f"`{role}: {{preprocess: [zscore]}}`" for role in raw)
        raise InputError(
            f"{task}: {found}, so the scores would mostly show which methods mind their units; "
            f"set {keys}, or `preprocess: []` to take the features as they are"
        )


def task_groups(
    spec: Spec, task: Task, source: Domain, target: Domain, note: Note
) -> tuple[Groups | None, Ints | None]:
    """Return the rows that belong together, if any do, and the source's rows, if not all may stay.

    A row that both domains hold leaves the target or, if nothing would be left of that, the source.
    """
    if target.is_published:
        return None, None
    groups = _groups_of(source, target, across=not _allows_overlap(spec))
    if not groups.ties:
        return None, None
    others = np.flatnonzero(~np.isin(groups.source, groups.target))
    if groups.in_source.all() and not len(others):
        raise InputError(
            f"{task}: every target row has {groups.ties} as a source row, so none can be tested. "
            "Part the two with `half: first` and `half: second`, `rows` or `where`; if the ids "
            f"only happen to be equal, or this is meant, {_IF_MEANT}"
        )
    note(f"rows with {groups.ties} stay on one side of every split")
    if groups.in_source.all():
        n_held = len(source.X) - len(others)
        note(f"{task}: left out {n_held:,} source rows that the target holds too; {_IF_MEANT}")
        return groups._replace(source=groups.source[others]), others
    if n_held := groups.in_source.sum():
        note(f"{task}: left out {n_held:,} target rows that the source holds too; {_IF_MEANT}")
    return groups, None


def without_known_rows(
    rows: dict[str, Ints], groups: Groups | None, spec: Spec, task: Task, note: Note
) -> dict[str, Ints]:
    """Return a file's split without the test rows that belong with a row whose label is given."""
    if groups is None or _allows_overlap(spec):
        return rows
    known = np.r_[groups.target[rows["labeled"]], groups.source[rows.get("source", slice(None))]]
    is_known = np.isin(groups.target[rows["test"]], known)
    cause = f"{groups.ties} as a labeled row or a source row"
    if is_known.all():
        raise InputError(f"every test row has {cause}; {_IF_MEANT}")
    if is_known.any():
        listed_in = spec.splits or task.target
        note(f"{task}: the test rows of {listed_in} with {cause} are not tested; {_IF_MEANT}")
    return rows | {"test": rows["test"][~is_known]}


def why_two_spaces(spec: Spec, source: Domain, target: Domain) -> str | None:
    """Return why a method cannot take the two domains' columns for the same features, if so."""
    if has_pca(spec.source.preprocess + spec.target.preprocess):
        return OWN_AXES
    pair_by = spec.dataset.pair_by if isinstance(spec.dataset, OwnData) else "auto"
    if target.is_published or pair_by == "position":
        return None
    names = [each.columns or ("",) * each.X.shape[1] for each in (source, target)]
    ours, theirs = column_keys(names, pair_by)
    if pair_by == "none":
        return "`pair_by` is none"
    if ours == theirs or not all(map(any, names)):
        return None
    shared = set(ours) & set(theirs)
    odd = [
        name
        for name, key in zip([*names[0], *names[1]], ours + theirs, strict=True)
        if key not in shared
    ]
    advice = "give the same features the same names, and list the others in `ignore`"
    if len(ours) == len(theirs):
        advice += ", or set `pair_by: position` under `dataset` if they match in that order"
    return f"the domains differ in the columns {listing(odd, 6) or 'order'} ({advice})"


def is_paired_unasked(spec: Spec, source: Domain, target: Domain) -> bool:
    """Return whether only their positions say that a user's columns are the same features."""
    is_stated = isinstance(spec.dataset, OwnData) and spec.dataset.pair_by != "auto"
    is_named = bool(source.columns and target.columns and not source.columns[0].isdecimal())
    return not (target.is_published or is_stated or is_named)


def _allows_overlap(spec: Spec) -> bool:
    return isinstance(spec.dataset, OwnData) and spec.dataset.allow_overlap
