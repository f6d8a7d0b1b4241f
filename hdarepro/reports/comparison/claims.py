"""Claims, with their evidence."""

from hdarepro.analysis.pairing import MCNEMAR
from hdarepro.analysis.verdicts.blocks import papers_of
from hdarepro.analysis.verdicts.claims import RULE, SINGLE_RUN_RULE
from hdarepro.analysis.verdicts.comparisons import Comparison
from hdarepro.analysis.verdicts.findings import ClaimFindings, Verdicts
from hdarepro.reports.comparison.parts import count
from hdarepro.reports.tables.table import Table, Value
from hdarepro.results.stored import Result


def verdict_table(verdicts: Verdicts, with_effects: bool = True) -> Table:
    """Without effects it fits a terminal, for a reader who has just seen them."""
    header = ["Experiment", "Claim", "Verdict"]
    if with_effects:
        header += ["Weakest effect", "Against"]
    rows = []
    for each in verdicts.claims:
        found = each.judgement
        row = list(map(Value, [claim_place(each), found.statement, found.verdict]))
        if with_effects:
            row += [Value.signed(found.weakest.mean), Value(found.weakest.against)]
        others = each.first_reading, each.rerun
        rows.append([*row, *(Value(other.verdict if other else "–") for other in others)])
    header += ["First reading", "Other seeds"]
    return Table("Claims", header, rows, f"{RULE} {SINGLE_RUN_RULE}", caveats(verdicts))


def effect_table(result: Result, verdicts: Verdicts) -> Table:
    rows, notes = [], []
    for each in verdicts.claims:
        if each.result is not result:
            continue
        found = each.judgement
        name = ": ".join(filter(None, [found.variant, found.statement]))
        for at, comparison in enumerate(found.comparisons):
            first = Value(name if at == 0 else "")
            rows.append(
                [first, Value(comparison.against), count(found.n_tasks), *_evidence(comparison)]
            )
        if found.test == MCNEMAR:
            notes.append(SINGLE_RUN_RULE)
        if each.first_reading and each.differs_from_first_reading:
            verdict = each.first_reading.verdict
            notes.append(f"'{name}' is {found.verdict} here, but {verdict} in the first reading.")
    header = ["Claim", "Against", "Tasks", "Effect", "95% interval", "p", "Published", "Verdict"]
    return Table(f"{result.manifest.title}: claims", header, rows, "", list(dict.fromkeys(notes)))


def claim_place(each: ClaimFindings) -> str:
    place = ": ".join(filter(None, [each.result.manifest.title, each.judgement.variant]))
    is_own_protocol = each.judgement.is_changed and each.judgement.paper is None
    return f"{place}, not the paper's protocol" if is_own_protocol else place


def caveats(verdicts: Verdicts) -> list[str]:
    papers = [paper for result in verdicts.results for paper in papers_of(result)]
    papers += [each.block.paper for each in verdicts.blocks]
    return [caveat for paper in dict.fromkeys(papers) for caveat in paper.keys.caveats]


def _evidence(comparison: Comparison) -> list[Value]:
    effect = comparison.effect
    interval = " to ".join(Value.signed(end).text for end in effect.interval) if effect else "–"
    return [
        Value.signed(comparison.mean),
        Value(interval),
        _p_value(comparison.p),
        Value.signed(comparison.published),
        Value(comparison.verdict),
    ]


def _p_value(p: float | None) -> Value:
    if p is None:
        return Value("–")
    return Value("<0.001" if p < 0.001 else f"{p:.3f}", float(f"{p:.3g}"))
