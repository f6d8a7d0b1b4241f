"""The tables and figures that are kept beside a result."""

from hdarepro.config.experiment import Experiment
from hdarepro.errors import InputError, check_known, located
from hdarepro.reports.accuracy import result_tables
from hdarepro.reports.formats import render
from hdarepro.results.stored import Result
from hdarepro.storage import write_files

_SUFFIXES = {"text": "txt", "markdown": "md", "latex": "tex", "csv": "csv"}


def check_figures(experiment: Experiment) -> None:
    """Refuse a figure that could not be drawn, before any work."""
    tunes = [c.tune for variant in experiment.variants for c in variant.spec.methods.values()]
    for number, figure in enumerate(experiment.config.figures, 1):
        with located(f"figures[{number}]"):
            check_known("kind", figure.kind, ["sweep", "rounds", "grid"])
            if figure.kind == "sweep" and not experiment.config.sweep:
                raise InputError("a sweep figure needs a `sweep`")
            if figure.kind == "grid" and not any(tune and tune.record_grid for tune in tunes):
                raise InputError("a grid figure needs a method with `tune.record_grid: true`")


def write_tables_and_figures(result: Result) -> None:
    assert result.folder
    tables = result_tables(result)
    write_files(
        {result.folder / f"table.{end}": render(tables, form) for form, end in _SUFFIXES.items()}
    )
    if result.manifest.config.figures:
        from hdarepro.reports.figures import draw_figures  # matplotlib is slow to import

        for drawing in draw_figures(result):
            write_files(drawing.paths(result.folder))
