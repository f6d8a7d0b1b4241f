"""Claims: a line for each verdict, and the evidence behind it."""

from collections import defaultdict
from collections.abc import Sequence

from hdarepro.analysis.pairing import MCNEMAR
from hdarepro.analysis.verdicts.blocks import papers_of
from hdarepro.analysis.verdicts.claims import RULE, SINGLE_RUN_RULE, Comparison, Judgement
from hdarepro.analysis.verdicts.findings import ClaimRuns, Verdicts
from hdarepro.reports.comparison.parts import (
    AS_WRITTEN,
    RECOVERED,
    block_label,
    count,
    recovered_note,
    with_mark,
)
from hdarepro.reports.tables.table import ABSENT, Table, Value
from hdarepro.results.stored import Result

EFFECT_HEADER = ["Claim", "Against", "Tasks", "Effect", "95% interval", "p", "Published", "Verdict"]

_SPLITS_SCOPE = "A verdict covers the choice of split on this data set, no more"


def paper_claims_table(verdicts: Verdicts) -> Table:
    """The papers' own claims. Blocks that repeat a claim's verdicts share a line."""
    claims = _shown_paper_claims(verdicts)
    by_statement: dict[tuple[object, str], list[ClaimRuns]] = defaultdict(list)
    for each in claims:
        by_statement[each.judgement.paper, each.judgement.statement].append(each)

    rows = [
        list(map(Value, [statement, *line]))
        for (_, statement), group in by_statement.items()
        for line in _claim_lines(group)
    ]
    header = ["Claim", "On", AS_WRITTEN, RECOVERED]
    notes = []
    if not any(each.recovered for each in claims):
        header, rows = header[:-1], [row[:-1] for row in rows]
    elif not any(each.recovered for each in verdicts.side_by_side):  # no table above explains ⚠
        notes = _recovered_notes(claims)
    return Table("The papers' claims", header, rows, _scope(claims), notes)


def own_claims_table(verdicts: Verdicts) -> Table:
    """The configs' other claims. Variants that give a claim the same verdict share a line."""
    claims = [
        each
        for each in verdicts.claims
        if each.judgement.paper is None and verdicts.is_shown(each.result)
    ]
    groups: dict[tuple[object, ...], list[ClaimRuns]] = defaultdict(list)
    for each in claims:
        found = each.judgement
        claim = id(each.result), id(found.claim)
        groups[claim, found.verdict, found.is_changed, each.is_recovered].append(each)

    rows = []
    for group in groups.values():
        found = group[0].judgement
        verdict = with_mark(found.verdict, group[0].is_recovered)
        weakest = min((each.judgement.weakest for each in group), key=found.favour)
        words = found.statement, claim_place(*group), verdict
        rows.append([*map(Value, words), Value.signed(weakest.mean), Value(weakest.against)])
    header = ["Claim", "On", "Verdict", "Effect", "Against"]
    legend = f"The effect is the claim's weakest, in points. {_scope(claims)}".rstrip()
    return Table("Claims", header, rows, legend, _recovered_notes(claims))


def verdict_table(verdicts: Verdicts) -> Table:
    """Every claim's verdict in its own run, with the rules and all the papers' caveats."""
    rows = []
    for each in verdicts.claims:
        found = each.judgement
        verdict = with_mark(found.verdict, each.is_recovered)
        rerun = with_mark(each.rerun.verdict, each.is_recovered) if each.rerun else ABSENT
        rows.append(list(map(Value, [claim_place(each), found.statement, verdict, rerun])))
    header = ["Experiment", "Claim", "Verdict", "Second seed"]
    notes = [*_recovered_notes(verdicts.claims), *caveats(verdicts)]
    return Table("Every claim", header, rows, f"{RULE} {SINGLE_RUN_RULE}", notes)


def effect_table(result: Result, verdicts: Verdicts) -> Table:
    """Each comparison of a result's claims, with its effect, interval and p-value."""
    claims = [each for each in verdicts.claims if each.result is result]
    rows = []
    for each in claims:
        for *row, verdict in effect_rows(each.judgement):
            rows.append([*row, Value(with_mark(verdict.text, each.is_recovered))])
    is_recovered = all(each.is_recovered for each in claims)
    title = with_mark(f"{result.manifest.title}: claims", is_recovered)
    return Table(title, EFFECT_HEADER, rows, "", effect_notes(claims))


def effect_rows(found: Judgement) -> list[list[Value]]:
    """A row under EFFECT_HEADER for each comparison. The first names the claim."""
    rows = [
        [Value(""), Value(comparison.against), count(found.n_tasks), *_evidence(comparison)]
        for comparison in found.comparisons
    ]
    rows[0][0] = Value(_name(found))
    return rows


