"""The tables and figures that are kept beside a result."""

from pathlib import Path

from hdarepro.config.experiment import Experiment
from hdarepro.errors import located
from hdarepro.reports.figures import check_figure, draw_figures
from hdarepro.reports.figures.brief import Refit
from hdarepro.reports.formats import render
from hdarepro.reports.tables.accuracy import result_tables
from hdarepro.results.stored import Result
from hdarepro.storage import write_files

_SUFFIXES = {"text": "txt", "markdown": "md", "latex": "tex", "csv": "csv"}


def check_figures(experiment: Experiment) -> None:
    """Refuse a figure that could not be drawn, before any work."""
    for number, figure in enumerate(experiment.config.figures, 1):
        with located(f"figures[{number}]"):
            check_figure(experiment, figure)


def write_tables_and_figures(result: Result, refit: Refit | None = None) -> None:
    """Write table.txt, .md, .tex and .csv, and the config's figures, into a result's folder.

    Without `refit`, a figure that fits a trial again is left as it is.
    """
    assert result.folder
    texts = {end: render(result_tables(result, form=form), form) for form, end in _SUFFIXES.items()}
    write_files({result.folder / f"table.{end}": text for end, text in texts.items()})
    for drawing in draw_figures(result, refit):
        files: dict[Path, bytes | str] = {**drawing.paths(result.folder)}
        if drawing.caption and not drawing.title:
            files[result.folder / f"{drawing.stem}.tex"] = f"{drawing.latex_caption}\n"
        write_files(files)
