"""One self-contained HTML page, and its Markdown twin, from one outline."""

import base64
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from hdarepro.analysis.blocks import paper_order
from hdarepro.reports.accuracy import result_tables
from hdarepro.reports.canvas import Drawing
from hdarepro.reports.comparison import (
    cell_table,
    effect_table,
    method_table,
    tally_table,
    verdict_table,
)
from hdarepro.reports.figures import draw_figures
from hdarepro.reports.formats import markdown_table, markdown_text
from hdarepro.reports.overview import draw_overview
from hdarepro.reports.provenance import data_table, deviation_table, run_table
from hdarepro.reports.table import Table
from hdarepro.results.stored import Result
from hdarepro.storage import write_files

TITLE = "What reproduces"
INTRODUCTION = (
    "Every figure and verdict here is computed from the stored trials. Published figures appear "
    "only where they are labelled as published."
)


class Picture(NamedTuple):
    drawing: Drawing
    folder: Path


class Folded(NamedTuple):
    """Detail that the page keeps closed until it is asked for."""

    summary: str
    tables: list[Table]


Item = Table | Picture | Folded | str  # a string is a subheading


def write_report(results: Sequence[Result], folder: Path) -> list[Path]:
    outline = {name: items for name, items in _outline(results, folder).items() if items}
    pages = {
        folder / "report.html": _html(outline),
        folder / "report.md": _markdown(outline, folder),
    }
    files: dict[Path, bytes | str] = dict(pages)
    for item in (item for items in outline.values() for item in items):
        if isinstance(item, Picture):
            files |= item.drawing.paths(item.folder)
    write_files(files)
    return list(pages)


def _outline(results: Sequence[Result], folder: Path) -> dict[str, list[Item]]:
    results = sorted(results, key=paper_order)
    overview = draw_overview(results)
    return {
        "Verdicts": _filled(verdict_table(results), tally_table(results)),
        "Ours against published": [Picture(overview, folder)] if overview else [],
        "Tables": [item for result in results for item in _experiment(result)],
        "Figures": [
            Picture(drawn, r.folder or folder) for r in results for drawn in draw_figures(r)
        ],
        "Deviations": _filled(deviation_table(results)),
        "Provenance": _filled(run_table(results), data_table(results)),
    }


def _experiment(result: Result) -> Iterator[Item]:
    yield result.manifest.title
    tables = result_tables(result)
    summarised = tables[0].header[0] == "Variant"
    yield from tables[:1] if summarised else tables
    yield from _filled(effect_table(result), method_table(result))
    if summarised and tables[1:]:
        yield Folded("Each variant, task by task", tables[1:])
    if (cells := cell_table(result)).rows:
        yield Folded("Each cell beside the published one", [cells])


def _filled(*tables: Table) -> list[Item]:
    return [table for table in tables if table.rows]


def _html(outline: dict[str, list[Item]]) -> str:
    environment = Environment(
        loader=PackageLoader("hdarepro.reports", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    template = environment.get_template("report.html.jinja")
    return template.render(title=TITLE, introduction=INTRODUCTION, outline=outline) + "\n"


def _markdown(outline: dict[str, list[Item]], folder: Path) -> str:
    parts = [f"# {TITLE}", INTRODUCTION]
    for name, items in outline.items():
        parts.append(f"## {name}")
        for item in items:
            match item:
                case str():
                    parts.append(f"### {markdown_text(item)}")
                case Table():
                    parts.append(markdown_table(item))
                case Folded(summary, tables):
                    opening = f"<details><summary>{summary}</summary>"
                    parts += [opening, *map(markdown_table, tables), "</details>"]
                case Picture(drawing, place):
                    path = (place.relative_to(folder) / f"{drawing.stem}.png").as_posix()
                    parts.append(f"![{markdown_text(drawing.title)}]({quote(path)})")
    return "\n\n".join(parts) + "\n"
