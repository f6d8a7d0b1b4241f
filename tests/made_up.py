"""Results with scores that a test chooses. No method runs."""

import numpy as np

import hdarepro
from hdarepro.api.results import RunResult
from hdarepro.config.load import load_experiment
from hdarepro.config.objects import plain
from hdarepro.names import METRICS
from hdarepro.results.manifest import Manifest
from hdarepro.results.tables import TRIAL, frame

FAILED = np.nan


def made_up(scores, seconds=None, warnings=(), **keys):
    """`scores[method]` lists the trials of each task; with variants, `scores[variant][method]`.

    The tasks are s → t1, s → t2 and so on. `seconds[variant][method]` is the time of one job.
    """
    by_variant = scores if "variants" in keys or "sweep" in keys else {"": scores}
    first = next(iter(by_variant.values()))
    n_tasks, n_trials = np.shape(next(iter(first.values())))
    config = {
        "name": "made_up",
        "dataset": "digits",
        "tasks": [f"s -> t{number + 1}" for number in range(n_tasks)],
        "trials": n_trials,
        "methods": {name: {} for name in first},
    }
    experiment, rows, totals = load_experiment(config | keys), [], {}
    for variant in experiment.variants:
        for method, by_task in by_variant[variant.label].items():
            each = seconds[variant.label][method] if seconds else 1
            totals.setdefault(variant.label, {})[method] = each * np.size(by_task)
            for task, trials in zip(variant.spec.tasks, by_task, strict=True):
                cell = task._asdict() | {"variant": variant.label, "method": method}
                rows += [cell | _job(*each, variant.spec.metric) for each in enumerate(trials, 1)]
    trials = frame("trials.csv", rows)
    splits = trials[list(TRIAL)].drop_duplicates().assign(same_as=trials.trial, class_sizes="")
    manifest = Manifest(
        config=plain(experiment.config),
        variants=plain(experiment.variants),
        variant_seconds=totals,
        warnings=list(warnings),
        **{key: [] for key in ("overrides", "changes")},
        **{key: {} for key in ("headings", "parameters", "references", "data", "versions")},
        seconds={},
    )
    return RunResult(None, manifest, trials, frame("diagnostics.csv"), splits)


def judge_claims(result):
    """A row for each comparison of each claim."""
    return list(hdarepro.compare(result).claims.itertuples())


def _job(trial, score, metric):
    """The other metrics run the other way, so that a wrong one shows."""
    return {
        "trial": trial,
        **{name: score if name == metric else 100 - score for name in METRICS},
        "status": "failed" if np.isnan(score) else "ok",
        "fallback": False,
        "n_test": 100,
        **dict.fromkeys(("selected", "searched", "message"), ""),
    }
