"""A table, before it has a format."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import ceil, isnan
from typing import NamedTuple

from hdarepro.analysis.summary import Summary

# Stand-in data, tuning on the test labels, quoted values, and recovered settings.
FALLBACK, ORACLE, QUOTED, RECOVERED = "†", "‡", "§", "⚠"
MARKS = FALLBACK + ORACLE + QUOTED + RECOVERED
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
    warnings: list[str] = field(default_factory=list)  # the methods' own; comments in LaTeX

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
