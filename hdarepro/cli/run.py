"""The commands that plan experiments."""

from pathlib import Path
from typing import Annotated

import typer

from hdarepro.cli.results import Results

Jobs = Annotated[int | None, typer.Option(min=1, help="Worker processes. Default: all cores.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a dotted key. May be repeated."),
]
Trials = Annotated[int | None, typer.Option(min=1, help="Run this many trials.")]
Tasks = Annotated[str | None, typer.Option(help="Only these tasks: amazon:dslr,dslr:webcam.")]


def run(
    configs: Annotated[list[str], typer.Argument(help="YAML files, or names of shipped configs.")],
    out: Annotated[Path, typer.Option(help="Each result goes to a folder in here.")] = Path(
        "results"
    ),
    jobs: Jobs = None,
    trials: Trials = None,
    methods: Annotated[str | None, typer.Option(help="Only these columns: svm,dca.")] = None,
    tasks: Tasks = None,
    settings: Settings = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the cells, and how many are cached.")
    ] = False,
    no_cache: Annotated[
        bool, typer.Option("--no-cache", help="Neither read nor write the cell cache.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    skip_unavailable: Annotated[
        bool,
        typer.Option(
            "--skip-unavailable",
            help="Report configs whose data cannot be had as not run, and go on.",
        ),
    ] = False,
) -> None:
    """Run experiments, store their results, and print their tables."""
    from hdarepro.cli.running import list_cells, plan_configs, run_plans
    from hdarepro.config.load import Overrides
    from hdarepro.runner.execute import Execution

    overrides = Overrides(trials, methods, tasks, settings or ())
    plans, not_run = plan_configs(configs, overrides, scheduler is None, skip_unavailable)
    execution, failed = Execution(plans, use_cache=not no_cache), False
    if dry_run:
        list_cells(execution)
    else:
        failed = run_plans(execution, out, jobs, scheduler)
    for reason in not_run:
        typer.echo(f"not run: {reason}", err=True)
    raise typer.Exit(int(failed))


def splits(
    config: Annotated[str, typer.Argument(help="A YAML file, or the name of a shipped config.")],
    out: Annotated[Path, typer.Option(help="The folder for the two files.")] = Path("splits"),
    trials: Trials = None,
    tasks: Tasks = None,
    settings: Settings = None,
) -> None:
    """Export an experiment's exact splits, as CSV and .mat."""
    from hdarepro.config.load import Overrides, find_config, load_experiment
    from hdarepro.errors import located
    from hdarepro.runner.export import export_splits

    path = find_config(config)
    experiment = load_experiment(path, Overrides(trials, None, tasks, settings or ()))
    with located(path):
        print(*export_splits(experiment, path.parent, out), sep="\n")


def verify(
    path: Results,
    sample: Annotated[
        int, typer.Option(min=1, help="Cells of each method of each experiment.")
    ] = 1,
    tolerance: Annotated[
        float, typer.Option(min=0, help="The difference allowed, in points.")
    ] = 1.0,
    seed: Annotated[int, typer.Option(help="Picks the sample.")] = 0,
    config_folder: Annotated[
        Path, typer.Option(help="Where the configs' own relative paths start.")
    ] = Path(),
    jobs: Jobs = None,
) -> None:
    """Recompute a sample of stored cells, without the cache."""
    from hdarepro.results import load_results
    from hdarepro.runner.verify import recompute

    outside = total = 0
    for check in recompute(load_results(path), config_folder, sample, seed, jobs):
        agrees = abs(check.recomputed - check.stored) <= tolerance + 1e-5  # 8 digits are stored
        outside, total = outside + (not agrees), total + 1
        print(
            f"{'ok' if agrees else 'DIFFERS':8}{check.name}: stored {check.stored:.2f}, "
            f"recomputed {check.recomputed:.2f} {'' if agrees else check.message}".rstrip(),
            flush=True,
        )
    print(f"{total - outside} of {total} cells are within {tolerance:g} of the stored value")
    raise typer.Exit(int(outside > 0 or total == 0))
