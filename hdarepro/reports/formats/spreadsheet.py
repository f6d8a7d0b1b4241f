"""Tables as one CSV file."""

import csv
from collections.abc import Sequence
from io import StringIO

from hdarepro.reports.tables.table import FALLBACK, ORACLE, QUOTED, RECOVERED, Table, Value
from hdarepro.storage import inert

# Keyed by (group, heading), so that a method may be called `note`. The groups give the order.
Record = dict[tuple[int, str], str | float]


def csv_tables(tables: Sequence[Table]) -> str:
    """One header for all the tables, so that the whole output is one valid CSV file."""
    records = []
    for table in tables:
        block = ""
        for at, row in enumerate(table.rows):
            block = table.blocks.get(at, block)
            records.append(_record(table, block, row))
    keys = sorted(dict.fromkeys(key for record in records for key in record), key=lambda k: k[0])
    writer = csv.writer(file := StringIO(), lineterminator="\n")
    writer.writerow(inert(name) for _, name in keys)
    writer.writerows([inert(record.get(key, "")) for key in keys] for record in records)
    return file.getvalue()


def _record(table: Table, block: str, row: list[Value]) -> Record:
    # Programs find a table by its title, so ⚠ is in `note` alone.
    record: Record = {(0, "table"): table.title.removesuffix(f" {RECOVERED}")}
    if block:
        record[0, "block"] = block
    for at, (heading, value) in enumerate(zip(table.header, row, strict=True)):
        record[2 if at else 1, heading] = value.text if value.number is None else value.number
        if value.std is not None:
            record[2, f"{heading} std"] = value.std
        if value.number is not None and value.text.endswith((ORACLE, QUOTED)):
            record[2, f"{heading} mark"] = value.text[-1]
        if value.sign:
            record[2, f"{heading} sign"] = value.sign
    best = [name for name, value in zip(table.header, row, strict=True) if value.best]
    if best and not table.is_transposed:
        record[3, "best"] = "; ".join(best)
    texts = " ".join([table.title, block, *table.header, *(value.text for value in row)])
    unused = tuple(mark for mark in (FALLBACK, RECOVERED) if mark not in texts)
    if notes := [note for note in table.notes if not note.startswith(unused)]:
        record[4, "note"] = " ".join(notes)
    return record
