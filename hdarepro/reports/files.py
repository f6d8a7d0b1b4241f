"""The tables and figures that are kept beside a result."""

from hdarepro.reports.accuracy import result_tables
from hdarepro.reports.formats import render
from hdarepro.results.stored import Result
from hdarepro.storage import write_files

_SUFFIXES = {"text": "txt", "markdown": "md", "latex": "tex", "csv": "csv"}


def write_tables_and_figures(result: Result) -> None:
    tables = result_tables(result)
    write_files(
        {result.folder / f"table.{end}": render(tables, form) for form, end in _SUFFIXES.items()}
    )
    if result.manifest.config.figures:
        from hdarepro.reports.figures import draw_figures  # matplotlib is slow to import

        for drawing in draw_figures(result):
            write_files(drawing.paths(result.folder))
