"""The candidates of a search that `record_grid` stored."""

import pandas as pd

from hdarepro.config.experiment import Experiment
from hdarepro.reports.figures._request import Request
from hdarepro.results.tables import JOB


def recorded_grids(experiment: Experiment) -> list[dict[str, list[object]]]:
    columns = [column for each in experiment.variants for column in each.spec.methods.values()]
    return [c.tune.stated_grid for c in columns if c.tune and c.tune.record_grid]


def candidates(request: Request) -> pd.DataFrame:
    """Each job's candidates: `step` (from 1), `validation`, `test` and `is_chosen`."""
    stored = request.result.diagnostics

    def column(metric: str, name: str) -> pd.DataFrame:
        rows = stored[stored.metric == metric]
        return rows.drop(columns="metric").rename(columns={"value": name})

    scores = column("candidate_validation", "validation").merge(column("candidate_test", "test"))
    chosen = column("chosen_candidate", "chosen").drop(columns="step")
    found = request.jobs().merge(scores, on=list(JOB)).merge(chosen, on=list(JOB))
    return found.assign(is_chosen=found.step == found.chosen)


def tuned_metric(request: Request, label: str) -> str:
    """What the candidates of this variant were scored by. Format 1 knew only accuracy."""
    metric = request.variants[label].spec.metric
    return "accuracy" if metric == "divergence" or request.result.manifest.format == 1 else metric
