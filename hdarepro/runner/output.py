"""A finished plan as a stored result, in a folder where it destroys nothing fuller."""

import json
import logging
import platform
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock, Timeout

from hdarepro import __version__
from hdarepro.errors import InputError
from hdarepro.results.stored import (
    CELL,
    Manifest,
    Result,
    frame,
    holds_result,
    load_result,
    save_result,
)
from hdarepro.runner.cell import Outcome
from hdarepro.runner.fingerprint import library_versions
from hdarepro.runner.plan import Entry, Plan

log = logging.getLogger(__name__)


@contextmanager
def reserved(folder: Path) -> Iterator[None]:
    """Keep other runs out of a result's folder. The lock ends with the process, however it ends."""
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


def store(plan: Plan, outcomes: Sequence[Outcome], folder: Path) -> Result:
    done = list(zip(plan.entries, outcomes, strict=True))
    trials = frame("trials.csv", (_trial_row(*each) for each in done))
    diagnostics = frame(
        "diagnostics.csv",
        (
            entry.name | {"step": step, "metric": metric, "value": value}
            for entry, outcome in done
            for step, metric, value in outcome.found.diagnostics
        ),
    )
    seconds: dict[str, float] = defaultdict(float)
    for entry, outcome in done:
        seconds[entry.method] += outcome.seconds
    machine = f"{platform.system()} {platform.machine()}"
    manifest = Manifest(
        **dict(plan.experiment),
        parameters=plan.parameters,
        departures=plan.departures,
        data=dict(sorted(plan.files.items())),
        versions={"hdarepro": __version__, **library_versions(), "platform": machine},
        seconds={method: round(total, 2) for method, total in seconds.items()},
    )
    if reason := _would_lose(folder, manifest, trials):
        kept, folder = folder, folder.with_name(f"{folder.name}.partial")
        log.warning("%s %s, so this run goes to %s; delete it to replace it", kept, reason, folder)
    save_result(Result(folder, manifest, trials, diagnostics), _predictions(done))
    return load_result(folder)  # so that `run` prints what `table` will, to the last digit


def _trial_row(entry: Entry, outcome: Outcome) -> dict[str, Any]:
    found = outcome.found
    return {
        **entry.name,
        **found.scores,
        "status": outcome.status,
        "fallback": entry.trial.is_fallback,
        "n_test": len(entry.trial.split.test),
        "selected": json.dumps(found.selected) if found.selected else "",
        "searched": json.dumps(found.searched, separators=(",", ":")) if found.searched else "",
        "message": outcome.message,
    }


def _predictions(done: list[tuple[Entry, Outcome]]) -> bytes:
    """Three equally long arrays: the position in trials.csv, the test row, and its prediction."""
    cells, rows, predictions = [], [], []
    for position, (entry, outcome) in enumerate(done):
        if outcome.status == "ok":
            rows += entry.trial.target.rows[entry.trial.split.test].tolist()
            predictions += outcome.found.predictions
            cells += [position] * len(outcome.found.predictions)
    arrays = {"cell": np.array(cells, np.int32), "row": np.array(rows, np.int32)}
    np.savez_compressed(file := BytesIO(), prediction=predictions, **arrays)  # type: ignore[arg-type]
    return file.getvalue()


def _would_lose(folder: Path, manifest: Manifest, trials: pd.DataFrame) -> str | None:
    """Why the result in this folder must stay, if it must."""
    if not holds_result(folder):
        return None
    try:
        old = load_result(folder)
    except InputError as error:
        if manifest.overrides:
            return "holds a result that cannot be read"
        log.warning("replacing what cannot be read: %s", error)
        return None
    both = old.trials.merge(trials, how="left", on=list(CELL), suffixes=("_old", ""))
    if (both.fallback.eq(True) & ~both.fallback_old).any():
        return "was computed from the full data files"
    lost = (both.status_old == "ok") & (both.status != "ok")
    if manifest.overrides and lost.any():
        return "holds a fuller result"
    new_settings, old_settings = (
        [flag for flag in flags if flag.startswith("--set")]
        for flags in (manifest.overrides, old.manifest.overrides)
    )
    if manifest.overrides and new_settings != old_settings:
        return "holds a result with other settings"
    if lost.any():
        log.warning("%s loses %d cells that this run has dropped or failed", folder, lost.sum())
    return None
