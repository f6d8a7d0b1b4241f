"""A table, before it has a format."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hdarepro.analysis.summary import Summary

FALLBACK, ORACLE = "†", "‡"


class Value(NamedTuple):
    text: str
    number: float | None = None
    std: float | None = None
    best: bool = False

    @classmethod
    def of(cls, summary: Summary, decimals: int) -> "Value":
        text = f"{summary.mean:.{decimals}f}"
        if summary.std is None:
            return cls(text, round(summary.mean, decimals))
        numbers = round(summary.mean, decimals), round(summary.std, decimals)
        return cls(f"{text} ± {summary.std:.{decimals}f}", *numbers)

    @classmethod
    def signed(cls, number: float | None) -> "Value":
        if number is None:
            return cls("–")
        rounded = round(number, 2) + 0.0  # no minus sign on a zero
        return cls(f"{rounded:+.2f}".replace("-", "−"), rounded)


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[Value]]
    legend: str = ""
    footnotes: list[str] = field(default_factory=list)
    ends_in_average: bool = False

    @property
    def numeric(self) -> list[bool]:
        return [
            any(row[column].number is not None for row in self.rows)
            for column in range(len(self.header))
        ]
