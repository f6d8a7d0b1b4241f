"""Writes report.html, report.md and their pictures."""

import base64
import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from hdarepro.analysis.verdicts.blocks import papers_of
from hdarepro.analysis.verdicts.findings import Verdicts
from hdarepro.reports.formats import markdown_table, markdown_text, template
from hdarepro.reports.page.outline import (
    INTRODUCTION,
    TITLE,
    Experiment,
    Outline,
    Picture,
    outline_of,
)
from hdarepro.storage import path_from, write_files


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
    page = template("reports/page/report.html.jinja")
    texts = {"title": TITLE, "introduction": INTRODUCTION}
    return page.render(texts, outline=outline, base64=base64.b64encode) + "\n"


def _markdown(outline: Outline, folder: Path) -> Iterator[str]:
    """The paragraphs of the short page: the answer, the main tables, and links to the rest."""
    yield f"# {TITLE}"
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
        yield from (_image(picture, folder) for picture in each.pictures)
    groups = {
        "Further experiments": [each for each in linked if each.is_shown],
        "Supporting runs": [each for each in linked if not each.is_shown],
    }
    for heading, experiments in groups.items():
        if experiments:
            yield f"## {heading}"
            yield "\n".join(_list_item(each, folder) for each in experiments)


def _is_given_in_full(experiment: Experiment, has_main_paper: bool) -> bool:
    """Beside a main paper, only its tables are. So is any table that has no file to link to."""
    result = experiment.result
    if result.folder is None or not (result.folder / "table.md").is_file():
        return True
    is_main = any(paper.keys.main for paper in papers_of(result))
    return experiment.is_shown and (is_main or not has_main_paper)


def _list_item(experiment: Experiment, folder: Path) -> str:
    assert experiment.result.folder
    links = [_link(experiment.title, experiment.result.folder / "table.md", folder)]
    for picture in experiment.pictures:
        links.append(_link(picture.drawing.stem, _png(picture), folder))
    return f"- {', '.join(links)}"


def _image(picture: Picture, folder: Path) -> str:
    return f"!{_link(picture.drawing.title, _png(picture), folder)}"


def _png(picture: Picture) -> Path:
    return picture.folder / f"{picture.drawing.stem}.png"


def _link(text: str, path: Path, folder: Path) -> str:
    return f"[{markdown_text(text)}]({quote(os.fsencode(path_from(folder, path)))})"
