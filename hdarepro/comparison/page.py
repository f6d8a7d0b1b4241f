"""The report: one HTML page that holds everything, and a short Markdown page that links onward."""

import base64
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from hdarepro.analysis.summary import headings
from hdarepro.comparison import answer, claim_tables, details
from hdarepro.comparison.overview import draw_overview
from hdarepro.comparison.plain_answer import plain_answers
from hdarepro.comparison.runs import papers_of
from hdarepro.comparison.verdicts import Verdicts
from hdarepro.comparison.words import filled, with_mark
from hdarepro.config.fields import Task
from hdarepro.config.shipped import shipped_configs
from hdarepro.reports.figures import draw_figures
from hdarepro.reports.figures.canvas import Drawing
from hdarepro.reports.formats import markdown_table, markdown_text, template
from hdarepro.reports.tables.accuracy import result_tables
from hdarepro.reports.tables.table import RECOVERED, Table, Value
from hdarepro.results.stored import Result
from hdarepro.storage import path_from, write_files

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


class Link(NamedTuple):
    text: str
    address: str  # from the report's folder

    @classmethod
    def to(cls, path: Path, text: str, folder: Path) -> "Link":
        return cls(text, quote(os.fsencode(path_from(folder, path))))

    @property
    def markdown(self) -> str:
        return f"[{markdown_text(self.text)}]({self.address})"


Item = Table | Picture | Folded | Link


class Chapter(NamedTuple):
    """One result's part of the report."""

    result: Result
    is_shown: bool  # it is no supporting run
    tables: list[Table]  # its scores
    pictures: list[Picture]
    verdicts: list[Item]
    config: list[Link]  # empty if it has no file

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
        contents = [*self.config, *scores, *self.pictures, *self.verdicts]
        return Folded(f"{self.title} ({self.result.name})", contents)


