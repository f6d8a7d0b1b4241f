"""Mean ranks as a table."""

from collections.abc import Sequence

from hdarepro.analysis.ranks import Ranking
from hdarepro.reports.formats.latex import label_for
from hdarepro.reports.tables.notes import METRIC_NAMES, has_recovered_settings, marks_of
from hdarepro.reports.tables.score_rows import ScoreRows
from hdarepro.reports.tables.table import RECOVERED, Table, Value, marked
from hdarepro.results.stored import Result


def rank_table(results: Sequence[Result], ranking: Ranking) -> Table:
    """Return a row for each method, the best first, with the tests' outcome as the legend."""
    first_places = ranking.ranks.eq(ranking.ranks.min(axis="columns"), axis="index").sum()
    first_places = first_places[ranking.means.index]
    leader, best = ranking.means.index[0], ranking.means.iloc[0]
    with_leader = next((group for group in ranking.groups() if leader in group), [leader])
    rows = [
        [
            Value(str(name)),
            Value(f"{mean:.2f}", round(mean, 2), best=bool(mean == best)),
            Value(str(count), count),
            Value("no" if name in with_leader else "yes"),
        ]
        for (name, mean), count in zip(ranking.means.items(), first_places.tolist(), strict=True)
    ]
    latex: dict[str, str] = {}
    for result in results:
        latex |= ScoreRows(result, None).raw_headings()
    subject = f"{results[0].manifest.title}: mean" if len(results) == 1 else "Mean"
    return Table(
        marked(f"{subject} ranks", f" {RECOVERED}", has_recovered_settings(ranking.results)),
        ["Method", "Mean rank", "First in", "Significantly behind"],
        rows,
        f"Ranks by {ranked_by(ranking)}; 1 is the best. {ranking.findings()}",
        [*ranking.notes, *marks_of(ranking.results)],
        label=label_for(*(result.name for result in results), "ranks"),
        latex=latex,
        is_transposed=True,
    )


def ranked_by(ranking: Ranking) -> str:
    """Return the name of the ranks' metric, as it stands within a sentence."""
    names = (METRIC_NAMES[metric] for metric in ranking.metrics)
    return " or ".join(name if name == "HΔH" else name[0].lower() + name[1:] for name in names)
