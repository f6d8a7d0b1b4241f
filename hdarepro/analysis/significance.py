"""Which columns of a table's row differ significantly from a chosen one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hdarepro.analysis.pairing import paired_test
from hdarepro.analysis.statistics import LEVEL, holm
from hdarepro.config.fields import Task
from hdarepro.results.manifest import StoredVariant
from hdarepro.results.stored import Result


class Difference(NamedTuple):
    mean: float  # the column less the chosen one
    is_significant: bool
    test: str


def differences(
    result: Result, variant: StoredVariant, metric: str, against: str, tasks: Sequence[Task]
) -> dict[str, Difference]:
    """For each other column that can be tested: the claims' test, with Holm's correction."""
    jobs = result.jobs(variant)
    jobs = jobs[jobs.set_index(["source", "target"]).index.isin(list(map(tuple, tasks)))]
    tests = {}
    for method in variant.spec.methods:
        if method != against:
            pair = replace(result, trials=jobs[jobs.method.isin([method, against])])  # quicker
            if test := paired_test(pair, variant, method, against, tasks, metric):
                tests[method] = test
    corrected = holm([test.p for test in tests.values()])
    return {
        method: Difference(test.mean, p < LEVEL, test.name)
        for (method, test), p in zip(tests.items(), corrected, strict=True)
    }
