"""What some results say of their papers and their claims, with each block's runs side by side."""

import logging
from collections.abc import Iterator, Sequence
from enum import StrEnum, auto
from functools import cache, cached_property
from typing import Any

import pandas as pd

from hdarepro.comparison import cells as cell_rows
from hdarepro.comparison import claims as claim_rows
from hdarepro.comparison.cells import Cell, cells_of, compared, explained
from hdarepro.comparison.claims import Row, claims_of
from hdarepro.comparison.runs import config_name, find_run, paper_order, run_names
from hdarepro.papers.library import Block, all_blocks, block_of
from hdarepro.results.stored import Result

log = logging.getLogger(__name__)


class Role(StrEnum):
    """Which of a block's runs a cell is from. The values are the fields of `RunNames`."""

    AS_WRITTEN = auto()
    RECOVERED = auto()
    RERUN = auto()


ROLES = [role.value for role in Role]


class Verdicts:
    """The frames behind `compare` and the report.

    A *line* is one result's run of one block, with the block's other runs beside it. Each has a
    `role` there: as written, recovered, or rerun.
    """

    def __init__(self, results: Sequence[Result]) -> None:
        self.results = sorted(results, key=paper_order)
        self.named = cache(lambda name: find_run(name, self.results))
        self._found: dict[tuple[object, int], Any] = {}
        for result in self.results:
            names = filter(None, (each.spec.reproduces for each in result.manifest.variants))
            if name := next((name for name in names if block_of(name) is None), None):
                note = (
                    "warning: %s reproduces table %s of %s, which is unknown; set HDAREPRO_PAPERS"
                )
                log.warning(note, result.name, name.table, name.paper)

    def is_shown(self, result: Result) -> bool:
        """Summaries leave out the supporting runs, unless there is nothing else."""
        supporting = [each.manifest.config.supporting for each in self.results]
        return all(supporting) or not result.manifest.config.supporting

    @cached_property
    def lines(self) -> pd.DataFrame:
        """The cells of every line, in the papers' order.

        `is_given` marks those of the line's own result. A line `is_listed` if its result is shown,
        and stands beside no earlier one; `is_beside` says that it does.
        """
        runs = [
            (block, result)
            for result in self.results
            for block in dict.fromkeys(cell["of"] for cell in self._once(cells_of, result))
        ]
        runs.sort(key=lambda run: all_blocks().index(run[0]))
        rows, placed = [], set()
        for number, (block, result) in enumerate(runs):
            is_beside = (block, id(result)) in placed
            line = {"line": number, "run": id(result), "is_beside": is_beside}
            line["is_listed"] = self.is_shown(result) and not is_beside
            for role, other, cells in self._side_by_side(block, result):
                rows += [c | line | {"role": role, "is_given": other is result} for c in cells]
                if line["is_listed"] and role != Role.RERUN:
                    placed.add((block, id(other)))
        return pd.DataFrame(rows)

    @cached_property
    def listed(self) -> list[pd.DataFrame]:
        """The cells of each listed line."""
        return each_line(self.lines[self.lines.is_listed]) if len(self.lines) else []

    @cached_property
    def own_lines(self) -> list[pd.DataFrame]:
        """The listed lines, and then the supporting runs that stand beside none of them."""
        rest = [line for line in each_line(self.lines) if not line.is_listed.any()]
        return [*self.listed, *(line for line in rest if not line.is_beside.any())]

    def result_of(self, rows: pd.DataFrame) -> Result:
        """The result of a line, or of a claim."""
        return next(result for result in self.results if id(result) == rows.run.iloc[0])

    @cached_property
    def claims(self) -> pd.DataFrame:
        """A row for each comparison of each claim, with the claim's verdict in each role."""
        rows = [
            row | {"run": id(result)} | self._in_each_role(row, result)
            for result in self.results
            for row in self._once(claims_of, result)
        ]
        return pd.DataFrame(
            rows, columns=[*claim_rows.COLUMNS, *ROLES, *claim_rows.FOR_THE_VIEWS, "run"]
        )

    def tidy_claims(self) -> pd.DataFrame:
        return self.claims[[*claim_rows.COLUMNS, *ROLES]]

    def tidy_cells(self) -> pd.DataFrame:
        """The results' own cells, each with its value and verdict as written and recovered."""
        beside = [name for role in ROLES[:2] for name in (role, f"{role}_verdict")]
        cells, key = self.lines, ["line", "place", "variant", "method"]
        for role in ROLES[:2] if len(cells) else ():
            run = self.lines.query("role == @role and verdict != 'changed protocol'")
            run = run[[*key, "ours", "verdict"]].set_axis([*key, role, f"{role}_verdict"], axis=1)
            cells = cells[cells.is_given].merge(run, "left", on=key)
        return cells.reindex(columns=[*cell_rows.COLUMNS, *beside])

    def tidy_blocks(self) -> pd.DataFrame:
        """For each line: its own means and counts, then those of each role."""
        rows = []
        for line in each_line(self.lines):
            own = line[line.is_given]
            row = own.iloc[0][["experiment", "supporting", "paper", "table", "block"]].to_dict()
            row["method"] = own.of.iloc[0].paper.keys.column
            row |= compared(own).query("is_subject")[["ours", "published"]].mean().to_dict()
            outcomes = own[own.counted].outcome
            for outcome in ("other cause", "open", "not judged"):
                row[outcome.replace(" ", "_")] = (outcomes == outcome).sum()
            row["settings"] = min(own.settings, key=lambda name: name.startswith("changed"))
            for role in ROLES:
                cells = compared(line[line.role == role])
                row[role] = cells[cells.is_subject].ours.mean()
                row[f"{role}_agrees"] = (cells.verdict == "agrees").sum() if len(cells) else None
                row[f"{role}_compared"] = len(cells) or None
            rows.append(row)
        return pd.DataFrame(rows)

    def _once(self, make: Any, result: Result | None) -> list[Any]:
        """make(result), which is worked out when it is first asked for."""
        if result is not None and (make, id(result)) not in self._found:
            self._found[make, id(result)] = make(result)
        return self._found.get((make, id(result)), [])

    def _explained(self, result: Result) -> list[Cell]:
        def cells_of_run(name: str | None) -> list[Cell]:
            return self._once(cells_of, self.named(name))

        return [explained(cell, cells_of_run) for cell in self._once(cells_of, result)]

    def _side_by_side(self, block: Block, given: Result) -> Iterator[tuple[str, Any, list[Cell]]]:
        """Each role's result and cells. Only a run of the block's own configs has others."""
        own = [cell for cell in self._once(self._explained, given) if cell["of"] is block]
        own_role = Role.RECOVERED if any(cell["is_recovered"] for cell in own) else Role.AS_WRITTEN
        wanted = {(cell["place"], cell["variant"], cell["method"]) for cell in own}
        names = run_names(block)
        is_its_own = config_name(given) in {*names[:2]} - {None}
        for role, name in zip(ROLES, names, strict=True):
            if role == own_role:
                yield role, given, own
            elif is_its_own:
                recovered = names.recovered is not None and role != Role.AS_WRITTEN
                cells = [
                    cell
                    for cell in self._once(self._explained, self.named(name))
                    if (cell["place"], cell["variant"], cell["method"]) in wanted
                    and cell["is_recovered"] == recovered
                ]
                yield role, self.named(name), cells

    def _in_each_role(self, claim: Row, result: Result) -> dict[str, str | None]:
        """A claim's verdict in its own run, and in the other runs of its block."""
        own_role = Role.RECOVERED if claim["is_recovered"] else Role.AS_WRITTEN
        found = dict.fromkeys(ROLES) | {own_role: claim["claim_verdict"]}
        if claim["of"] is None or claim["is_changed"]:
            return found
        names = run_names(claim["of"])
        is_main = result is self.named(names.recovered or names.as_written)
        for role, name in zip(ROLES, names, strict=True):
            if role != own_role and (is_main or role != Role.RERUN):
                recovered = claim["is_recovered"] if role == Role.RERUN else role == Role.RECOVERED
                others = self._once(claims_of, self.named(name))
                alike = (o for o in others if o["is_recovered"] == recovered and _same(claim, o))
                found[role] = next((other["claim_verdict"] for other in alike), None)
        return found


def each_line(cells: pd.DataFrame) -> list[pd.DataFrame]:
    return [line for _, line in cells.groupby("line")] if len(cells) else []


def _same(ours: Row, theirs: Row) -> bool:
    """Whether two runs make one claim. A run without a costly column makes it against the rest."""
    one, other = ours["stated"], theirs["stated"]
    is_narrowed = ours["paper"] and other.statement is None and one.beats and other.beats
    is_alike = one == other or (is_narrowed and one.method == other.method)
    return bool(is_alike) and ours["variant"] == theirs["variant"]
