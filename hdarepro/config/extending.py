"""`extends`: one config on top of another."""

from pathlib import Path
from typing import Any

from hdarepro.config.shipped import find_config
from hdarepro.config.spec import as_columns
from hdarepro.documents import PATH_KEYS, read_document
from hdarepro.errors import InputError, check_known, located
from hdarepro.storage import path_from

Document = dict[str, Any]

_MERGED = "source", "target", "methods"
_NOT_INHERITED = "name", "supporting", "extends", "without"


def extended(document: Document, folder: Path, seen: tuple[Path, ...] = ()) -> Document:
    """The document with the keys that it inherits, and with `methods` as a mapping."""
    if "methods" in document:
        with located("methods", ValueError):
            document = document | {"methods": as_columns(document["methods"])}
    if not isinstance(document.get("extends"), str):  # validation reports another type
        if document.get("without"):
            raise InputError("without: it leaves out columns of the config that `extends` names")
        return document
    with located("extends"):
        path = find_config(document["extends"], folder)
        if path.resolve() in seen:
            raise InputError(f"{path} extends itself")
        with located(path):
            base = extended(read_document(path), path.parent, (*seen, path.resolve()))
    base = {key: value for key, value in base.items() if key not in _NOT_INHERITED}
    if path.parent.resolve() != folder.resolve():
        base = _with_paths_from(base, path.parent, folder)
    whole = base
    if isinstance(document.get("without"), list):
        with located("without"):
            base = _without(base, document["without"])
    merged = base | document
    for key in _MERGED:
        if isinstance(base.get(key), dict) and isinstance(document.get(key), dict):
            merged[key] = base[key] | document[key]
    return merged | {
        key: value for key, value in still_true(whole, merged).items() if key not in document
    }


def still_true(base: Document, merged: Document) -> Document:
    """The base's notes, reading and claims, less those on what has gone or has changed."""

    def stays(key: str) -> bool:
        return _value_at(base, key) == _value_at(merged, key)

    def holds(remark: Any) -> bool:
        keys = remark.get("about") if isinstance(remark, dict) else None
        return not isinstance(keys, list) or any(stays(str(key)) for key in keys)

    found: Document = {}
    for key, nothing in (("notes", []), ("reading", None)):
        if isinstance(remarks := base.get(key), list | dict):
            kept = filter(holds, remarks if isinstance(remarks, list) else [remarks])
            found[key] = list(kept) or nothing
    if isinstance(claims := base.get("claims"), list) and isinstance(base.get("methods"), dict):
        replaced = {
            name
            for name in base["methods"]
            if not all(stays(f"methods.{name}.{key}") for key in ("use", "quoted", "predictions"))
        }
        is_same_test, has_variants = stays("dataset") and stays("reproduces"), stays("sweep")
        found["claims"] = [
            claim if is_same_test else claim | {"statement": None}  # it may be the paper's words
            for claim in _claims_without(claims, replaced)
            if not claim.get("across") or (has_variants and stays("variants"))
        ]
    return found


def _value_at(document: Any, key: str) -> Any:
    """The value of a dotted key, or None if it is not set."""
    names = key.split(".")
    if names[0] == "methods" and names[1:] and names[1] not in (document.get("methods") or ()):
        return object()  # a column that is not there equals nothing
    for name in names:
        document = document.get(name) if isinstance(document, dict) else None
    return document


def _with_paths_from(node: Any, old: Path, new: Path, key: str = "") -> Any:
    """The node with each path that starts at the folder `old` written from `new`."""
    if isinstance(node, dict):
        return {
            name: _with_paths_from(value, old, new, f"{key}.{name}") for name, value in node.items()
        }
    if isinstance(node, list):
        return [_with_paths_from(item, old, new, key) for item in node]
    if not isinstance(node, str) or not (file := _file_named(node, key)):
        return node
    if Path(file).expanduser().is_absolute():
        return node
    return path_from(new, old / file) + node.removeprefix(file)


def _file_named(value: str, key: str) -> str | None:
    """The path with which the value of this dotted key starts, if it starts with one."""
    *parents, name = key.split(".")
    if {"params", "grid", "relabel", "where"} & set(parents):  # the user names the keys in these
        return None
    if name == "use":
        file = value.rpartition(":")[0]
        return file if file.endswith(".py") else None
    if name in ("splits", "quoted"):
        return value if Path(value).suffix else None  # or else published splits or a paper's table
    is_short_form = parents[-1:] == ["domains"]  # as in `lab: lab.csv`
    return value if name in PATH_KEYS or is_short_form else None


def _without(base: Document, names: list[Any]) -> Document:
    """The base less these columns, and less all that it says of them."""
    columns = base.get("methods") or {}
    dropped = {check_known("column", str(name), columns) for name in names}
    variants = base.get("variants") or {}
    if isinstance(variants, dict):  # validation reports another type
        variants = {name: _changes_without(each, dropped) for name, each in variants.items()}
    return base | {
        "methods": _less(columns, dropped),
        "figures": _figures_without(base.get("figures") or [], dropped),
        "sweep": _changes_without(base.get("sweep") or {}, dropped),
        "variants": variants,
    }


def _less(columns: Any, dropped: set[str]) -> Any:
    """Columns, as a list of ids, a mapping or a sweep of these, less the dropped ones."""
    if isinstance(columns, dict):
        return {name: keys for name, keys in columns.items() if name not in dropped}
    if isinstance(columns, list):
        return [_less(each, dropped) for each in columns if str(each) not in dropped]
    return columns  # validation reports another type


def _changes_without(changes: Any, dropped: set[str]) -> Any:
    """A variant's or a sweep's dotted keys, less those that would bring a dropped column back."""
    if not isinstance(changes, dict):
        return changes
    of_dropped = tuple(f"methods.{name}." for name in dropped)
    return {
        key: _less(value, dropped) if key == "methods" else value
        for key, value in changes.items()
        if not f"{key}.".startswith(of_dropped)
    }


def _claims_without(claims: list[Document], dropped: set[str]) -> list[Document]:
    kept = []
    for claim in (each for each in claims if isinstance(each, dict)):
        others = {key: _less(claim[key], dropped) for key in ("beats", "matches") if claim.get(key)}
        if claim.get("method") not in dropped and all(others.values()):
            if any(others[key] != claim[key] for key in others):
                claim = claim | {"statement": None}  # its words may cover the dropped column
            kept.append(claim | others)
    return kept


def _figures_without(figures: list[Document], dropped: set[str]) -> list[Document]:
    kept = []
    for figure in figures:
        if not figure.get("methods"):
            kept.append(figure)
        elif methods := _less(figure["methods"], dropped):
            kept.append(figure | {"methods": methods})
    return kept
