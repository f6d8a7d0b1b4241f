"""One self-contained HTML page, and its Markdown twin, from one outline."""

import base64
import html
import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from hdarepro.analysis.verdicts.findings import Verdicts
from hdarepro.errors import printable
from hdarepro.reports.formats import markdown_table, markdown_text
from hdarepro.reports.page.outline import Folded, Item, Outline, Picture, outline_of, pictures_in
from hdarepro.reports.tables.table import Table
from hdarepro.storage import write_files

TITLE = "What reproduces"
INTRODUCTION = (
    "Every figure and verdict here is computed from the stored trials. Published figures appear "
    "only where they are labelled as published."
)


def write_report(verdicts: Verdicts, folder: Path) -> list[Path]:
    outline = outline_of(verdicts, folder)
    pages = {
        folder / "report.html": _html(outline),
        folder / "report.md": _markdown(outline, folder),
    }
    files: dict[Path, bytes | str] = dict(pages)
    for items in (outline.first_screen, *outline.sections.values()):
        for picture in pictures_in(items):
            files |= picture.drawing.paths(picture.folder)
    write_files(files)
    return list(pages)


def _html(outline: Outline) -> str:
    environment = Environment(
        loader=PackageLoader("hdarepro.reports.page", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.globals["printable"] = printable
    template = environment.get_template("report.html.jinja")
    return template.render(title=TITLE, introduction=INTRODUCTION, outline=outline) + "\n"


def _markdown(outline: Outline, folder: Path) -> str:
    parts = [f"# {TITLE}", INTRODUCTION, *_paragraphs(outline.first_screen, folder)]
    for name, items in outline.sections.items():
        parts += [f"## {name}", *_paragraphs(items, folder)]
    return "\n\n".join(parts) + "\n"


def _paragraphs(items: list[Item], folder: Path) -> Iterator[str]:
    for item in items:
        match item:
            case Table():
                yield markdown_table(item)
            case Folded(summary, contents):
                yield f"<details><summary>{html.escape(printable(summary))}</summary>"
                yield from _paragraphs(contents, folder)
                yield "</details>"
            case Picture(drawing, place):
                path = Path(os.path.relpath(place, folder), f"{drawing.stem}.png").as_posix()
                yield f"![{markdown_text(drawing.title)}]({quote(os.fsencode(path))})"
