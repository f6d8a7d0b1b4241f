"""A finished plan as a result."""

import json
import platform
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import decode_source
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from hdarepro import __version__
from hdarepro.config.objects import plain
from hdarepro.config.shipped import is_shipped
from hdarepro.planning.plan import Plan, ResultLine
from hdarepro.protocol.job import Job, Outcome
from hdarepro.results.manifest import Code, Manifest
from hdarepro.results.stored import Result
from hdarepro.results.tables import MAX_CONFUSION_CLASSES, as_text, frame, from_text, pack_hits
from hdarepro.storage import checksum
from hdarepro.usercode.fingerprint import commit_of, digest, library_versions, own_commit
from hdarepro.usercode.watching import users_modules

Done = Sequence[tuple[ResultLine, Outcome]]
Row = dict[str, Any]


def collect(plan: Plan, outcomes: Sequence[Outcome]) -> Result:
    """Turn a plan, and the outcome of each of its lines, into a result."""
    done = list(zip(plan.lines, outcomes, strict=True))
    splits = list(_splits(plan))
    rows = {
        "trials.csv": (_trial_row(*each) for each in done),
        "diagnostics.csv": _diagnostics(done),
        "splits.csv": splits,
        "hits.csv": _hits(done, splits),
        "confusions.csv": _confusions(done),
    }
    texts = {name: as_text(frame(name, listed)) for name, listed in rows.items()}
    manifest = _manifest(plan, done, {name: checksum(text) for name, text in texts.items()})
    # Read back from text, so that the result is the stored one to the last digit.
    tables = {Path(name).stem: from_text(name, text) for name, text in texts.items()}
    return Result(None, manifest, **tables)


def predictions_file(plan: Plan, outcomes: Sequence[Outcome]) -> bytes:
    """Return predictions.npz: each prediction, its test row, and its job's place in trials.csv."""
    positions, rows, predictions = [], [], []
    for position, (line, outcome) in enumerate(zip(plan.lines, outcomes, strict=True)):
        if outcome.status == "ok":
            rows += line.trial.target.rows[line.trial.split.test].tolist()
            predictions += outcome.found.predictions
            positions += [position] * len(outcome.found.predictions)
    np.savez_compressed(
        file := BytesIO(),
        prediction=predictions,
        cell=np.array(positions, np.int32),
        row=np.array(rows, np.int32),
    )
    return file.getvalue()


def _manifest(plan: Plan, done: Done, checksums: dict[str, str]) -> Manifest:
    seconds: dict[str, float] = defaultdict(float)
    by_variant: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for line, outcome in done:
        seconds[line.method] += outcome.seconds
        by_variant[line.trial.variant.label][line.method] += outcome.seconds
    machine = f"{platform.system()} {platform.machine()}"
    path = plan.experiment.path
    return Manifest(
        config=plain(plan.experiment.config),
        variants=plain(plan.experiment.variants),
        overrides=plan.experiment.overrides,
        headings=plan.headings,
        parameters=plan.parameters,
        references=plan.references,
        changes=plan.changes,
        warnings=plan.warnings,
        data=dict(sorted(plan.files.items())),
        versions={"hdarepro": __version__, **library_versions(), "platform": machine},
        seconds=_rounded(seconds),
        variant_seconds={label: _rounded(totals) for label, totals in by_variant.items()},
        quoted=plan.quoted,
        domain_digests=plan.domain_digests,
        code=_code(done),
        config_file=str(path.absolute()) if path and not is_shipped(path) else None,
        checksums=checksums,
    )


