"""Running experiments."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import ExitStack, closing, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from hdarepro.api.results import RunResult
from hdarepro.api.split_files import write_split_files
from hdarepro.config.experiment import Experiment
from hdarepro.config.load import Overrides, load_experiment
from hdarepro.config.shipped import find_config
from hdarepro.errors import DEBUGGING, InputError, UnavailableError, located, switched
from hdarepro.execution.batch import Batch, Cache, has_cache
from hdarepro.execution.collecting import collect, predictions_file
from hdarepro.execution.result_folders import reserved, store
from hdarepro.planning.inputs import Inputs
from hdarepro.planning.plan import Plan, make_plan
from hdarepro.protocol.job import Outcome
from hdarepro.reports.figures.brief import Refit
from hdarepro.reports.files import check_figures, write_tables_and_figures
from hdarepro.results.stored import Result, find_result

log = logging.getLogger(__name__)

GivenConfig = str | Path | Mapping[str, Any]

MAX_MESSAGES = 10


def run(
    config: GivenConfig,
    *,
    out: str | Path | None = None,
    methods: str | Sequence[str] | None = None,
    tasks: str | Sequence[str] | None = None,
    trials: int | None = None,
    settings: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    cache: bool | None = None,
    recompute: bool = False,
    timeout: float | None = None,
    scheduler: str | None = None,
    debug: bool = False,
) -> RunResult:
    """Run one experiment. A job that fails is logged and marked in `trials`; the others go on.

    Parameters
    ----------
    config : str, Path or dict
        A YAML file, a shipped config's name, or a config's keys. In a dict a domain may be a pair
        (X, y), and `use` may be a class or an estimator.
    out : str or Path, default=None
        The folder in which the result gets a folder of its own. By default it is not stored.
    methods : str or list of str, default=None
        Run only these columns.
    tasks : str or list of str, default=None
        Run only these tasks, such as "amazon -> dslr".
    trials : int, default=None
        Run this many trials, in place of the config's number.
    settings : dict, default=None
        Dotted keys to change, such as {"methods.dca.params.rho": 10}.
    jobs : int, default=None
        The number of worker processes. By default, one for each core.
    cache : bool, default=None
        Whether to use the cache. By default it is used if there is one already, or with `out`.
    recompute : bool, default=False
        Compute every job again, and cache the new outcomes.
    timeout : float, default=None
        The seconds after which a job fails.
    scheduler : str, default=None
        The address of a Dask scheduler to run on.
    debug : bool, default=False
        Run the jobs one after another in this process, without the cache, and print whole
        tracebacks. `breakpoint()` then works in a method.

    Returns
    -------
    RunResult
        It prints as its table, and `trials` has a row for each job.

    Examples
    --------
    >>> import hdarepro
    >>> result = hdarepro.run("quickstart", methods="softmax", trials=1, jobs=1)
    >>> result.trials[["source", "target", "method", "status"]]
       source  target   method status
    0   first  second  softmax     ok
    1  second   first  softmax     ok
    """
    if cache is None:
        cache = out is not None or has_cache()
    overrides = Overrides(trials, methods, tasks, settings or ())
    with switched(DEBUGGING, debug):
        study = Study([config], overrides, cache=cache, recompute=recompute, scheduler=scheduler)
        (result,) = study.run(out, jobs, timeout)
    return result


def export_splits(
    config: GivenConfig,
    out: str | Path = "splits",
    *,
    tasks: str | Sequence[str] | None = None,
    trials: int | None = None,
    settings: Mapping[str, Any] | Sequence[str] | None = None,
    features: bool = False,
) -> list[Path]:
    """Write an experiment's exact splits as CSV and .mat, for programs in other languages.

    Parameters
    ----------
    config : str, Path or dict
        The experiment, as for `run`.
    out : str or Path, default="splits"
        The folder for the files.
    tasks, trials, settings : default=None
        Changes to the config, as for `run`.
    features : bool, default=False
        Also write the preprocessed features, as matrices that the rows' numbers index.

    Returns
    -------
    list of Path
        The CSV file, the .mat file and any features. Their rows count from 1.

    Examples
    --------
    >>> import hdarepro
    >>> [path.name for path in hdarepro.export_splits("quickstart", trials=1)]
    ['quickstart_splits.csv', 'quickstart_splits.mat']
    """
    experiment = load_experiment(config, Overrides(trials, None, tasks, settings or ()))
    with _located(config):
        return write_split_files(experiment, Path(out).expanduser(), features)


class Study:
    """Several experiments, checked and planned. They share their data and their jobs.

    Making a study reads the data and refuses bad input, but computes nothing.

    Parameters
    ----------
    configs : list of str, Path or dict
        The experiments, each as for `run`.
    overrides : hdarepro.config.load.Overrides, default=None
        The `trials`, `methods`, `tasks` and `settings` to change in each of them.
    cache : bool, default=True
        Whether to read and write the cache.
    recompute : bool, default=False
        Compute every job again, and cache the new outcomes.
    scheduler : str, default=None
        The address of a Dask scheduler to run on.
    skip_unavailable : bool, default=False
        Leave out a config whose data cannot be had, in place of raising UnavailableError.

    Attributes
    ----------
    n_experiments : int
        The number of experiments that will run.
    n_cached, n_pending : int
        The numbers of distinct jobs that are cached, and that are to be computed.
    not_run : list of str
        The reason for each config that was left out.

    Examples
    --------
    >>> import hdarepro
    >>> study = hdarepro.Study(["quickstart"], cache=False)
    >>> study.n_cached, study.n_pending
    (0, 50)
    >>> study.run("results")  # doctest: +SKIP
    """

    def __init__(
        self,
        configs: Sequence[GivenConfig],
        overrides: Overrides | None = None,
        *,
        cache: bool = True,
        recompute: bool = False,
        scheduler: str | None = None,
        skip_unavailable: bool = False,
    ) -> None:
        self.not_run: list[str] = []
        plans, inputs = [], Inputs()
        for config, experiment in _load(configs, overrides or Overrides()):
            try:
                with _located(config):
                    check_figures(experiment)
                    plans.append(make_plan(experiment, inputs, local=scheduler is None))
            except UnavailableError as error:
                if not skip_unavailable:
                    raise
                self.not_run.append(str(error))
        for text in dict.fromkeys(text for plan in plans for text in plan.warnings):
            log.warning("warning: %s", text)
        cache = cache and not DEBUGGING.get()
        self._batch = Batch(plans, Cache(reads=cache and not recompute, writes=cache))
        self._scheduler, self.n_experiments = scheduler, len(plans)
        self.n_cached, self.n_pending = len(self._batch.outcomes), len(self._batch.pending)

    def growth(self) -> dict[str, str]:
        """Return how each column's cost grows with the rows, for those where it is not linear."""
        return {name: text for plan in self._batch.plans for name, text in plan.growth.items()}

    def listing(self) -> pd.DataFrame:
        """Return a row for each column of each task, with its `jobs` and how many are `cached`."""
        rows = [
            (
                plan.experiment.title,
                line.trial.variant.label,
                str(line.trial.task),
                line.method,
                1,
                line.key in self._batch.outcomes,
            )
            for plan in self._batch.plans
            for line in plan.lines
        ]
        names = ["experiment", "variant", "task", "method"]
        table = pd.DataFrame(rows, columns=[*names, "jobs", "cached"])
        return table.groupby(names, sort=False).sum().reset_index()

    def run(
        self,
        out: str | Path | None = None,
        jobs: int | None = None,
        timeout: float | None = None,
        on_job: Callable[[], object] = lambda: None,
    ) -> list[RunResult]:
        """Run every experiment, and return the results.

        Parameters
        ----------
        out, jobs, timeout : default=None
            As for `hdarepro.run`.
        on_job : callable, optional
            Called without arguments after each job that is computed.

        Returns
        -------
        list of RunResult
            The finished results, in the order of the configs.
        """
        return list(self.run_each(out, jobs, timeout, on_job))

    def run_each(
        self,
        out: str | Path | None = None,
        jobs: int | None = None,
        timeout: float | None = None,
        on_job: Callable[[], object] = lambda: None,
    ) -> Generator[RunResult, None, None]:
        """Like `run`, but yield each result once it is whole. Nothing runs until you iterate."""
        if jobs is not None and jobs < 1:
            raise InputError(f"jobs should be 1 or more, or None for all cores, not {jobs}")
        if timeout is not None and not 0 < timeout < 1e9:
            raise InputError(f"the timeout should be a number of seconds above 0, not {timeout}")
        batch = self._batch
        with ExitStack() as stack:
            if out is not None:
                inputs = [path for plan in batch.plans for path in plan.input_paths]
                for plan in batch.plans:
                    stack.enter_context(reserved(_folder(out, plan), inputs))
            finished = batch.run(jobs, self._scheduler, timeout, on_job)
            for plan, outcomes in stack.enter_context(closing(finished)):
                _log_messages(plan, outcomes)
                result = collect(plan, outcomes)
                if out is not None:
                    result = store(result, predictions_file(plan, outcomes), _folder(out, plan))
                    write_tables_and_figures(result, _refit_of(result, plan))
                yield RunResult.of(result)