def effect_notes(claims: Sequence[ClaimRuns]) -> list[str]:
    notes = _recovered_notes(claims)
    for each in claims:
        found, other = each.judgement, each.as_written
        if found.test == MCNEMAR:
            notes.append(SINGLE_RUN_RULE)
        if other and other.verdict != found.verdict:
            notes.append(
                f"'{_name(found)}' is {found.verdict} here, but {other.verdict} as written."
            )
    return list(dict.fromkeys(notes))


def claim_place(*claims: ClaimRuns) -> str:
    """The experiment and the variants in which one claim was judged."""
    first, variants = claims[0], "; ".join(each.judgement.variant for each in claims)
    place = ": ".join(filter(None, [first.result.manifest.title, variants]))
    is_own_protocol = first.judgement.is_changed and first.judgement.paper is None
    return f"{place}, not the paper's protocol" if is_own_protocol else place


def caveats(verdicts: Verdicts) -> list[str]:
    papers = [paper for result in verdicts.results for paper in papers_of(result)]
    papers += [run.block.paper for run in verdicts.blocks]
    return [caveat for paper in dict.fromkeys(papers) for caveat in paper.keys.caveats]


def _claim_lines(claims: Sequence[ClaimRuns]) -> list[list[str]]:
    """Where one claim was judged, and its two verdicts. The commonest pair is given once, last."""
    alike: dict[tuple[str, str], list[ClaimRuns]] = defaultdict(list)
    for each in claims:
        alike[_verdict(each.as_written), _verdict(each.recovered or each.as_written)].append(each)
    (as_written, recovered), repeated = max(alike.items(), key=lambda pair: len(pair[1]))
    if len(repeated) == 1:
        repeated = []
    apart = [each for each in claims if not any(each is other for other in repeated)]
    lines = [[_subject(c), _verdict(c.as_written), _verdict(c.recovered)] for c in apart]
    if repeated:
        is_by_block = len({each.block for each in repeated} - {None}) == len(repeated)
        many = f"{len(repeated)} {'blocks' if is_by_block else 'runs'}"
        place = f"the other {many}" if apart else f"each of {many}"
        has_recovered = any(each.recovered for each in repeated)
        lines.append([place, as_written, recovered if has_recovered else ABSENT])
    return lines


def _shown_paper_claims(verdicts: Verdicts) -> list[ClaimRuns]:
    """A paper's claim about one of its plots is shown although its run is a supporting one."""
    given = [each.given.result for each in verdicts.side_by_side]
    placed = [run.result for each in verdicts.side_by_side for run in each.runs]
    has_main = any(each.block.paper.keys.main for each in verdicts.side_by_side)
    found = []
    for each in verdicts.claims:
        paper = each.judgement.paper
        if paper is None or (has_main and paper.is_shipped and not paper.keys.main):
            continue
        is_beside_another = _is_among(each.result, placed) and not _is_among(each.result, given)
        if each.block is None or (verdicts.is_shown(each.result) and not is_beside_another):
            found.append((paper.keys.order, each))
    return [each for _, each in sorted(found, key=lambda pair: pair[0])]


def _is_among(result: Result, results: Sequence[Result]) -> bool:
    return any(result is other for other in results)


def _subject(each: ClaimRuns) -> str:
    return block_label(each.result, each.block) if each.block else each.result.name


def _verdict(found: Judgement | None) -> str:
    return found.verdict if found else ABSENT


def _name(found: Judgement) -> str:
    return ": ".join(filter(None, [found.variant, found.statement]))


def _scope(claims: Sequence[ClaimRuns]) -> str:
    """What the verdicts cover, by the tests that gave them."""
    tests = {each.judgement.test for each in claims} - {None}
    if tests == {MCNEMAR}:
        return SINGLE_RUN_RULE
    if MCNEMAR in tests:
        return f"{_SPLITS_SCOPE}; on a single run, the test rows."
    return f"{_SPLITS_SCOPE}." if tests else ""


def _recovered_notes(claims: Sequence[ClaimRuns]) -> list[str]:
    marked = [each.block or each.judgement.paper for each in claims if each.is_recovered]
    return [recovered_note(marked)] if marked else []


def _evidence(comparison: Comparison) -> list[Value]:
    effect = comparison.effect
    ends = [Value.signed(end).text for end in effect.interval] if effect else [ABSENT]
    return [
        Value.signed(comparison.mean),
        Value(" to ".join(ends)),
        _p_value(comparison.p),
        Value.signed(comparison.published),
        Value(comparison.verdict),
    ]


def _p_value(p: float | None) -> Value:
    if p is None:
        return Value(ABSENT)
    return Value("<0.001" if p < 0.001 else f"{p:.3f}", float(f"{p:.3g}"))