class Outline(NamedTuple):
    """The report, before it has a format."""

    plain_answers: dict[str, str]  # by paper. These four are the answer.
    papers: list[Table]
    picture: list[Picture]
    verdicts: list[Table]
    further_papers: list[Table]
    further_picture: list[Picture]
    experiments: list[Chapter]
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
    further = answer.further_papers_table(verdicts, answer.cells_by_paper(verdicts, main=False))
    background = {
        "Rules and caveats": [details.rules_table(verdicts)],
        "Choices, stand-ins and warnings": [choices_table(results)],
        "Runs and data files": [run_table(results), data_table(results)],
    }
    return Outline(
        plain_answers=plain_answers(verdicts),
        papers=answer.paper_tables(verdicts),
        picture=pictures[:1],
        verdicts=filled(
            claim_tables.paper_claims_table(verdicts),
            answer.misses_table(verdicts),
            claim_tables.own_claims_table(verdicts),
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


def _experiment(result: Result, verdicts: Verdicts, folder: Path) -> Chapter:
    pictures = [Picture(drawing, result.folder or folder) for drawing in draw_figures(result)]
    judged: list[Item] = [*filled(claim_tables.effect_table(result, verdicts))]
    for line in (line for line in verdicts.own_lines if line.run.iloc[0] == id(result)):
        block = line.of.iloc[0]
        summary = f"Each cell beside {block.paper.keys.citation}, {block.name}"
        judged += details.block_tables(line, verdicts)
        judged.append(Folded(summary, [details.cell_table(line, verdicts)]))
    tables, config = result_tables(result), _config_link(result, folder)
    return Chapter(result, verdicts.is_shown(result), tables, pictures, judged, config)


def _config_link(result: Result, folder: Path) -> list[Link]:
    """A link to the result's config or, if that cannot be found, to its manifest's copy."""
    path = result.config_path
    if result.manifest.config_file is None:
        path = shipped_configs().get(result.manifest.config.name)
    path = path or (result.folder and result.folder / "manifest.json")
    return [Link.to(path, f"Config: {path.name}", folder)] if path else []


def write_report(verdicts: Verdicts, folder: Path) -> list[Path]:
    """Write the two pages and their pictures, and return the pages' paths."""
    outline = outline_of(verdicts, folder)
    pages = {
        folder / "report.html": _html(outline),
        folder / "report.md": "\n\n".join(_markdown(outline, folder)) + "\n",
    }
    files: dict[Path, bytes | str] = dict(pages)
    for picture in outline.pictures:
        files |= picture.drawing.paths(picture.folder)
    write_files(files)
    return list(pages)


def _html(outline: Outline) -> str:
    page = template("comparison/report.html.jinja")
    texts = {"title": TITLE, "introduction": INTRODUCTION}
    return page.render(texts, outline=outline, base64=base64.b64encode) + "\n"


def _markdown(outline: Outline, folder: Path) -> Iterator[str]:
    """The paragraphs of the short page: the answer, the main tables, and links to the rest."""
    yield f"# {TITLE}"
    for paper, text in outline.plain_answers.items():
        yield f"**{markdown_text(paper)}.** {markdown_text(text)}"
    yield f"{INTRODUCTION} [report.html](report.html) has every cell, cause and interval."
    yield from map(markdown_table, outline.papers)
    yield from (_image(picture, folder) for picture in outline.picture)
    yield from map(markdown_table, [*outline.verdicts, *outline.further_papers])

    has_main_paper = bool(outline.papers)
    in_full = [each for each in outline.experiments if _is_given_in_full(each, has_main_paper)]
    linked = [each for each in outline.experiments if not _is_given_in_full(each, has_main_paper)]
    if in_full:
        yield "## The tables"
    for each in in_full:
        yield from map(markdown_table, each.tables)
        yield from (link.markdown for link in each.config)
        yield from (_image(picture, folder) for picture in each.pictures)
    groups = {
        "Further experiments": [each for each in linked if each.is_shown],
        "Supporting runs": [each for each in linked if not each.is_shown],
    }
    for heading, experiments in groups.items():
        if experiments:
            yield f"## {heading}"
            yield "\n".join(_list_item(each, folder) for each in experiments)


def _is_given_in_full(experiment: Chapter, has_main_paper: bool) -> bool:
    """Beside a main paper, only its tables are. So is any table that has no file to link to."""
    result = experiment.result
    if result.folder is None or not (result.folder / "table.md").is_file():
        return True
    is_main = any(paper.keys.main for paper in papers_of(result))
    return experiment.is_shown and (is_main or not has_main_paper)


def _list_item(experiment: Chapter, folder: Path) -> str:
    assert experiment.result.folder
    links = [Link.to(experiment.result.folder / "table.md", experiment.title, folder)]
    links += [Link.to(_png(each), each.drawing.stem, folder) for each in experiment.pictures]
    return f"- {', '.join(link.markdown for link in [*links, *experiment.config])}"


def _image(picture: Picture, folder: Path) -> str:
    return f"!{Link.to(_png(picture), picture.drawing.title, folder).markdown}"


def _png(picture: Picture) -> Path:
    return picture.folder / f"{picture.drawing.stem}.png"


def choices_table(results: Sequence[Result]) -> Table:
    """Each note, warning and stand-in once, with the results that it concerns."""
    concerned = defaultdict(list)
    for result in results:
        for remark in _remarks(result):
            concerned[remark].append(result.name)
    rows = [[Value(text), Value(", ".join(names))] for text, names in concerned.items()]
    return Table("Choices, stand-ins and warnings", ["What", "Where"], rows)


def run_table(results: Sequence[Result]) -> Table:
    """Each result's jobs, time, seed and checksum, and the libraries that computed it."""
    rows, environments = [], defaultdict(list)
    for result in results:
        manifest = result.manifest
        numbers = len(result.trials), round(sum(manifest.seconds.values()))
        seeds = ", ".join(map(str, sorted({variant.spec.seed for variant in manifest.variants})))
        counts = (Value(f"{number:,}", number) for number in numbers)
        checksum = manifest.checksums["trials.csv"][:12]
        rows.append([Value(result.name), *counts, Value(seeds), Value(checksum)])
        versions = ", ".join(f"{name} {version}" for name, version in manifest.versions.items())
        environments[versions].append(result.name)
    notes = [
        f"{'All' if len(environments) == 1 else ', '.join(names)}: {versions}."
        for versions, names in environments.items()
    ]
    header = ["Experiment", "Jobs", "Seconds", "Seed", "SHA-256 of trials.csv"]
    legend = "Seconds sum the jobs' times. A job that experiments share counts in each."
    return Table("Runs", header, rows, legend, notes)


def data_table(results: Sequence[Result]) -> Table:
    files = sorted({file for result in results for file in result.manifest.data.items()})
    rows = [[Value(name), Value(checksum[:12])] for name, checksum in files]
    return Table("Data files", ["File", "SHA-256"], rows, "Each manifest has the full checksums.")


def _remarks(result: Result) -> Iterator[str]:
    manifest, trials, names = result.manifest, result.trials, headings(result.manifest)
    for reading in dict.fromkeys(variant.spec.reading for variant in manifest.variants):
        if reading:
            yield f"{RECOVERED} {reading}"
    yield from manifest.config.notes
    yield from manifest.warnings
    if manifest.overrides:
        yield f"Run with {' '.join(manifest.overrides)}."
    if changed := dict.fromkeys(change.key for change in manifest.changes):
        yield f"Changed from the shipped config: {', '.join(changed)}."
    on_fallback = trials[trials.fallback]
    if tasks := dict.fromkeys(map(Task, on_fallback.source, on_fallback.target)):
        yield f"Stand-in data takes the place of a missing file in {', '.join(map(str, tasks))}."
    for method, jobs in trials[trials.status != "not_applicable"].groupby("method", sort=False):
        if len(messages := jobs.message[jobs.message != ""]):
            count = f"{len(messages)} of {len(jobs)} jobs"
            yield f"{names[str(method)]}: {count} have a message, such as: {messages.iloc[0]}"
