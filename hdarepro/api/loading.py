"""Opening stored results."""

import logging
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from hdarepro.analysis.blocks import paper_order
from hdarepro.api.result import RunResult
from hdarepro.config.fields import Task, parse_task
from hdarepro.errors import InputError, located
from hdarepro.results.stored import Result, holds_result, load_results

log = logging.getLogger(__name__)

GivenResults = Result | str | PathLike[str] | Sequence[Result | str | PathLike[str]]
Names = str | Sequence[str] | None  # a list, or text with commas


def load(folder: str | PathLike[str]) -> RunResult:
    """The result that `run` stored in this folder, such as results/quickstart."""
    first, *others = load_results(Path(folder).expanduser())
    if others:
        raise InputError(f"{folder} holds several results; name one, such as {first.folder}")
    return RunResult.of(first)


def gather(given: GivenResults, supporting: bool = True) -> tuple[list[Result], list[Result]]:
    """The results to show, as given and then in the papers' order, and those left out.

    Without `supporting`, a folder's supporting runs are left out, unless it has no others. One that
    is named itself is always shown. A damaged folder among others costs a warning.
    """
    shown: list[Result] = []
    left_out: list[Result] = []
    for item in [given] if isinstance(given, Result | str | PathLike) else given:
        if isinstance(item, Result):
            shown.append(item)
            continue
        path = Path(item).expanduser()
        found = load_results(path, on_damaged=lambda error: log.warning("warning: %s", error))
        found = found if holds_result(path) else sorted(found, key=paper_order)
        is_filtered = not supporting and not all(r.manifest.config.supporting for r in found)
        for result in found:
            is_left_out = is_filtered and result.manifest.config.supporting
            (left_out if is_left_out else shown).append(result)
    if not shown:
        raise InputError("no result was given")
    distinct = {r.folder.resolve() if r.folder else id(r): r for r in shown}
    missed = [r for r in left_out if r.folder and r.folder.resolve() not in distinct]
    return list(distinct.values()), missed


def listed(names: Names) -> list[str] | None:
    if isinstance(names, str):
        return [name.strip() for name in names.split(",")]
    return None if names is None else list(names)


def listed_tasks(tasks: Names) -> list[Task] | None:
    with located("tasks", ValueError):
        return [parse_task(text) for text in listed(tasks) or ()] or None
