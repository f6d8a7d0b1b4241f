"""The files that `hdarepro init` writes: a config and an example method."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from jinja2 import Template

from hdarepro.api.data import load_domain
from hdarepro.config.experiment import json_schema
from hdarepro.datasets.files.spec import DataFile, Given
from hdarepro.datasets.own.domains import SourceAndTarget
from hdarepro.datasets.preprocess import missing_steps, standard_steps
from hdarepro.errors import InputError
from hdarepro.prediction.request import Reading
from hdarepro.storage import path_from, write_files

STARTER = Path(__file__).with_name("starter")

EXAMPLE_ROWS = 300
LABELED_PER_CLASS = 3


def start_study(
    folder: Path, source: Path | None, target: Path | None, keys: dict[str, Any]
) -> tuple[list[Path], str]:
    """Write a config, for two files or for example data, and an example method.

    `keys` say how to read the two. Returns the files, the config first, and the command for it.
    """
    contents: dict[str, bytes | str]
    if source and target:
        reading = Reading(keys)
        data = reading.read_two(source, target)
        files = {
            name: _file(reading.given(name, path), folder)
            for name, path in (("source", source), ("target", target))
        }
        contents = {"experiment.yaml": _config(data, files)}
        command = "run" if data.labeled.all() else "predict"
    elif source or any(value is not None for value in keys.values()):
        raise InputError("give both a source and a target file, or neither and no flag")
    else:
        contents = {"experiment.yaml": (STARTER / "experiment.yaml").read_bytes()}
        contents["source.csv"] = _example_table("first", "pixels")
        contents["target.csv"] = _example_table("second", "profiles")
        command = "run"
    contents["my_method.py"] = (STARTER / "my_method.py").read_bytes()
    contents["hdarepro.schema.json"] = json_schema()
    paths = {folder / name: content for name, content in contents.items()}
    for path in paths:
        if path.exists():
            raise InputError(f"{path} is already there; give a new folder")
    write_files(paths)
    return list(paths), command


def _example_table(domain: str, features: str) -> str:
    X, y = load_domain("digits", domain, features)
    table = pd.DataFrame(X[:EXAMPLE_ROWS].astype(int)).add_prefix(f"{features}_")
    return table.assign(digit=y[:EXAMPLE_ROWS]).to_csv(index=False)


def _file(file: Given, folder: Path) -> str:
    """Return a domain's keys as one line of YAML."""
    assert isinstance(file, DataFile)
    keys = {"path": path_from(folder, Path(file.path).expanduser())}
    keys |= file.model_dump(exclude_unset=True, exclude={"path"})
    options = {"default_flow_style": True, "allow_unicode": True, "sort_keys": False}
    return yaml.safe_dump(keys, width=10_000, **options).strip()  # type: ignore[call-overload]


def _config(data: SourceAndTarget, files: dict[str, str]) -> str:
    """Return a config whose steps, sampling and methods suit these two domains."""
    source, target = data.source, data.target
    needed = missing_steps(source, ()) | missing_steps(target, ())
    width = min(source.X.shape[1], target.X.shape[1])
    shared = np.intersect1d(source.y, target.y)
    fewest = min((np.sum(target.y == label) for label in shared), default=0)
    labeled = min(LABELED_PER_CLASS, fewest // 2)
    methods = ["softmax", "dca", "cdspp"] if labeled else []
    if data.columns.are_same:
        methods += ["na", "vote"]
    if data.labeled.all() and not methods:
        raise InputError("the features differ, so the target needs two or more rows of each class")
    text = (STARTER / "own_files.yaml.jinja").read_text("utf-8")
    return Template(text, trim_blocks=True).render(
        **files,
        is_scorable=data.labeled.all(),
        steps=", ".join([*sorted(needed), *standard_steps(width), "bias"]),
        labeled=labeled,
        has_trials=bool(target.trials),
        trials=len(target.trials) or 10,
        has_unequal_classes=len(shared) < len(np.union1d(source.y, target.y)),
        methods=methods,
    )
