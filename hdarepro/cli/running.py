"""What `run` shows while it works."""

import math
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from hdarepro.config.load import Overrides, find_config, load_experiment
from hdarepro.errors import InputError, UnavailableError, located
from hdarepro.reports.accuracy import result_tables
from hdarepro.reports.files import write_tables_and_figures
from hdarepro.reports.formats import render
from hdarepro.reports.table import Table, Value
from hdarepro.runner.cell import Outcome
from hdarepro.runner.execute import Execution
from hdarepro.runner.inputs import Inputs
from hdarepro.runner.output import reserved, store
from hdarepro.runner.plan import Plan, make_plan

MAX_MESSAGES = 10


def plan_configs(
    configs: Sequence[str], overrides: Overrides, local: bool, skip_unavailable: bool
) -> tuple[list[Plan], list[str]]:
    """The plans, and why the other configs are not run."""
    experiments = {path: load_experiment(path, overrides) for path in map(find_config, configs)}
    for name, count in Counter(e.config.name.casefold() for e in experiments.values()).items():
        if count > 1:
            raise InputError(f"{count} configs have the name '{name}'; give each its own `name`")
    plans, not_run, inputs = [], [], Inputs()
    for path, experiment in experiments.items():
        try:
            with located(path):
                plans.append(make_plan(experiment, path.parent, inputs, local))
        except UnavailableError as error:
            if not skip_unavailable:
                raise
            not_run.append(str(error))
    return plans, not_run


def list_cells(execution: Execution) -> None:
    tables = []
    for plan in execution.plans:
        groups = defaultdict(list)
        for entry in plan.entries:
            groups[entry.trial.variant.label, str(entry.trial.task), entry.method].append(entry.key)
        rows = []
        for names, keys in groups.items():
            counts = len(keys), sum(key in execution.outcomes for key in keys)
            rows.append([*map(Value, names), *(Value(str(count), count) for count in counts)])
        header = ["Variant", "S → T", "Method", "Cells", "Cached"]
        first = 0 if plan.experiment.variants[0].label else 1
        tables.append(Table(plan.experiment.title, header[first:], [row[first:] for row in rows]))
    print(render(tables, "text"), _counts(execution), sep="\n")


def run_plans(execution: Execution, out: Path, jobs: int | None, scheduler: str | None) -> bool:
    """Whether any cell failed."""
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "left:", TimeRemainingColumn()
    progress = Progress(
        *columns,
        console=Console(stderr=True),
        speed_estimate_period=math.inf,
        redirect_stdout=False,
        disable=not execution.pending,
    )
    failed, tables = False, []
    with ExitStack() as stack:
        for plan in execution.plans:
            stack.enter_context(reserved(out / plan.experiment.config.name))
        _say(_counts(execution))
        bar = stack.enter_context(progress).add_task("", total=len(execution.pending))
        finished = execution.run(jobs, scheduler, lambda: progress.advance(bar))
        try:
            for plan, outcomes in stack.enter_context(closing(finished)):
                result = store(plan, outcomes, out / plan.experiment.config.name)
                write_tables_and_figures(result)
                tables += result_tables(result)
                failed |= any(outcome.status == "failed" for outcome in outcomes)
                _say_messages(plan, outcomes)
                _say(f"wrote {result.folder}")
        except KeyboardInterrupt:
            _say("interrupted" + "; run it again to do only what is left" * execution.use_cache)
            raise
    if tables:
        print(render(tables, "text", sys.stdout.isatty()), end="")
    return failed


def _counts(execution: Execution) -> str:
    cached, pending = len(execution.outcomes), len(execution.pending)
    return f"{cached + pending} distinct cells: {cached} cached, {pending} to compute"


def _say_messages(plan: Plan, outcomes: Sequence[Outcome]) -> None:
    cells = defaultdict(list)
    for entry, outcome in zip(plan.entries, outcomes, strict=True):
        if outcome.message and outcome.status != "not_applicable":
            cells[outcome.status, entry.method, outcome.message].append(entry)
    failures_first = sorted(cells, key=lambda key: key[0])
    for key in failures_first[:MAX_MESSAGES]:
        others = f" and {len(cells[key]) - 1} more" * (len(cells[key]) > 1)
        _say(f"{key[2]} (in {cells[key][0]}{others})")
    if len(cells) > MAX_MESSAGES:
        _say(f"trials.csv has {len(cells) - MAX_MESSAGES} more messages")


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
