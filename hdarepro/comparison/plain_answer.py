"""What holds of each main paper, in two or three sentences."""

from collections.abc import Iterator

import pandas as pd

from hdarepro.comparison.answer import cells_by_paper
from hdarepro.comparison.cells import compared
from hdarepro.comparison.claim_tables import paper_claims
from hdarepro.comparison.verdicts import Role, Verdicts
from hdarepro.papers.library import Paper
from hdarepro.reports.tables.table import RECOVERED


def plain_answers(verdicts: Verdicts) -> dict[str, str]:
    """The sentences by the paper's name, for each paper that has a method and a run as written."""
    answers = {}
    for paper, cells in cells_by_paper(verdicts, main=True).items():
        written = compared(cells[cells.role == Role.AS_WRITTEN])
        if paper.keys.subject and written.is_subject.any():
            sentences = [_as_written(paper, written), *_other_runs(paper, cells)]
            answers[paper.name] = " ".join([*sentences, *_main_claim(paper, verdicts)])
    return answers


def _as_written(paper: Paper, cells: pd.DataFrame) -> str:
    own, baselines, method = cells[cells.is_subject], cells[~cells.is_subject], paper.keys.subject
    level = f"{method} is {gap}: " if (gap := _gap(own)) else ""
    others = f", and {_share(baselines)} of the baselines' do" if len(baselines) else ""
    return f"As the paper is written, {level}{_share(own)} of its scores reproduce{others}."


def _other_runs(paper: Paper, cells: pd.DataFrame) -> Iterator[str]:
    """Our own choice for the paper's method, if there is one, or else the recovered settings."""
    ours = cells[(cells.role == Role.AS_WRITTEN) & (cells.method == paper.keys.our_choice)]
    recovered = compared(cells[(cells.role == Role.RECOVERED) & cells.is_subject])
    if gap := _gap(compared(ours.assign(counted=True))):
        yield f"{ours.heading.iloc[0]}, which is our own choice, is {gap}."
    elif len(recovered):
        yield (
            f"With settings that were found with the paper's results in view {RECOVERED}, "
            f"{_share(recovered)} of its scores reproduce."
        )


def _main_claim(paper: Paper, verdicts: Verdicts) -> Iterator[str]:
    """In how many blocks the paper's first claim holds as written."""
    claims = paper_claims(verdicts)
    claims = claims[claims.claim.isin(paper.keys.claims[:1]) & claims[Role.AS_WRITTEN].notna()]
    judged = claims[Role.AS_WRITTEN][~claims[Role.AS_WRITTEN].astype(str).str.contains("judged")]
    if len(judged):
        holds = _in_words((judged == "supported").mean())
        yield f'The claim "{paper.keys.claims[0]}" is supported in {holds} of its experiments.'


def _gap(cells: pd.DataFrame) -> str:
    """How far the mean accuracy is from the published one. It is empty if no cell is one."""
    if pd.isna(gap := cells.difference[cells.metric != "divergence"].mean()):
        return ""
    return (
        f"on average {abs(gap):.1f} points {'above' if gap > 0 else 'below'} the published accuracy"
    )


def _share(cells: pd.DataFrame) -> str:
    return _in_words((cells.verdict == "agrees").mean())


def _in_words(share: float) -> str:
    if share in (0, 1):
        return "all" if share else "none"
    return "few" if share < 1 / 3 else "about half" if share <= 2 / 3 else "most"