def _load(
    configs: Sequence[GivenConfig], overrides: Overrides
) -> list[tuple[GivenConfig, Experiment]]:
    """Load each config once, and refuse two that would be stored under one name."""
    distinct: list[GivenConfig] = []
    for config in configs:
        found = find_config(config) if isinstance(config, str | Path) else config
        if isinstance(found, Mapping) or found not in distinct:
            distinct.append(found)
    loaded = [(config, load_experiment(config, overrides)) for config in distinct]
    for name, count in Counter(each.config.name.casefold() for _, each in loaded).items():
        if count > 1:
            raise InputError(f"{count} configs have the name '{name}'; give each its own `name`")
    return loaded


def _refit_of(result: Result, plan: Plan) -> Refit | None:
    """Return the function with which a figure fits a trial again, if there are figures."""
    if not plan.experiment.config.figures:
        return None
    from hdarepro.api.figures import refit  # it imports matplotlib, which is slow

    return partial(refit, result, plan)


def _located(config: GivenConfig) -> Any:
    return nullcontext() if isinstance(config, Mapping) else located(config)


def _folder(out: str | Path, plan: Plan) -> Path:
    return find_result(Path(out).expanduser() / plan.experiment.config.name)


def _log_messages(plan: Plan, outcomes: Sequence[Outcome]) -> None:
    """Log the jobs' errors and warnings, each once for a column."""
    lines = defaultdict(list)
    for line, outcome in zip(plan.lines, outcomes, strict=True):
        if outcome.message and outcome.status != "not_applicable":
            lines[outcome.status, line.method, outcome.message].append(line)
    failures_first = sorted(lines, key=lambda key: key[0])
    for key in failures_first[:MAX_MESSAGES]:
        first, *others = lines[key]
        place = f"{first} and {len(others)} more" if others else str(first)
        log.warning("%s (in %s)", key[2], place)
    if len(lines) > MAX_MESSAGES:
        log.warning("the trials have %d more messages", len(lines) - MAX_MESSAGES)
