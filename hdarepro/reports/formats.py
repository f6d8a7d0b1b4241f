"""Tables as terminal text, Markdown and CSV."""

import csv
import html
import re
import textwrap
from collections.abc import Callable, Sequence
from io import StringIO

from tabulate import tabulate

from hdarepro.reports.latex import latex_table
from hdarepro.reports.table import FALLBACK, ORACLE, Table, Value


def render(tables: Sequence[Table], form: str, terminal: bool = False) -> str:
    if form == "csv":
        return _csv(tables)
    renderers: dict[str, Callable[[Table], str]] = {
        "text": lambda table: _text(table, terminal),
        "markdown": markdown_table,
        "latex": latex_table,
    }
    return "\n\n".join(map(renderers[form], tables)) + "\n"


def markdown_text(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]|#~$]|^[-+=]", r"\\\g<0>", html.escape(text, quote=False))
    return re.sub(r"^(\d+)([.)]) ", r"\1\\\2 ", escaped)  # or it would open a list


def markdown_table(table: Table) -> str:
    def cell(value: Value) -> str:
        return f"**{markdown_text(value.text)}**" if value.best else markdown_text(value.text)

    lines = [
        list(map(markdown_text, table.header)),
        ["---:" if numeric else "---" for numeric in table.numeric],
        *(list(map(cell, row)) for row in table.rows),
    ]
    body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    notes = map(markdown_text, filter(None, [table.legend, *table.footnotes]))
    return "\n\n".join([f"**{markdown_text(table.title)}**", body, *notes])


def _text(table: Table, terminal: bool) -> str:
    """The best is bold on a terminal, and starred elsewhere."""
    mark = "\033[1m{}\033[0m" if terminal else "*{}"
    rows = [[mark.format(v.text) if v.best else v.text for v in row] for row in table.rows]
    aligns = ["right" if numeric else "left" for numeric in table.numeric]
    lines = tabulate(rows, table.header, disable_numparse=True, colalign=aligns).splitlines()
    if table.ends_in_average:
        lines.insert(-1, lines[1])
    starred = not terminal and any(value.best for row in table.rows for value in row)
    notes = filter(None, [table.legend + " * marks the best." * starred, *table.footnotes])
    return "\n".join([table.title, "", *lines, *(textwrap.fill(note, 100) for note in notes)])


def _csv(tables: Sequence[Table]) -> str:
    """One header for all the tables, so that the whole output is one valid CSV file."""
    records = [_record(table, row) for table in tables for row in table.rows]
    keys = sorted(dict.fromkeys(key for record in records for key in record), key=lambda k: k[0])
    writer = csv.writer(file := StringIO(), lineterminator="\n")
    writer.writerow(_inert(name) for _, name in keys)
    writer.writerows([_inert(record.get(key, "")) for key in keys] for record in records)
    return file.getvalue()


def _record(table: Table, row: list[Value]) -> dict[tuple[int, str], str | float]:
    """Keyed by (group, heading), so that a method may be called `note`."""
    record: dict[tuple[int, str], str | float] = {(0, "table"): table.title}
    for at, (heading, value) in enumerate(zip(table.header, row, strict=True)):
        record[1 + bool(at), heading] = value.text if value.number is None else value.number
        if value.std is not None:
            record[2, f"{heading} std"] = value.std
        if value.number is not None and value.text.endswith(ORACLE):
            record[2, f"{heading} mark"] = ORACLE
    if best := [heading for heading, value in zip(table.header, row, strict=True) if value.best]:
        record[3, "best"] = "; ".join(best)
    marked = any(value.text.endswith(FALLBACK) for value in row)
    if notes := [note for note in table.footnotes if marked or not note.startswith(FALLBACK)]:
        record[4, "note"] = " ".join(notes)
    return record


def _inert(cell: str | float) -> str | float:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell
