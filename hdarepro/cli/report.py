"""`hdarepro report`."""

from hdarepro.cli.shared import Results
from hdarepro.errors import printable


def report(path: Results) -> None:
    """Write report.html, which holds everything, and a short report.md into the folder.

    Example: hdarepro report results/
    """
    from hdarepro.api import compare as comparing

    for written in comparing.report(path):
        print(printable(str(written)))
