"""`hdarepro report`."""

from hdarepro.cli.options import Results


def report(path: Results) -> None:
    """Write report.html and report.md into the folder."""
    from hdarepro.reports.report import write_report
    from hdarepro.results import load_results

    print(*write_report(load_results(path), path), sep="\n")
