"""What the report holds, and in what order: the answer, and then the folded detail."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hdarepro.analysis.verdicts.findings import Verdicts
from hdarepro.reports.comparison import answer
from hdarepro.reports.comparison.causes import cause_table, row_order_tables, runs_table
from hdarepro.reports.comparison.cells import cell_table, method_table, tally_table
from hdarepro.reports.comparison.claims import effect_table, verdict_table
from hdarepro.reports.comparison.overview import draw_overview
from hdarepro.reports.comparison.parts import filled
from hdarepro.reports.figures import draw_figures
from hdarepro.reports.figures._canvas import Drawing
from hdarepro.reports.page.provenance import choices_table, data_table, run_table
from hdarepro.reports.tables.accuracy import result_tables
from hdarepro.reports.tables.table import Table
from hdarepro.results.stored import Result


class Picture(NamedTuple):
    drawing: Drawing
    folder: Path


class Folded(NamedTuple):
    """Detail that the page keeps closed until it is asked for."""

    summary: str
    contents: "list[Item]"


Item = Table | Picture | Folded


class Outline(NamedTuple):
    picture: list[Picture]  # These three share the first screen.
    claims: list[Table]
    counts: list[Table]
    sections: dict[str, list[Item]]

    @property
    def first_screen(self) -> list[Item]:
        return [*self.picture, *self.claims, *self.counts]


def outline_of(verdicts: Verdicts, folder: Path) -> Outline:
    results = verdicts.results
    main, further = (draw_overview(verdicts, is_main) for is_main in (True, False))
    experiments = [(result, _experiment(result, verdicts, folder)) for result in results]
    background = {
        "Every verdict, with its rule": filled(verdict_table(verdicts), tally_table(verdicts)),
        "Choices, stand-ins and warnings": filled(choices_table(results)),
        "Runs and data files": filled(run_table(results), data_table(results)),
    }
    sections: dict[str, list[Item]] = {
        "The wider field": [*filled(answer.further_papers_table(verdicts))],
        "Experiments": [folded for result, folded in experiments if verdicts.is_shown(result)],
        "Supporting runs": [each for result, each in experiments if not verdicts.is_shown(result)],
        "Rules and provenance": [
            Folded(summary, [*tables]) for summary, tables in background.items() if tables
        ],
    }
    if main and further:
        sections["The wider field"].append(Folded("As a picture", [Picture(further, folder)]))
    first = main or further
    return Outline(
        [Picture(first, folder)] if first else [],
        filled(answer.main_claims_table(verdicts), answer.own_claims_table(verdicts)),
        filled(answer.main_blocks_table(verdicts)),
        {name: items for name, items in sections.items() if items},
    )


def pictures_in(items: list[Item]) -> Iterator[Picture]:
    for item in items:
        if isinstance(item, Picture):
            yield item
        elif isinstance(item, Folded):
            yield from pictures_in(item.contents)


def _experiment(result: Result, verdicts: Verdicts, folder: Path) -> Folded:
    first, *rest = result_tables(result)
    contents: list[Item] = [first, *rest]
    if first.header[0] in ("Variant", "Benchmark") and rest:
        contents = [first, Folded("Each variant, task by task", [*rest])]
    contents += [Picture(drawing, result.folder or folder) for drawing in draw_figures(result)]
    contents += filled(effect_table(result, verdicts))
    for each in verdicts.blocks:
        if each.result is not result:
            continue
        contents += filled(method_table(each))
        if verdicts.is_shown(result):
            contents += filled(runs_table(each, verdicts.runs), cause_table(each, verdicts.runs))
            contents += row_order_tables(each)
            summary = f"Each cell beside {each.block.paper.keys.citation}, {each.block.name}"
            contents.append(Folded(summary, [cell_table(each)]))
    return Folded(f"{result.manifest.title} ({result.name})", contents)
