"""A table before it has a format, and how it is rearranged for a paper."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import ceil, isnan
from typing import Any, NamedTuple

from hdarepro.analysis.summary import Summary, shown_task
from hdarepro.config.fields import REST, pool_members
from hdarepro.results.manifest import StoredSpec

# Stand-in data, tuning on the test labels, quoted values, recovered settings, and edited code.
FALLBACK, ORACLE, QUOTED, RECOVERED, STALE = "†", "‡", "§", "⚠", "¶"
MARKS = FALLBACK + ORACLE + QUOTED + RECOVERED + STALE
HIGHER, LOWER = "↑", "↓"
ABSENT = "–"


class Value(NamedTuple):
    """One place in a table: its text and, for CSV and for marking the best, its numbers."""

    text: str
    number: float | None = None
    std: float | None = None
    best: bool = False
    second: bool = False
    sign: str = ""  # HIGHER or LOWER, where it differs significantly from a chosen column

    @classmethod
    def of(cls, summary: Summary, decimals: int) -> "Value":
        text = f"{summary.mean:.{decimals}f}"
        if summary.std is None:
            return cls(text, round(summary.mean, decimals))
        numbers = round(summary.mean, decimals), round(summary.std, decimals)
        return cls(f"{text} ± {summary.std:.{decimals}f}", *numbers)

    @classmethod
    def signed(cls, number: float | None) -> "Value":
        if number is None or isnan(number):
            return cls(ABSENT)
        rounded = round(number, 2) + 0.0  # no minus sign on a zero
        return cls(f"{rounded:+.2f}".replace("-", "−"), rounded)


@dataclass
class Table:
    """What every format is made from. All its texts are plain, but for the two `latex` keys."""

    title: str
    header: list[str]
    rows: list[list[Value]]
    legend: str = ""
    footnotes: list[str] = field(default_factory=list)
    ends_in_average: bool = False
    blocks: dict[int, str] = field(default_factory=dict)  # a heading above the row of this index
    rules: set[int] = field(default_factory=set)  # a line above the row of this index
    label: str = ""  # for LaTeX's \ref. Default: made from the title
    latex: dict[str, str] = field(default_factory=dict)  # raw LaTeX, by the text that it replaces
    latex_title: str = ""  # raw LaTeX in place of the title
    is_transposed: bool = False  # the methods are its rows
    warnings: list[str] = field(default_factory=list)  # no paper prints these: comments in LaTeX

    @property
    def notes(self) -> list[str]:
        """All that stands under the table, after the legend."""
        return [*self.footnotes, *self.warnings]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds a number."""
        return [
            any(row[column].number is not None for row in self.rows)
            for column in range(len(self.header))
        ]

    @property
    def values(self) -> list[Value]:
        return [value for row in self.rows for value in row]

    @property
    def ruled_rows(self) -> set[int]:
        """The rows that have a line above them."""
        return self.rules | {len(self.rows) - 1} if self.ends_in_average else self.rules

    def with_texts(self, change: Callable[[str], str]) -> "Table":
        """A copy in which every text has gone through `change`."""
        return replace(
            self,
            title=change(self.title),
            header=list(map(change, self.header)),
            rows=[[value._replace(text=change(value.text)) for value in row] for row in self.rows],
            legend=change(self.legend),
            footnotes=list(map(change, self.footnotes)),
            warnings=list(map(change, self.warnings)),
            blocks={at: change(heading) for at, heading in self.blocks.items()},
        )

    def column_groups(self, widths: list[int], room: int) -> list[list[int]]:
        """The fewest even groups of columns that each fit in `room`. All have the first column."""
        others = range(1, len(self.header))
        groups = [[0]]
        for count in range(1, len(others) + 1):
            size = ceil(len(others) / count)
            groups = [[0, *others[start : start + size]] for start in range(0, len(others), size)]
            if all(sum(widths[at] for at in group) <= room for group in groups):
                break
        return groups

    def narrowed_widths(self, widths: list[int], room: int, least: int) -> list[int]:
        """The widths, with the longest columns of words cut to fit, but not below `least`."""
        words = [at for at, numeric in enumerate(self.numeric) if not numeric]
        widths = list(widths)
        while words and sum(widths) > room:
            widest = max(words, key=widths.__getitem__)
            if widths[widest] <= least:
                break
            widths[widest] -= 1
        return widths


def marked(text: str, mark: str, applies: bool) -> str:
    """Return the text with the mark after it, if that applies."""
    return text + mark if applies else text


def with_podium(values: list[Value], contenders: list[int], lower_is_better: bool) -> list[Value]:
    """The values with the best of the contenders flagged and, among three or more, the second."""
    numbers = {at: number for at in contenders if (number := values[at].number) is not None}
    podium = sorted(set(numbers.values()), reverse=not lower_is_better)
    has_second = len(numbers) > 2 and len(podium) > 1
    values = list(values)
    for at, number in numbers.items():
        values[at] = values[at]._replace(
            best=len(values) > 1 and number == podium[0], second=has_second and number == podium[1]
        )
    return values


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
        str(shown): [pool_members(side, spec.own_domains) for side in shown]
        for spec in specs
        for shown in (shown_task(spec, task) for task in spec.tasks)
    }
    letters = _abbreviations([name for task in by_text.values() for side in task for name in side])
    letters[REST] = REST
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
