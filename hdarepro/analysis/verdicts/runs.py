"""The stored runs that a verdict may cite."""

import logging
from collections.abc import Sequence

from hdarepro.analysis.verdicts.agreement import Agreement, compare_cells
from hdarepro.analysis.verdicts.claims import Judgement, judge_claims
from hdarepro.errors import InputError
from hdarepro.results.stored import Result, holds_result, load_result

log = logging.getLogger(__name__)

_NARROWING_FLAGS = "--methods", "--tasks"


class Runs:
    """Some results and their neighbours on disk, each read and compared once."""

    def __init__(self, results: Sequence[Result]) -> None:
        self._given = list(results)
        self._named: dict[str, Result | None] = {}
        self._cells: dict[int, list[Agreement]] = {}
        self._claims: dict[int, list[Judgement]] = {}

    def named(self, name: str | None) -> Result | None:
        """The result of the config of this name, unless a flag changed its settings."""
        if name is None:
            return None
        if name not in self._named:
            given = [result for result in self._given if is_run_of(result, name)]
            self._named[name] = given[0] if given else self._from_disk(name)
        return self._named[name]

    def cells(self, result: Result | None) -> list[Agreement]:
        if result is None:
            return []
        if id(result) not in self._cells:
            self._cells[id(result)] = compare_cells(result)
        return self._cells[id(result)]

    def claims(self, result: Result | None) -> list[Judgement]:
        if result is None:
            return []
        if id(result) not in self._claims:
            self._claims[id(result)] = judge_claims(result)
        return self._claims[id(result)]

    def counterpart(
        self, cell: Agreement, name: str | None, method: str | None
    ) -> Agreement | None:
        """The run's cell for the same published value: in this column, or in the counted one."""
        for other in self.cells(self.named(name)):
            is_wanted = other.method == method if method else not other.is_extra
            if is_wanted and other.place == cell.place:
                return other
        return None

    def _from_disk(self, name: str) -> Result | None:
        for parent in dict.fromkeys(each.folder.parent for each in self._given if each.folder):
            try:
                if holds_result(parent / name):
                    result = load_result(parent / name)
                    if is_run_of(result, name):
                        return result
            except (InputError, OSError) as error:
                log.warning("warning: %s shows no cause: %s", name, error)
        return None


def is_run_of(result: Result, name: str | None) -> bool:
    """Whether it comes from the config of this name, with no setting changed by a flag."""
    flags = result.manifest.overrides
    return result.manifest.config.name == name and all(
        flag.startswith(_NARROWING_FLAGS) for flag in flags
    )
