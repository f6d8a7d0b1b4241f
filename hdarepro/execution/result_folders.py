"""Putting a result in its folder without destroying another."""

import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from uuid import uuid4

import pandas as pd
from filelock import FileLock, Timeout

from hdarepro.errors import InputError
from hdarepro.names import METRICS
from hdarepro.results.manifest import StoredSpec
from hdarepro.results.stored import PARTIAL, Result, holds_result, load_result, save_result
from hdarepro.results.tables import JOB
from hdarepro.storage import check_not_inputs, path_from

log = logging.getLogger(__name__)


@contextmanager
def reserved(folder: Path, inputs: Iterable[Path] = ()) -> Iterator[None]:
    """Keep other runs out of a result's folder, and refuse one that holds the run's inputs.

    The lock ends with the process, however it ends.
    """
    check_not_inputs([folder], inputs)
    lock = FileLock(folder.with_name(f".{folder.name}.lock"), blocking=False)
    try:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"cannot write into {folder}: it is a file")
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is writing {folder}; wait, or give another --out") from None
    except OSError as error:
        raise InputError(f"cannot write into {folder.parent}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def store(result: Result, predictions: bytes, folder: Path) -> Result:
    """Store a result without losing an earlier one, and return it with the folder that it got.

    - A run that is partial, or on stand-in data, goes to NAME.partial and leaves a fuller one.
    - A run that has every score of the earlier one replaces it.
    - Any other run takes the folder, and the earlier result moves to NAME.earlier.
    """
    earlier = _readable(folder)
    if earlier:
        _compare_scores(earlier, result)
    if holds_result(folder) and (reason := _outranks(earlier, result)):
        kept, folder = folder, folder.with_name(folder.name + PARTIAL)
        log.warning("%s %s, so this run goes to %s; delete it to replace it", kept, reason, folder)
        earlier = _readable(folder)
    stored = _placed(result, folder)
    if not holds_result(folder) or _is_part_of(earlier, result):
        save_result(stored, predictions, replacing=earlier)
        return stored
    staging = folder.with_name(f".{uuid4().hex}.tmp")
    try:
        save_result(replace(stored, folder=staging), predictions)
        _swap(staging, folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return stored


def _compare_scores(old: Result, new: Result) -> None:
    """Say whether the jobs that both results have got the same scores."""
    both = old.trials.merge(new.trials, on=[*JOB, "status", "fallback"]).query("status == 'ok'")
    gaps = pd.concat([both[f"{name}_x"] - both[f"{name}_y"] for name in METRICS], axis=1).abs()
    if n_differing := (gaps.max(axis=1) > 0).sum():
        methods = ", ".join(both.method[gaps.max(axis=1) > 0].unique())
        found = f"{n_differing} of {len(both)} scores, of {methods}, differ by up to"
        log.warning("%s %.2f from those stored in %s", found, gaps.max().max(), old.folder)
    elif len(both):
        log.warning("all %d scores equal those stored in %s", len(both), old.folder)


def _placed(result: Result, folder: Path) -> Result:
    """Return the result in a folder, with the paths of the user's files written from there."""
    manifest = result.manifest.model_copy(deep=True)
    manifest.config_file = manifest.config_file and path_from(folder, Path(manifest.config_file))
    for code in manifest.code.values():
        code.files = {path_from(folder, Path(file)): found for file, found in code.files.items()}
    return replace(result, folder=folder, manifest=manifest)


def _swap(new: Path, folder: Path) -> None:
    """Move the folder to NAME.earlier, and the new one into its place."""
    shelf = folder.with_name(f"{folder.name.removesuffix(PARTIAL)}.earlier")
    aside = next(shelf / str(number) for number in count(1) if not (shelf / str(number)).exists())
    shelf.mkdir(exist_ok=True)
    folder.rename(aside)
    try:
        new.rename(folder)
    except BaseException:
        aside.rename(folder)
        raise
    log.warning("%s held a different result, which was moved to %s", folder, aside)


def _readable(folder: Path) -> Result | None:
    try:
        return load_result(folder)
    except InputError:
        return None


def _outranks(old: Result | None, new: Result) -> str | None:
    """Why the old result should keep the folder's name, if it should."""
    flags = new.manifest.overrides
    if old is None:
        return "holds a result that cannot be read" if flags else None
    both = old.trials.merge(new.trials, how="left", on=list(JOB), suffixes=("_old", ""))
    if (both.fallback.eq(True) & ~both.fallback_old).any():
        return "was computed from the full data files"
    if flags and ((both.status_old == "ok") & (both.status != "ok")).any():
        return "holds a fuller result"
    if flags and _settings(flags) != _settings(old.manifest.overrides):
        return "holds a result with other settings"
    return None


def _settings(flags: list[str]) -> list[str]:
    return [flag for flag in flags if flag.startswith("--set")]


def _is_part_of(old: Result | None, new: Result) -> bool:
    """Whether the new result has every score of the old one, from the same data and settings."""
    if old is None or not old.manifest.data.items() <= new.manifest.data.items():
        return False
    specs = {variant.label: variant.spec for variant in new.manifest.variants}
    for variant in old.manifest.variants:
        if variant.label not in specs or not _ran_alike(variant.spec, specs[variant.label]):
            return False
    scores = old.trials.loc[old.trials.status == "ok", [*JOB, *METRICS]]
    return len(scores.merge(new.trials)) == len(scores)


def _ran_alike(old: StoredSpec, new: StoredSpec) -> bool:
    """Whether the new spec differs only by more trials, tasks or columns, or by wording."""
    extent, wording = {"trials", "tasks", "methods"}, {"label", "latex", "note"}
    return old.model_dump(exclude=extent) == new.model_dump(exclude=extent) and all(
        name in new.methods
        and column.model_dump(exclude=wording) == new.methods[name].model_dump(exclude=wording)
        for name, column in old.methods.items()
    )
