"""BibTeX for the methods and data behind some results."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hdarepro.analysis.headings import headings
from hdarepro.analysis.narrowing import narrowed
from hdarepro.analysis.verdicts.blocks import papers_of
from hdarepro.api.results import GivenResults, Names, gather, listed
from hdarepro.datasets.catalogue import catalogue
from hdarepro.methods import METHODS
from hdarepro.reports.formats.latex_text import latex_text
from hdarepro.reports.tables.table import MARKS, Table
from hdarepro.results.stored import Result

log = logging.getLogger(__name__)


class Credit(NamedTuple):
    role: str  # Method, Data or Protocol
    name: str
    entries: dict[str, str]  # by key


def bibtex(results: GivenResults, *, methods: Names = None, supporting: bool = False) -> str:
    """An entry for each built-in method, data set and reproduced paper, each once.

    The arguments are those of `table`. What has no entry, such as your own method, is logged.
    """
    credits = list(_credits(narrowed(gather(results, supporting)[0], listed(methods))))
    if unknown := dict.fromkeys(credit.name for credit in credits if not credit.entries):
        log.warning("there is no BibTeX entry for %s", ", ".join(unknown))
    entries = {key: text for credit in credits for key, text in credit.entries.items()}
    return "\n".join(f"{entry}\n" for entry in entries.values())


def with_citations(table: Table, results: Sequence[Result]) -> Table:
    """The table with a \\cite after each method's name, and a note that cites the data."""
    names = [*table.header, *(row[0].text for row in table.rows)]
    shown = {name.rstrip(MARKS) for name in names}
    latex, others = dict(table.latex), {}
    for credit in _credits(results):
        if not credit.entries:
            continue
        cited = f"~\\cite{{{','.join(credit.entries)}}}"
        if credit.role == "Method" and credit.name in shown:
            latex[credit.name] = table.latex.get(credit.name, latex_text(credit.name)) + cited
        else:
            others[f"{credit.role}: {credit.name}."] = (
                f"{credit.role}: {latex_text(credit.name)}{cited}."
            )
    if not others:
        return replace(table, latex=latex)
    note = " ".join(others)
    latex[note] = " ".join(others.values())
    return replace(table, latex=latex, footnotes=[*table.footnotes, note])


def _credits(results: Sequence[Result]) -> Iterator[Credit]:
    for result in results:
        names = headings(result.manifest)
        for spec in (variant.spec for variant in result.manifest.variants):
            for name, column in spec.methods.items():
                method = None if column.predictions else METHODS.get(column.use or name)
                yield Credit("Method", names[name], _entries(method.bibtex if method else ""))
            if isinstance(spec.dataset, str):
                data = catalogue().get(spec.dataset)
                yield Credit("Data", spec.dataset, _entries(data.bibtex if data else ""))
        for paper in papers_of(result):
            yield Credit("Protocol", paper.keys.citation, _entries(paper.keys.bibtex or ""))


def _entries(text: str) -> dict[str, str]:
    """Each entry starts a line."""
    entries = re.finditer(r"^@\w+\{([^,\s]+),.*?(?=^@|\Z)", text, re.M | re.S)
    return {entry[1]: entry[0].strip() for entry in entries}
