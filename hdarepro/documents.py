"""YAML documents: read safely and within limits, edited by dotted keys, and validated."""

import re
from collections.abc import Hashable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from hdarepro.errors import InputError, suggest

Model = TypeVar("Model", bound=BaseModel)

MAX_BYTES = 256_000
MAX_NODES = 100_000
MAX_DEPTH = 30

PATH_KEYS = "path", "label_file", "predictions", "splits", "use", "extends"
# The only keys of a data file that are true or false. In the others, `no` is a word of the data.
_DATA_FLAGS = "header", "exact_labels", "distinct_as_target"

_BACKSLASH = "in double quotes a backslash starts an escape; use / or single quotes"
_TAG = "tag:yaml.org,2002:"
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}$")
_FLOAT = re.compile(r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|[0-9]+e[-+]?[0-9]+)$", re.I)
_PLAIN_TAGS = {_TAG + name for name in ("null", "bool", "int", "float", "str", "seq", "map")}


class _Loader(yaml.SafeLoader):
    """Reads numbers as they are typed. YAML 1.1 takes 1e-3 for text, and 010 for eight."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [rule for rule in rules if rule[0].endswith((":null", ":bool", ":merge"))]
        for first, rules in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


_Loader.add_implicit_resolver(_TAG + "int", _INTEGER, list("-+0123456789"))
_Loader.add_implicit_resolver(_TAG + "float", _FLOAT, list("-+.0123456789"))
_Loader.add_constructor(_TAG + "int", lambda _, node: int(node.value))


def read_document(path: Path, key: str = "") -> dict[str, Any]:
    """A file's keys and values, before they are validated. They are read as if under `key`."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"is over the limit of {MAX_BYTES:,} bytes for a config")
    document = parse(content, key)
    if not isinstance(document, dict):
        raise InputError("holds no `key: value` lines; `hdarepro init FOLDER` writes an example")
    return document


def parse(content: bytes | str, key: str = "") -> Any:
    """YAML text as plain data: a whole document, or the value of the dotted `key`."""
    try:
        loader = _Loader(content)
        root = loader.get_single_node()
        if root is None:
            return None
        _check_tree(root)
        _keep_data_words(root, key)
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f"line {mark.line + 1}, column {mark.column + 1}: " if mark else ""
        if error.context == "while scanning a double-quoted scalar" and "escape" in str(error):
            raise InputError(f"{place}{_BACKSLASH}") from None
        raise InputError(f"{place}not valid YAML: {error.problem}") from None
    except yaml.reader.ReaderError as error:
        raise InputError(f"is not UTF-8 text ({error.reason}); save it as UTF-8") from None
    except RecursionError:
        raise InputError(f"is nested over the limit of {MAX_DEPTH} levels") from None
    except InputError:
        raise
    except (ValueError, KeyError) as error:  # a tag that its value does not fit: !!int x
        raise InputError(f"not valid YAML: {error}") from None


def _check_tree(root: yaml.Node) -> None:
    """Walk every alias in full, so that a small file cannot expand into a huge one."""
    pending, seen = [(root, 0)], 0
    while pending:
        node, depth = pending.pop()
        seen += 1
        if depth > MAX_DEPTH:
            raise RecursionError
        if seen > MAX_NODES:
            raise InputError(f"is over the limit of {MAX_NODES:,} values, with aliases expanded")
        if node.tag not in _PLAIN_TAGS:
            raise InputError(f"line {node.start_mark.line + 1}: the tag {node.tag} is not allowed")
        if isinstance(node, yaml.MappingNode):
            _check_keys(node)
            _check_paths(node)
            pending += [(value, depth + 1) for _, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            pending += [(item, depth + 1) for item in node.value]


def _keep_data_words(node: yaml.Node, key: str) -> None:
    """Read yes, no, on and off as text where they name a label, a column or a value of the data."""
    if isinstance(node, yaml.MappingNode):
        for name, value in node.value:
            _keep_data_words(value, f"{key}.{name.value}")
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _keep_data_words(item, key)
    elif node.tag == _TAG + "bool" and node.value.lower() not in ("true", "false"):
        names = key.split(".")
        if "domains" in names and names[-1] not in _DATA_FLAGS:
            node.tag = _TAG + "str"


def _check_keys(node: yaml.MappingNode) -> None:
    """Refuse a repeated key, and make every key text unless it is a whole number."""
    lines: dict[Hashable, int] = {}
    for key, _ in node.value:
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode):
            raise InputError(f"line {line}: a key must be a plain name")
        if key.value in lines:
            raise InputError(
                f"line {line}: duplicate key '{key.value}', first on line {lines[key.value]}"
            )
        lines[key.value] = line
        is_count = key.tag == _TAG + "int" and str(int(key.value)) == key.value
        if not is_count and key.tag != _TAG + "merge":
            key.tag = _TAG + "str"


def _check_paths(node: yaml.MappingNode) -> None:
    r"""Refuse a path such as "data\new.csv", which YAML reads as two lines."""
    for key, value in node.value:
        is_quoted = isinstance(value, yaml.ScalarNode) and value.style == '"'
        if key.value in PATH_KEYS and is_quoted and not value.value.isprintable():
            raise InputError(f"line {value.start_mark.line + 1}: {key.value}: {_BACKSLASH}")


def with_value(document: Any, dotted: str, value: Any) -> dict[str, Any]:
    """A copy of the document with `value` at the dotted key. Keys may hold dots themselves."""
    if document is None:
        document = {}
    if not isinstance(document, dict):
        raise InputError(f"'{dotted}' cannot be set inside {document!r}")
    known = [key for key in document if f"{dotted}.".startswith(f"{key}.")]
    head = max(known, key=lambda key: len(str(key)), default=dotted.partition(".")[0])
    rest = dotted[len(str(head)) + 1 :]
    return {**document, head: with_value(document.get(head), rest, value) if rest else value}


def validated(model: type[Model], document: Any) -> Model:
    """Return the document as a model, or raise an InputError that names its first fault's key."""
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
