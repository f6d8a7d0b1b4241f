"""Tables as text that fits a terminal."""

import textwrap
from itertools import zip_longest

from rich.cells import cell_len

from hdarepro.reports.tables.table import Table

WIDTH = 100
_GAP = "  "
_NARROWEST = 20  # of a column whose words are wrapped
_BOLD = "\033[1m{}\033[0m"

Row = list[tuple[str, bool]]  # each text, and whether it is bold


def text_table(table: Table, terminal: bool) -> str:
    """The best is bold on a terminal, and starred elsewhere.

    A wide table first loses its spare spaces, then has its words wrapped, and is then cut into
    parts that each repeat the first column.
    """
    room = WIDTH + len(_GAP)  # each width below includes a gap, which the last column lacks
    rows = _rows(table, terminal, " ± ")
    widths = _widths([[(heading + _GAP, False) for heading in table.header], *rows])
    if sum(widths) > room:
        rows = _rows(table, terminal, "±")
        widths = table.narrowed_widths(_widths(rows), room, _NARROWEST + len(_GAP))
    if sum(widths) > room:  # it is cut anyway, so only what is very long need be wrapped
        widths = [min(width, room // 2) for width in _widths(rows)]

    lines = textwrap.wrap(table.title, WIDTH)
    for columns in table.column_groups(widths, room):
        lines += ["", *_part(table, rows, {at: widths[at] - len(_GAP) for at in columns})]
    legend = table.legend
    if not terminal and any(value.best for value in table.values):
        legend = f"{legend} * marks the best.".lstrip()
    for note in (legend, *table.notes):
        lines += textwrap.wrap(note, WIDTH)
    return "\n".join(lines)


def _rows(table: Table, terminal: bool, plus_minus: str) -> list[Row]:
    """The header, then the rows."""
    rows = [[(heading, False) for heading in table.header]]
    has_sign = [any(value.sign for value in column) for column in zip(*table.rows, strict=True)]
    for values in table.rows:
        row = []
        for value, is_signed in zip(values, has_sign, strict=True):
            text = value.text if value.std is None else value.text.replace(" ± ", plus_minus)
            if value.best and not terminal:
                text = f"*{text}"
            if is_signed:
                text += value.sign or " "  # keeps the digits in line
            row.append((text, value.best and terminal))
        rows.append(row)
    return rows


def _widths(rows: list[Row]) -> list[int]:
    columns = zip(*rows, strict=True)
    return [max(cell_len(text) for text, _ in column) + len(_GAP) for column in columns]


def _part(table: Table, rows: list[Row], widths: dict[int, int]) -> list[str]:
    numeric, (header, *body) = table.numeric, rows
    rule = _GAP.join("-" * width for width in widths.values())
    blanks = [" " * width for width in widths.values()]

    def lines_of(row: Row) -> list[str]:
        entries = [_padded(*row[at], width, numeric[at]) for at, width in widths.items()]
        return [
            _GAP.join(text or blank for text, blank in zip(line, blanks, strict=True))
            for line in zip_longest(*entries)
        ]

    lines = [*lines_of(header), rule]
    for at, row in enumerate(body):
        if at in table.blocks:
            heading = textwrap.wrap(table.blocks[at], WIDTH)
            lines += ["", *heading] if at else heading
        elif at in table.ruled_rows:
            lines.append(rule)
        lines += lines_of(row)
    return [line.rstrip() for line in lines]


def _padded(text: str, is_bold: bool, width: int, to_right: bool) -> list[str]:
    """The text as lines of exactly this width."""
    lines = []
    for line in [text] if cell_len(text) <= width else textwrap.wrap(text, width):
        space = " " * (width - cell_len(line))
        shown = _BOLD.format(line) if is_bold else line
        lines.append(space + shown if to_right else shown + space)
    return lines
