"""BibTeX for the methods, data and papers behind some results."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from hdarepro.analysis.narrowing import narrowed
from hdarepro.analysis.summary import headings
from hdarepro.api.data import bibtex_entries
from hdarepro.api.results import GivenResults, Names, gather, listed
from hdarepro.comparison.runs import papers_of
from hdarepro.datasets.catalogue import dataset_files, find_dataset
from hdarepro.methods import METHODS
from hdarepro.papers.library import papers
from hdarepro.reports.formats.latex import latex_text
from hdarepro.reports.tables.table import MARKS, Table
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result

log = logging.getLogger(__name__)


class Credit(NamedTuple):
    """One thing that a result used, and the entries that cite it."""

    role: str  # Method, Quoted from, Data or Protocol
    name: str
    entries: dict[str, str]  # by key


def bibtex(results: GivenResults, *, methods: Names = None, supporting: bool = False) -> str:
    """Return BibTeX entries for all that some results used, each once.

    They cover the built-in methods, the data with the features and splits that were used, and the
    papers that are reproduced or quoted. What has no entry, such as your own method, is logged.

    Parameters
    ----------
    results : RunResult, path, or a list of these
        A path is a result's folder, or a folder of results.
    methods : str or list of str, optional
        Cite only these columns. A string separates them by commas.
    supporting : bool, default=False
        Include a folder's supporting runs, such as controls.

    Returns
    -------
    str
        The text of a .bib file, with the keys that `table(..., "latex", cite=True)` cites.

    Examples
    --------
    >>> import hdarepro
    >>> result = hdarepro.run("quickstart", methods="svm", trials=1, jobs=1)
    >>> hdarepro.bibtex(result).splitlines()[0]
    '@article{chang2011libsvm,'
    """
    shown, _ = gather(results, supporting)
    credits = list(_credits(narrowed(shown, listed(methods))))
    if unknown := dict.fromkeys(credit.name for credit in credits if not credit.entries):
        log.warning("there is no BibTeX entry for %s", ", ".join(unknown))
    entries = {key: text for credit in credits for key, text in credit.entries.items()}
    return "\n".join(f"{entry}\n" for entry in entries.values())


def with_citations(table: Table, results: Sequence[Result]) -> Table:
    """Return the table with a \\cite after each method's name, and a note that cites the rest."""
    names = [*table.header, *(row[0].text for row in table.rows)]
    shown = {name.rstrip(MARKS) for name in names}
    keys: dict[tuple[str, str], dict[str, str]] = {}
    for role, name, entries in _credits(results):
        if entries:
            keys.setdefault((role, name), {}).update(entries)

    latex, sentences = dict(table.latex), {}
    for (role, name), entries in keys.items():
        cite = f"~\\cite{{{','.join(entries)}}}"
        if role == "Method" and name in shown:
            latex[name] = table.latex.get(name, latex_text(name)) + cite
        else:
            sentences[f"{role}: {name}."] = f"{role}: {latex_text(name)}{cite}."
    if not sentences:
        return replace(table, latex=latex)
    note = " ".join(sentences)
    latex[note] = " ".join(sentences.values())
    return replace(table, latex=latex, footnotes=[*table.footnotes, note])


def _credits(results: Sequence[Result]) -> Iterator[Credit]:
    for result in results:
        for variant in result.manifest.variants:
            yield from _column_credits(result, variant)
            if isinstance(dataset := variant.spec.dataset, str):
                yield Credit("Data", dataset, _data_entries(dataset, _parts_used(result, variant)))
        for paper in papers_of(result):
            yield Credit("Protocol", paper.keys.citation, bibtex_entries(paper.keys.bibtex))


def _column_credits(result: Result, variant: StoredVariant) -> Iterator[Credit]:
    """Credit each column's method, and the paper that a quoted column comes from."""
    names, quotations = headings(result.manifest), result.manifest.quoted.get(variant.label, {})
    for name, column in variant.spec.methods.items():
        method_id = (column.published_as if column.quoted else column.use) or name
        text = METHODS[method_id].bibtex if method_id in METHODS and not column.predictions else ""
        paper = papers().get(quotations[name].paper or "") if name in quotations else None
        if paper:
            text = paper.keys.column_bibtex.get(method_id, text)
            yield Credit("Quoted from", paper.keys.citation, bibtex_entries(paper.keys.bibtex))
        yield Credit("Method", names[name], bibtex_entries(text))


def _parts_used(result: Result, variant: StoredVariant) -> set[str | None]:
    """Return the names of a variant's feature types and of its splits."""
    spec, trials = variant.spec, result.trials
    used = {spec.source.features, spec.target.features, spec.splits}
    if trials.fallback[trials.variant == variant.label].any():
        used |= {spec.source.fallback, spec.target.fallback}
    return used


def _data_entries(name: str, used: set[str | None]) -> dict[str, str]:
    if name not in dataset_files():  # The result came from someone else's catalogue.
        return {}
    dataset = find_dataset(name)
    unused = {key for key, parts in dataset.cited_only_for.items() if used.isdisjoint(parts)}
    return {key: text for key, text in bibtex_entries(dataset.bibtex).items() if key not in unused}
