"""Rearranging tables for a paper: on their side, several in one, or with short tasks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from hdarepro.config.fields import pool_members
from hdarepro.reports.tables.table import ABSENT, MARKS, RECOVERED, Table, Value
from hdarepro.results.manifest import StoredSpec


def transposed(table: Table) -> Table:
    """Rows as columns. Each block is turned on its own."""
    if table.blocks:
        turned = stacked([transposed(block) for block in _blocks(table)], table.title)
        below: dict[str, Any] = {
            "legend": table.legend,
            "footnotes": table.footnotes,
            "warnings": table.warnings,
        }
        return replace(turned, label=table.label, **below)
    names, *columns = zip(*table.rows, strict=True)
    rows = [[Value(name), *column] for name, column in zip(table.header[1:], columns, strict=True)]
    return replace(
        table,
        header=["", *(name.text for name in names)],
        rows=rows,
        ends_in_average=False,
        rules=set(),
        is_transposed=not table.is_transposed,
    )


def stacked(tables: Sequence[Table], title: str) -> Table:
    """The tables as blocks under their own titles, with the columns of them all."""
    tables = _with_common_names(tables)
    names = _merged([table.header[1:] for table in tables])
    corner = " or ".join(dict.fromkeys(table.header[0] for table in tables))
    whole = Table(title, [corner, *names], [], is_transposed=tables[0].is_transposed)
    for table in tables:
        start = len(whole.rows)
        whole.blocks[start] = table.title
        whole.blocks |= {start + at: f"{table.title}: {text}" for at, text in table.blocks.items()}
        whole.rules |= {start + at for at in table.ruled_rows}
        whole.latex |= table.latex
        for name, *values in table.rows:
            by_name = dict(zip(table.header[1:], values, strict=True))
            whole.rows.append([name, *(by_name.get(each, Value(ABSENT)) for each in names)])
    legends = _shared_or_named(tables, [[table.legend] for table in tables])
    whole.legend = " ".join(legends)
    whole.footnotes = _shared_or_named(tables, [table.footnotes for table in tables])
    whole.warnings = _shared_or_named(tables, [table.warnings for table in tables])
    return whole


def with_short_tasks(table: Table, specs: Sequence[StoredSpec]) -> Table:
    """The table with its tasks written like A→D, and a note that spells the letters out."""
    by_text = {
        str(task): [pool_members(side, spec.own_domains) for side in task]
        for spec in specs
        for task in spec.tasks
    }
    letters = _abbreviations([name for task in by_text.values() for side in task for name in side])
    longest_first = sorted(by_text, key=len, reverse=True)
    pattern = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, longest_first))})(?!\w)")
    used: set[str] = set()

    def shortened(match: re.Match[str]) -> str:
        sides = by_text[match[0]]
        used.update(*sides)
        return "→".join("+".join(letters[name] for name in side) for side in sides)

    table = table.with_texts(lambda text: pattern.sub(shortened, text))
    key = sorted(f"{letters[name]}: {name}" for name in used if letters[name] != name)
    return replace(table, footnotes=[f"{'; '.join(key)}.", *table.footnotes]) if key else table


def _abbreviations(names: Sequence[str]) -> dict[str, str]:
    """Give each domain the first of its short forms that no other domain has."""
    forms = {name: _short_forms(name) for name in names}
    uses = Counter(form for own in forms.values() for form in set(own))
    return {name: next((f for f in own if uses[f] == 1), name) for name, own in forms.items()}


def _short_forms(name: str) -> list[str]:
    """For period_b: P, then PB, then Pe, Per and Peri."""
    words = re.findall(r"[^\W\d_]+|\d+", name)
    initials = "".join(word if word.isdigit() else word[0].upper() for word in words)
    starts = [name[:length].capitalize() for length in range(1, 5)]
    return [starts[0], initials or name, *starts[1:]]


def _blocks(table: Table) -> Iterator[Table]:
    for start, end in pairwise([*table.blocks, len(table.rows)]):
        yield replace(table, title=table.blocks[start], rows=table.rows[start:end], blocks={})


def _with_common_names(tables: Sequence[Table]) -> list[Table]:
    """A mark that a column's heading has in only some of the tables moves to its values there."""
    headings = {heading for table in tables for heading in table.header}
    uses = Counter(heading.rstrip(MARKS) for heading in headings)
    changed = []
    for table in tables:
        header, rows = list(table.header), [list(row) for row in table.rows]
        for at, heading in enumerate(table.header):
            if uses[name := heading.rstrip(MARKS)] > 1 and name not in header:
                header[at] = name
                for row in rows:
                    row[at] = row[at]._replace(text=row[at].text + heading.removeprefix(name))
        changed.append(replace(table, header=header, rows=rows))
    return changed


def _merged(headers: list[list[str]]) -> list[str]:
    """All the names. A new one goes before the next known one of its list: Average stays last."""
    names: list[str] = []
    for header in headers:
        place = len(names)
        for name in reversed(header):
            if name in names:
                place = names.index(name)
            else:
                names.insert(place, name)
    return names


def _shared_or_named(tables: Sequence[Table], notes: list[list[str]]) -> list[str]:
    """Each note once. One that holds for only some of the blocks says which."""
    found = []
    for note in dict.fromkeys(note for listed in notes for note in listed if note):
        titles = [t.title for t, listed in zip(tables, notes, strict=True) if note in listed]
        if len(titles) < len(tables):
            names = "; ".join(title.removesuffix(f" {RECOVERED}") for title in titles)
            note = f"{note.removesuffix('.')} ({names})."
        found.append(note)
    return found
