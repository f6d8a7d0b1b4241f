"""What commands show on stderr while they work."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hdarepro.errors import printable


def say(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


@contextmanager
def progress_bar(total: int | None) -> Iterator[Callable[..., None]]:
    """Gives the function that counts one step, and takes the total if that was not known."""
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        "left:",
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        speed_estimate_period=math.inf,
        redirect_stdout=False,
        disable=total == 0 or not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda total=None: bar.update(task, advance=1, total=total)
