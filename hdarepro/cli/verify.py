"""`hdarepro verify`."""

from typing import Annotated

import typer

from hdarepro.cli.shared import ConfigFolder, Jobs, Methods, Results, Tasks, Variants
from hdarepro.errors import printable


def verify(
    path: Results,
    methods: Methods = None,
    tasks: Tasks = None,
    trial: Annotated[int | None, typer.Option(metavar="N", help="Only this trial.")] = None,
    variants: Variants = None,
    sample: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Jobs of each method. Default: 1, or a whole cell."),
    ] = None,
    tolerance: Annotated[
        float, typer.Option(min=0, metavar="POINTS", help="The difference allowed.")
    ] = 1.0,
    seed: Annotated[int, typer.Option(metavar="N", help="Picks the sample.")] = 0,
    config_folder: ConfigFolder = None,
    jobs: Jobs = None,
) -> None:
    """Recompute stored jobs without the cache: a sample, or those of one cell.

    Example: hdarepro verify results/quickstart --methods dca --tasks first:second --trial 2
    """
    from hdarepro.api import verify as verifying

    def show(check: verifying.Check) -> None:
        values = f"{check.job}: stored {check.stored:.2f}, recomputed {check.recomputed:.2f}"
        values += "" if check.seed is None else f", seed {check.seed}"
        text = f"ok      {values}" if check.agrees else f"DIFFERS {values} {check.message}"
        print(printable(text.rstrip()), flush=True)

    checks = verifying.verify(
        path,
        methods=methods,
        tasks=tasks,
        trial=trial,
        variants=variants,
        sample=sample,
        tolerance=tolerance,
        seed=seed,
        config_folder=config_folder,
        jobs=jobs,
        on_check=show,
    )
    if tasks and len(checks):
        print(printable(f"For the rows, run: {checks.rows.iloc[-1]}"))
    agreeing = checks.agrees.sum()
    print(f"{agreeing} of {len(checks)} jobs are within {tolerance:g} of the stored value")
    raise typer.Exit(int(checks.empty or not checks.agrees.all()))
