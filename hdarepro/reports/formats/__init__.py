"""Tables in each format."""

import html
import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from hdarepro.errors import check_known, printable
from hdarepro.reports.formats.latex import latex_tables
from hdarepro.reports.formats.plain_text import text_table
from hdarepro.reports.formats.spreadsheet import csv_tables
from hdarepro.reports.tables.table import Table, Value

if TYPE_CHECKING:
    from jinja2 import Template

FORMATS = "text", "markdown", "latex", "csv", "html"


def render(tables: Sequence[Table], form: str, terminal: bool = False) -> str:
    """Return the tables in one of `FORMATS`. With `terminal`, text may hold bold escapes."""
    tables = [table.with_texts(printable) for table in tables]
    match check_known("format", form, FORMATS):
        case "csv":
            return csv_tables(tables)
        case "latex":
            parts = latex_tables(tables)
        case "markdown":
            parts = [markdown_table(table) for table in tables]
        case "html":
            parts = [template("reports/formats/table.html.jinja").render(table=t) for t in tables]
        case _:
            parts = [text_table(table, terminal) for table in tables]
    return "\n\n".join(parts) + "\n"


def remark(text: str, form: str) -> str:
    """A line to follow the tables, where the format has a place for one."""
    if not text or form == "csv":
        return ""
    lines = {"latex": f"% {text}", "html": f"<p>{html.escape(text)}</p>"}
    return f"\n{lines.get(form, text)}\n"


def markdown_text(text: str) -> str:
    """Return Markdown that shows exactly this text."""
    text = html.escape(printable(text), quote=False)
    escaped = re.sub(r"[\\`*_\[\]|#~$]|^[-+=]", r"\\\g<0>", text)
    return re.sub(r"^(\d+)([.)]) ", r"\1\\\2 ", escaped)  # or it would open a list


def markdown_table(table: Table) -> str:
    """Return a table as Markdown, with its title above and its notes below."""

    def shown(value: Value) -> str:
        text = markdown_text(value.text)
        return (f"**{text}**" if value.best else text) + value.sign

    lines = [
        list(map(markdown_text, table.header)),
        ["---:" if numeric else "---" for numeric in table.numeric],
    ]
    for at, row in enumerate(table.rows):
        if at in table.blocks:
            lines.append([f"**{markdown_text(table.blocks[at])}**", *("" for _ in row[1:])])
        lines.append(list(map(shown, row)))
    body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    notes = map(markdown_text, filter(None, [table.legend, *table.notes]))
    return "\n\n".join([f"**{markdown_text(table.title)}**", body, *notes])


@cache
def template(name: str) -> "Template":
    """Return one of the package's HTML templates, which escapes every text."""
    from jinja2 import Environment, PackageLoader, StrictUndefined  # slow to import

    loader = PackageLoader("hdarepro", "")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.globals["printable"] = printable
    return environment.get_template(name)
