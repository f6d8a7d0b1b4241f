"""`hdarepro compare`."""

import sys

from hdarepro.cli.options import Format, FormatOption, Results
from hdarepro.errors import InputError


def compare(path: Results, form: FormatOption = Format.text) -> None:
    """Set results beside the published figures, and judge the configs' claims."""
    from hdarepro.reports.comparison import comparison_tables
    from hdarepro.reports.formats import render
    from hdarepro.results import load_results

    tables = comparison_tables(load_results(path))
    if not tables:
        raise InputError(f"{path} has nothing to compare; give a config `reproduces` or `claims`")
    print(render(tables, form, sys.stdout.isatty()), end="")