def _code(done: Done) -> dict[str, Code]:
    """Return what computed each column. A digest of a user's files does not cover their place."""
    factories, imported = {}, defaultdict[str, set[str]](set)
    for line, outcome in done:
        if isinstance(job := line.work, Job) and job.recipe.factory.given is None:
            use = plain(line.trial.variant.spec.methods[line.method].use or line.method)
            factories[use] = job.recipe.factory
            imported[use] |= {file for file in outcome.files if file.endswith(".py")}
    code, callers = {}, {str(file.absolute()) for file in users_modules().values() if file}
    for use, factory in factories.items():
        if factory.user_code:
            files = {file: checksum(text) for file, text in factory.user_code.modules.values()}
            for file in sorted(imported[use] - callers - set(files)):  # by a computed name
                with suppress(OSError, SyntaxError, UnicodeError):
                    files[file] = checksum(decode_source(Path(file).read_bytes()))
            commit = commit_of(list(map(Path, files)))
            code[use] = Code(digest=digest(*files.values())[:16], commit=commit, files=files)
        else:
            commit = own_commit() if factory.is_built_in else None
            code[use] = Code(digest=factory.code_digest[:16], commit=commit)
    return code


def _rounded(seconds: dict[str, float]) -> dict[str, float]:
    return {method: round(total, 5) for method, total in seconds.items()}


def _trial_row(line: ResultLine, outcome: Outcome) -> Row:
    found = outcome.found
    return {
        **line.name,
        **found.scores,
        "status": outcome.status,
        "fallback": line.trial.is_fallback,
        "n_test": len(line.trial.split.test),
        "selected": json.dumps(found.selected) if found.selected else "",
        "searched": _compact(found.searched) if found.searched else "",
        "message": outcome.message,
    }


def _diagnostics(done: Done) -> Iterator[Row]:
    for line, outcome in done:
        for step, metric, value in outcome.found.diagnostics:
            yield line.name | {"step": step, "metric": metric, "value": value}


def _splits(plan: Plan) -> Iterator[Row]:
    trials = {(*_task_of(line), line.trial.number): line.trial for line in plan.lines}
    first_with: dict[tuple[str, ...], int] = {}
    for (source, target, variant, number), trial in trials.items():
        rows = digest(*(np.sort(part).tolist() for part in trial.split))
        sizes = np.unique(trial.target.y[trial.split.test], return_counts=True)[1]
        yield {
            "source": source,
            "target": target,
            "variant": variant,
            "trial": number,
            "same_as": first_with.setdefault((source, target, variant, rows), number),
            "class_sizes": _compact(sizes.tolist()),
        }


def _hits(done: Done, splits: list[Row]) -> Iterator[Row]:
    """Yield which test rows each job got right, for the tasks whose trials repeat their rows."""
    redrawn = {(s["source"], s["target"], s["variant"]) for s in splits if s["same_as"] > 1}
    for line, outcome in done:
        if outcome.status == "ok" and _task_of(line) not in redrawn:
            test = line.trial.split.test
            truth = line.trial.target.y[test]
            hits = np.array(outcome.found.predictions) == truth
            yield line.name | {"hits": pack_hits(hits[np.lexsort((test, truth))])}


def _confusions(done: Done) -> Iterator[Row]:
    truths: dict[tuple[str, ...], list[Any]] = defaultdict(list)
    predictions: dict[tuple[str, ...], list[Any]] = defaultdict(list)
    for line, outcome in done:
        if outcome.status == "ok":
            key: tuple[str, ...] = (*_task_of(line), line.method)
            truths[key] += line.trial.target.y[line.trial.split.test].tolist()
            predictions[key] += outcome.found.predictions
    for key, truth in truths.items():
        labels, codes = np.unique(truth + predictions[key], return_inverse=True)
        if len(labels) <= MAX_CONFUSION_CLASSES:
            counts = np.zeros((len(labels), len(labels)), int)
            np.add.at(counts, tuple(np.split(codes, 2)), 1)
            names = dict(zip(("source", "target", "variant", "method"), key, strict=True))
            yield names | {"labels": _compact(labels.tolist()), "counts": _compact(counts.tolist())}


def _task_of(line: ResultLine) -> tuple[str, str, str]:
    return *line.trial.task, line.trial.variant.label


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))
