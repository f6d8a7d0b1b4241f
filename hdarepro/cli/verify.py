"""`hdarepro verify`."""

from pathlib import Path
from typing import Annotated

import typer

from hdarepro.cli.shared import Jobs, Results
from hdarepro.errors import printable


def verify(
    path: Results,
    sample: Annotated[
        int, typer.Option(min=1, metavar="N", help="Jobs of each method of each experiment.")
    ] = 1,
    tolerance: Annotated[
        float, typer.Option(min=0, metavar="POINTS", help="The difference allowed.")
    ] = 1.0,
    seed: Annotated[int, typer.Option(metavar="N", help="Picks the sample.")] = 0,
    config_folder: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where the configs' own relative paths start.")
    ] = Path(),
    jobs: Jobs = None,
) -> None:
    """Recompute a sample of stored jobs, without the cache.

    Example: hdarepro verify results/quickstart --sample 2
    """
    from hdarepro.api.verify import checks

    agreeing = total = 0
    for check in checks(path, sample, tolerance, seed, config_folder, jobs):
        agreeing, total = agreeing + check.agrees, total + 1
        values = f"{check.job}: stored {check.stored:.2f}, recomputed {check.recomputed:.2f}"
        text = f"ok      {values}" if check.agrees else f"DIFFERS {values} {check.message}"
        print(printable(text.rstrip()), flush=True)
    print(f"{agreeing} of {total} jobs are within {tolerance:g} of the stored value")
    raise typer.Exit(int(agreeing < total or total == 0))
