"""A user's own data, from files or from memory, as domains that agree with each other."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hdarepro.datasets.domain import Domain, whole_file
from hdarepro.datasets.files.domain import DomainFile, in_agreement, read_domain
from hdarepro.datasets.files.spec import DataFile
from hdarepro.datasets.files.variables import from_variables

Given = DataFile | tuple[Any, Any]


def own_domains(given: Mapping[str, Given], folder: Path) -> dict[str, Domain]:
    """Each domain from its file, whose path is relative to `folder`, or from a pair (X, y)."""
    files, read = {}, {}
    for name, data in given.items():
        if isinstance(data, DataFile):
            files[name] = folder / Path(data.path).expanduser(), data
            read[name] = read_domain(*files[name])
        else:
            files[name] = Path(name), DataFile(path=name, format="npz", samples="rows")
            read[name] = _from_memory(*data, *files[name])
    domains = {}
    for name, samples in in_agreement(files, read).items():
        path, spec = files[name]
        paths = {spec.path: path} if isinstance(given[name], DataFile) else {}
        domains[name] = replace(whole_file(samples.X, samples.y, paths), columns=samples.columns)
    return domains


def _from_memory(X: Any, y: Any, name: Path, spec: DataFile) -> DomainFile:
    variables = {"X": X if sparse.issparse(X) else np.asarray(X), "y": np.array(list(y))}
    columns = tuple(map(str, X.columns)) if isinstance(X, pd.DataFrame) else None
    return replace(from_variables(name, variables, spec), columns=columns)
