"""Python objects in a config that is given as a dict: arrays, estimators and the like."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Any

import numpy as np
from pydantic import BaseModel

from hdarepro.config.fields import Task
from hdarepro.datasets.files.spec import IN_MEMORY, DataFile, InMemory
from hdarepro.documents import validated
from hdarepro.errors import InputError, located

_SCALARS = str, int, float, bool, type(None)


@dataclass(frozen=True, eq=False, repr=False)
class Estimator:
    """A method's class, a function that makes one, or an instance to copy."""

    given: Any


def as_document(node: Any, key: str = "") -> Any:
    """A dict as its YAML would be read, with its domains and methods wrapped for validation."""
    parts = key.split(".")[1:]
    if parts[-3:-1] == ["dataset", "domains"]:
        with located(f"dataset.domains.{parts[-1]}"):
            return as_domain(node)
    if isinstance(node, Mapping):
        return {name: as_document(value, f"{key}.{name}") for name, value in node.items()}
    if isinstance(node, np.generic):
        return node.item()
    if isinstance(node, PathLike):
        node = fspath(node)
    if parts[-2:-1] == ["grid"] and isinstance(node, np.ndarray | range | tuple):
        node = list(node)
    if isinstance(node, list):
        return [as_document(item, f"{key}.[].[]") for item in node]
    if isinstance(node, _SCALARS) or "params" in parts:
        return node
    if parts[-2:-1] == ["methods"] and parts[-1] != "[]":
        return {"use": Estimator(node)}
    if parts[-1:] == ["use"]:
        return Estimator(node)
    if isinstance(node, np.ndarray | range | tuple) and "[]" not in parts:
        return as_document(list(node), key)
    return node


def as_domain(node: Any) -> Any:
    """A domain as Python gives it: a file's keys, to be validated, or data in memory."""
    if isinstance(node, Mapping):
        keys = as_document({key: value for key, value in node.items() if key != "data"})
        if "data" not in node:
            return keys
        return InMemory(node["data"], validated(DataFile, {"path": IN_MEMORY} | keys))
    if isinstance(node, str | PathLike):
        return {"path": fspath(node)}
    if isinstance(node, tuple | list) and all(isinstance(part, str | PathLike) for part in node):
        return {"path": list(node)}  # validation then says how to pool files
    if hasattr(node, "columns") or (isinstance(node, tuple | list) and len(node) == 2):
        return InMemory(node)
    raise InputError(
        f"give a file, a pair (X, y) or a DataFrame with its labels, not {plain(node)}"
    )


def is_plain(value: Any) -> bool:
    """Whether JSON says all there is to say about the value."""
    if isinstance(value, dict):
        return all(map(is_plain, [*value, *value.values()]))
    if type(value) in (list, tuple):
        return all(map(is_plain, value))
    return type(value) in _SCALARS


def plain(value: Any) -> Any:
    """The value as JSON data. An object is replaced by its name, in angle brackets."""
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, Task):
        return f"{value.source} -> {value.target}"
    if isinstance(value, DataFile):
        return value.model_dump(mode="json", exclude_defaults=True)
    if isinstance(value, BaseModel):
        fields = {name: getattr(value, name) for name in type(value).model_fields}
        if "domains" in fields:  # its other keys are stored only where they are stated
            fields = {name: fields[name] for name in fields if name in value.model_fields_set}
        return {name: plain(field) for name, field in fields.items() if field is not None}
    if isinstance(value, Mapping):
        return {plain(name): plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, InMemory):
        return IN_MEMORY
    if isinstance(value, Estimator):
        return plain(value.given)
    if hasattr(value, "get_params") and not isinstance(value, type):
        return f"<{' '.join(repr(value).split())}>"
    return f"<{getattr(value, '__qualname__', type(value).__qualname__)}>"
