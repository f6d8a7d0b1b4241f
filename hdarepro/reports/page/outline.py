"""What the report holds, and in what order: the answer, and then the folded detail."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hdarepro.analysis.verdicts.findings import Verdicts
from hdarepro.reports.comparison import answer, claims
from hdarepro.reports.comparison.blocks import block_tables, method_table, tally_table
from hdarepro.reports.comparison.cells import cell_table
from hdarepro.reports.comparison.overview import draw_overview
from hdarepro.reports.comparison.parts import filled, with_mark
from hdarepro.reports.figures import draw_figures
from hdarepro.reports.figures._canvas import Drawing
from hdarepro.reports.page.provenance import choices_table, data_table, run_table
from hdarepro.reports.tables.accuracy import result_tables
from hdarepro.reports.tables.table import Table
from hdarepro.results.stored import Result

TITLE = "What reproduces"
INTRODUCTION = (
    "Every number and verdict here is computed from the stored trials. Published values appear "
    "only where they are labelled as published."
)


class Picture(NamedTuple):
    """A drawing, and the folder that its files go into."""

    drawing: Drawing
    folder: Path


class Folded(NamedTuple):
    """Detail that the page keeps closed until it is asked for."""

    summary: str
    contents: "list[Item]"


Item = Table | Picture | Folded


class Experiment(NamedTuple):
    """One result's part of the report."""

    result: Result
    is_shown: bool  # it is no supporting run
    tables: list[Table]  # its scores
    pictures: list[Picture]
    verdicts: list[Item]

    @property
    def title(self) -> str:
        is_recovered = all(variant.spec.reading for variant in self.result.manifest.variants)
        return with_mark(self.result.manifest.title, is_recovered)

    @property
    def folded(self) -> Folded:
        first, *rest = self.tables
        scores: list[Item] = [*self.tables]
        if first.header[0] in ("Variant", "Benchmark") and rest:
            scores = [first, Folded("Each variant, task by task", [*rest])]
        contents = [*scores, *self.pictures, *self.verdicts]
        return Folded(f"{self.title} ({self.result.name})", contents)


class Outline(NamedTuple):
    """The report, before it has a format."""

    papers: list[Table]  # These three are the answer.
    picture: list[Picture]
    verdicts: list[Table]
    further_papers: list[Table]
    further_picture: list[Picture]
    experiments: list[Experiment]
    background: list[Item]

    @property
    def sections(self) -> dict[str, list[Item]]:
        """All that follows the answer, by its heading."""
        picture = [Folded("As a picture", [each]) for each in self.further_picture]
        sections: dict[str, list[Item]] = {
            "The wider field": [*self.further_papers, *picture],
            "Experiments": [each.folded for each in self.experiments if each.is_shown],
            "Supporting runs": [each.folded for each in self.experiments if not each.is_shown],
            "Rules and provenance": self.background,
        }
        return {name: items for name, items in sections.items() if items}

    @property
    def pictures(self) -> Iterator[Picture]:
        yield from (*self.picture, *self.further_picture)
        for experiment in self.experiments:
            yield from experiment.pictures


def outline_of(verdicts: Verdicts, folder: Path) -> Outline:
    """Make every table and picture of a report that will stand in `folder`."""
    results = verdicts.results
    drawings = filter(None, (draw_overview(verdicts, is_main) for is_main in (True, False)))
    pictures = [Picture(drawing, folder) for drawing in drawings]
    further = answer.further_papers_table(verdicts, answer.shown_papers(verdicts, main=False))
    background = {
        "Every verdict, with its rule": [claims.verdict_table(verdicts), tally_table(verdicts)],
        "Choices, stand-ins and warnings": [choices_table(results)],
        "Runs and data files": [run_table(results), data_table(results)],
    }
    return Outline(
        papers=answer.paper_tables(verdicts),
        picture=pictures[:1],
        verdicts=filled(
            claims.paper_claims_table(verdicts),
            answer.misses_table(verdicts),
            claims.own_claims_table(verdicts),
        ),
        further_papers=filled(further),
        further_picture=pictures[1:],
        experiments=[_experiment(result, verdicts, folder) for result in results],
        background=[
            Folded(summary, [*filled(*tables)])
            for summary, tables in background.items()
            if filled(*tables)
        ],
    )


def _experiment(result: Result, verdicts: Verdicts, folder: Path) -> Experiment:
    pictures = [Picture(drawing, result.folder or folder) for drawing in draw_figures(result)]
    judged: list[Item] = [*filled(claims.effect_table(result, verdicts))]
    shown = [each for each in verdicts.side_by_side if each.given.result is result]
    for each in shown:
        summary = f"Each cell beside {each.block.paper.keys.citation}, {each.block.name}"
        judged += [*block_tables(each, verdicts.runs), Folded(summary, [cell_table(each)])]
    if not shown:
        judged += filled(*(method_table(run) for run in verdicts.blocks if run.result is result))
    return Experiment(result, verdicts.is_shown(result), result_tables(result), pictures, judged)
