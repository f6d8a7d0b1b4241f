"""Pydantic's errors as one line that names the key and the nearest valid spelling."""

import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from hdarepro.errors import InputError, suggest

Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], document: Any) -> Model:
    """Return the document as a model, or raise an InputError about its first fault."""
    try:
        return model.model_validate(document)
    except ValidationError as failure:
        errors = [(_path(error, document), error) for error in failure.errors()]
    # A union reports once for each of its members: the one that got furthest was meant.
    first = errors[0][0]
    path, error = max(
        (found for found in errors if found[0][: len(first)] == first),
        key=lambda found: (len(found[0]), not _is_wrong_type(found[1])),
    )
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path)
    raise InputError(f"{key[1:]}: {_reason(error)}" if key else _reason(error))


def _is_wrong_type(error: ErrorDetails) -> bool:
    return error["type"].endswith("_type") or error["type"] == "is_instance_of"


def _path(error: ErrorDetails, node: Any) -> list[int | str]:
    """The error's place, without the names that pydantic gives to a union's members."""
    path: list[int | str] = []
    for part in error["loc"]:
        if isinstance(node, dict) and part in node:
            path.append(str(part))
            node = node[part]
        elif isinstance(node, list) and isinstance(part, int) and part < len(node):
            path.append(part)
            node = node[part]
    return [*path, error["loc"][-1]] if error["type"] == "missing" else path


def _reason(error: ErrorDetails) -> str:
    given = error["input"]
    shown = repr(given) if len(repr(given)) < 60 else f"{repr(given)[:57]}..."
    match error["type"]:
        case "missing":
            return "is required"
        case "value_error":
            return error["msg"].removeprefix("Value error, ")
        case "literal_error":
            choices = re.findall("'([^']*)'", error["ctx"]["expected"])
            if choices != ["all"]:
                return f"{shown} is not allowed; {suggest(given, choices)}"
            return f"should be a whole number or 'all', not {shown}"
        case "model_type" | "dict_type":
            return f"should be `key: value` pairs, not {shown}"
        case "list_type" | "tuple_type":
            return f"should be a list, such as [a, b], not {shown}"
        case "too_short":
            return f"needs {error['ctx']['min_length']} or more entries"
        case "string_type" if isinstance(given, bool):
            return f"is read as {shown}; put it in quotes"
    return f"{error['msg'].removeprefix('Input ')}, not {shown}"
