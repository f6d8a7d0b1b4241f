"""`hdarepro run`."""

import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hdarepro.cli.shared import Jobs, Settings, Tasks, Trials, progress_bar, say
from hdarepro.errors import DEBUGGING, switched

if TYPE_CHECKING:
    from hdarepro.api.run import Study
    from hdarepro.results import Result

ERASE_LINE = "\r\x1b[2K"


def run(
    context: typer.Context,
    configs: Annotated[list[str], typer.Argument(help="YAML files, or names of shipped configs.")],
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Each result goes to a folder in here.")
    ] = Path("results"),
    jobs: Jobs = None,
    trials: Trials = None,
    methods: Annotated[
        str | None, typer.Option(metavar="ID,...", help="Only these columns: svm,dca.")
    ] = None,
    tasks: Tasks = None,
    settings: Settings = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the jobs, and the methods that scale badly.")
    ] = False,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither read nor write the cache.")
    ] = False,
    recompute: Annotated[
        bool, typer.Option("--recompute", help="Compute every job again, and renew the cache.")
    ] = False,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Fail a job that takes longer.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    debug: Annotated[
        bool, typer.Option("--debug", help="Run in this process, for breakpoint() and tracebacks.")
    ] = False,
    skip_unavailable: Annotated[
        bool,
        typer.Option(
            "--skip-unavailable",
            help="Report configs whose data cannot be had as not run, and go on.",
        ),
    ] = False,
) -> None:
    """Run experiments, store their results, and print their tables.

    Example: hdarepro run quickstart --trials 2 --methods svm,dca
    """
    from hdarepro.api.run import Study
    from hdarepro.config.load import Overrides

    context.with_resource(switched(DEBUGGING, debug))
    study = Study(
        configs,
        Overrides(trials, methods, tasks, settings or ()),
        cache=not no_cache,
        recompute=recompute,
        scheduler=scheduler,
        skip_unavailable=skip_unavailable,
    )
    has_failed = False
    if dry_run:
        _list_jobs(study)
    else:
        try:
            has_failed = _run_and_print(study, out, jobs, timeout)
        except KeyboardInterrupt:
            say("interrupted" if no_cache else "interrupted; run it again to do only what is left")
            raise
    for reason in study.not_run:
        say(f"not run: {reason}")
    raise typer.Exit(int(has_failed))


def _run_and_print(study: "Study", out: Path, jobs: int | None, timeout: float | None) -> bool:
    """Print each result as soon as it is whole, and return whether any job failed."""
    say(_counts(study))
    results = []
    with (
        progress_bar(0 if DEBUGGING.get() else study.n_pending) as advance,
        closing(study.run_each(out, jobs, timeout, advance)) as finished,
    ):
        for result in finished:
            results.append(result)
            say(f"wrote {result.folder}")
            if len(results) < study.n_experiments:
                over_the_bar = ERASE_LINE if sys.stdout.isatty() else ""
                print(over_the_bar + _tables(result), flush=True)
    if results:  # the last one waits, so that it stands below the finished progress bar
        print(_tables(results[-1]), end="")
    return any((result.trials.status == "failed").any() for result in results)


def _tables(result: "Result") -> str:
    from hdarepro.reports.formats import render
    from hdarepro.reports.tables.accuracy import result_tables

    return render(result_tables(result), "text", sys.stdout.isatty())


def _list_jobs(study: "Study") -> None:
    from tabulate import tabulate

    headings = {"variant": "Variant", "task": "S → T", "method": "Method"}
    for title, rows in study.listing().groupby("experiment", sort=False):
        names = [name for name in headings if rows[name].any()]
        header = [*(headings[name] for name in names), "Jobs", "Cached"]
        body = rows[[*names, "jobs", "cached"]].to_numpy().tolist()
        print(title, tabulate(body, header, disable_numparse=True), sep="\n\n", end="\n\n")
    for name, growth in study.growth().items():
        print(f"{name}: {growth}")
    print(_counts(study))


def _counts(study: "Study") -> str:
    cached, pending = study.n_cached, study.n_pending
    return f"{cached + pending} distinct jobs: {cached} cached, {pending} to compute"
