"""Tables as text that fits a terminal."""

import textwrap

from rich.cells import cell_len
from tabulate import tabulate

from hdarepro.reports.tables.table import Table

WIDTH = 100
_GAP = "  "
_NARROWEST = 20  # of a column whose words are wrapped
_BOLD, _PLAIN = "\033[1m", "\033[0m"
_HEADING = "\ue000"  # a letter for private use, which holds a block's place

Row = list[str]


def text_table(table: Table, terminal: bool) -> str:
    """The best is bold on a terminal, and starred elsewhere.

    A wide table first loses its spare spaces, then has its words wrapped, and is then cut into
    parts that each repeat the first column.
    """
    room = WIDTH + len(_GAP)  # each width below includes a gap, which the last column lacks
    rows = _rows(table, terminal, " ± ")
    widths = _widths([[heading + _GAP for heading in table.header], *rows])
    if sum(widths) > room:
        rows = _rows(table, terminal, "±")
        widths = table.narrowed_widths(_widths(rows), room, _NARROWEST + len(_GAP))
    if sum(widths) > room:  # it is cut anyway, so only what is very long need be wrapped
        widths = [min(width, room // 2) for width in _widths(rows)]

    lines = textwrap.wrap(table.title, WIDTH)
    for columns in table.column_groups(widths, room):
        lines += ["", _part(table, rows, {at: widths[at] - len(_GAP) for at in columns})]
    legend = table.legend
    if not terminal and any(value.best for value in table.values):
        legend = f"{legend} * marks the best.".lstrip()
    for note in (legend, *table.notes):
        lines += textwrap.wrap(note, WIDTH)
    return "\n".join(lines)


def _rows(table: Table, terminal: bool, plus_minus: str) -> list[Row]:
    """The header, then the rows."""
    rows = [table.header]
    has_sign = [any(value.sign for value in column) for column in zip(*table.rows, strict=True)]
    for values in table.rows:
        row = []
        for value, is_signed in zip(values, has_sign, strict=True):
            text = value.text if value.std is None else value.text.replace(" ± ", plus_minus)
            if value.best:
                text = f"{_BOLD}{text}{_PLAIN}" if terminal else f"*{text}"
            if is_signed:
                text += value.sign or " "  # keeps the digits in line
            row.append(text)
        rows.append(row)
    return rows


def _widths(rows: list[Row]) -> list[int]:
    columns = zip(*rows, strict=True)
    return [max(map(_width, column)) + len(_GAP) for column in columns]


def _part(table: Table, rows: list[Row], widths: dict[int, int]) -> str:
    header, *body = ([_wrapped(row[at], width) for at, width in widths.items()] for row in rows)
    rule = ["-" * width for width in widths.values()]
    lines = [header, rule]
    for at, row in enumerate(body):
        if at in table.blocks:
            lines += [[_HEADING]] if at == 0 else [[""], [_HEADING]]
        elif at in table.ruled_rows:
            lines.append(rule)
        lines.append(row)
    sides = ["right" if table.numeric[at] else "left" for at in widths]
    text = tabulate(
        lines, (), "plain", disable_numparse=True, colalign=sides, preserve_whitespace=True
    )
    for heading in table.blocks.values():  # it spans the columns, which tabulate cannot do
        text = text.replace(_HEADING, textwrap.fill(heading, WIDTH), 1)
    return "\n".join(line.rstrip() for line in text.split("\n"))


def _wrapped(text: str, width: int) -> str:
    return text if _width(text) <= width else textwrap.fill(text, width)


def _width(text: str) -> int:
    return cell_len(text.removeprefix(_BOLD).replace(_PLAIN, ""))
