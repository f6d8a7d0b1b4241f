"""Claims: a line for each verdict, and the evidence behind it."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from hdarepro.analysis.pairing import MCNEMAR
from hdarepro.comparison import words
from hdarepro.comparison.claims import SINGLE_RUN_RULE
from hdarepro.comparison.verdicts import Role, Verdicts
from hdarepro.comparison.words import HEADINGS, with_mark
from hdarepro.papers.library import papers
from hdarepro.reports.tables.notes import stale_notes
from hdarepro.reports.tables.table import ABSENT, Table, Value
from hdarepro.results.stored import Result

_CLAIM = ["run", "number", "variant"]  # what tells one claim's comparisons from another's
_SPLITS_SCOPE = "A verdict covers the choice of split on this data set, no more"


def paper_claims(verdicts: Verdicts) -> pd.DataFrame:
    """A row for each of the papers' own claims that the answer shows, in the papers' order.

    A claim about one of a paper's plots is shown although its run is a supporting one.
    """
    has_main = any(line.of.iloc[0].paper.keys.main for line in verdicts.listed)
    beside = set(verdicts.lines.run[verdicts.lines.is_beside]) if len(verdicts.lines) else set()
    shown = {id(result) for result in verdicts.results if verdicts.is_shown(result)} - beside
    order = {
        name: paper.keys.order
        for name, paper in papers().items()
        if paper.keys.main or not (has_main and paper.is_shipped)
    }
    claims = verdicts.claims.drop_duplicates(_CLAIM)
    claims = claims[claims.paper.isin(order) & (claims.of.isna() | claims.run.isin(shown))]
    return claims.sort_values("paper", key=lambda names: names.map(order), kind="stable")


def paper_claims_table(verdicts: Verdicts) -> Table:
    """The papers' own claims. Blocks that repeat a claim's verdicts share a line."""
    claims = paper_claims(verdicts)
    rows = [
        list(map(Value, [group.claim.iloc[0], *line]))
        for _, group in claims.groupby(["paper", "claim"], sort=False)
        for line in _claim_lines(group)
    ]
    header, notes = ["Claim", "On", *HEADINGS.values()], []
    if claims[Role.RECOVERED].isna().all():
        header, rows = header[:-1], [row[:-1] for row in rows]
    elif not any(line.is_recovered.any() for line in verdicts.listed):  # none above explains ⚠
        notes = _recovered_note(claims)
    return Table("The papers' claims", header, rows, _scope(claims), notes)


def own_claims_table(verdicts: Verdicts) -> Table:
    """The configs' other claims. Variants that give a claim the same verdict share a line."""
    shown = [id(result) for result in verdicts.results if verdicts.is_shown(result)]
    claims, rows = verdicts.claims, []
    claims = claims[claims.paper.isna() & claims.run.isin(shown)]
    alike = ["run", "number", "claim_verdict", "is_changed", "is_recovered"]
    for _, group in claims.groupby(alike, sort=False):
        deciding = group[group.verdict == group.claim_verdict]
        weakest = (deciding if len(deciding) else group).sort_values("favour").iloc[0]
        variants = "; ".join(group.variant.unique())
        place = ": ".join(filter(None, [verdicts.result_of(group).manifest.title, variants]))
        place += ", not the paper's protocol" if weakest.is_changed else ""
        texts = weakest.claim, place, with_mark(weakest.claim_verdict, weakest.is_recovered)
        rows.append([*map(Value, texts), Value.signed(weakest.effect), Value(weakest.against)])
    header = ["Claim", "On", "Verdict", "Effect", "Against"]
    legend = f"The effect is the claim's weakest, in points. {_scope(claims)}".rstrip()
    stale = stale_notes(verdicts.results)
    return Table("Claims", header, rows, legend, [*_recovered_note(claims), *stale])


def effect_tables(verdicts: Verdicts) -> list[Table]:
    return words.filled(*(effect_table(result, verdicts) for result in verdicts.results))


def effect_table(result: Result, verdicts: Verdicts) -> Table:
    """Each comparison of a result's claims, with its effect, interval and p-value."""
    claims = verdicts.claims[verdicts.claims.run == id(result)]
    rows, notes = [], _recovered_note(claims)
    for _, group in claims.groupby(_CLAIM, sort=False):
        first = group.iloc[0]
        name = ": ".join(filter(None, [first.variant, first.claim]))
        for at, each in enumerate(group.itertuples()):
            rows.append([Value("" if at else name), *_evidence(each)])
        notes += [SINGLE_RUN_RULE] if first.test == MCNEMAR else []
        for role, where in ((Role.AS_WRITTEN, "as written"), (Role.RERUN, "on other seeds")):
            if pd.notna(first[role]) and first[role] != first.claim_verdict:
                notes.append(f"'{name}' is {first.claim_verdict} here, but {first[role]} {where}.")
    header = ["Claim", "Against", "Tasks", "Effect", "95% interval", "p", "Published", "Verdict"]
    title = with_mark(f"{result.manifest.title}: claims", bool(claims.is_recovered.all()))
    return Table(title, header, rows, "", list(dict.fromkeys(notes)))


def _claim_lines(claims: pd.DataFrame) -> Iterator[list[str]]:
    """Where one claim was judged, and its two verdicts. The commonest pair is given once, last."""
    verdicts = claims[[Role.AS_WRITTEN, Role.RECOVERED]].astype(object).fillna(ABSENT)
    pairs = verdicts[Role.AS_WRITTEN] + claims[Role.RECOVERED].where(
        pd.notna, verdicts[Role.AS_WRITTEN]
    )
    commonest = pairs.value_counts(sort=False).idxmax()
    is_repeated = (pairs == commonest) & pairs.duplicated(keep=False)
    for at, each in claims[~is_repeated].iterrows():
        place = words.block_label(each.experiment, each.of) if each.of else each.experiment
        yield [place, *verdicts.loc[[at]].iloc[0]]
    if n_repeated := is_repeated.sum():
        unit = "blocks" if claims.of[is_repeated].nunique() == n_repeated else "runs"
        place = f"{'each of' if is_repeated.all() else 'the other'} {n_repeated} {unit}"
        recovered = [*claims[Role.RECOVERED][is_repeated].dropna(), ABSENT][0]
        yield [place, verdicts[Role.AS_WRITTEN][is_repeated].iloc[0], recovered]


def _scope(claims: pd.DataFrame) -> str:
    """What the verdicts cover, by the tests that gave them."""
    tests = set(claims.test.dropna())
    if tests == {MCNEMAR}:
        return SINGLE_RUN_RULE
    if MCNEMAR in tests:
        return f"{_SPLITS_SCOPE}; on a single run, the test rows."
    return f"{_SPLITS_SCOPE}." if tests else ""


def _recovered_note(claims: pd.DataFrame) -> list[str]:
    return words.recovered_note(map(papers().get, claims.about[claims.is_recovered.astype(bool)]))


def _evidence(each: Any) -> list[Value]:
    ends = [Value.signed(end).text for end in (each.low, each.high)]
    p = Value(ABSENT)
    if pd.notna(each.p):
        p = Value("<0.001" if each.p < 0.001 else f"{each.p:.3f}", float(f"{each.p:.3g}"))
    return [
        *(Value(each.against), words.count(each.tasks), Value.signed(each.effect)),
        *(Value(ABSENT if pd.isna(each.low) else " to ".join(ends)), p),
        *(Value.signed(each.published_effect), Value(with_mark(each.verdict, each.is_recovered))),
    ]
