"""`extends`: one config on top of another."""

import os
from pathlib import Path
from typing import Any

from hdarepro.config.document import PATH_KEYS, read_document
from hdarepro.config.shipped import find_config
from hdarepro.config.spec import as_columns
from hdarepro.errors import InputError, check_known, located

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
    if isinstance(document.get("without"), list):
        with located("without"):
            base = _without(base, document["without"])
    merged = base | document
    for key in _MERGED:
        if isinstance(base.get(key), dict) and isinstance(document.get(key), dict):
            merged[key] = base[key] | document[key]
    return merged


def _with_paths_from(node: Any, old: Path, new: Path, key: str = "") -> Any:
    """The node with each path that starts at the folder `old` written from `new`."""
    if isinstance(node, dict):
        return {
            name: _with_paths_from(value, old, new, f"{key}.{name}") for name, value in node.items()
        }
    if isinstance(node, list):
        return [_with_paths_from(item, old, new, key) for item in node]
    parts = key.split(".")
    if not isinstance(node, str) or parts[-1] not in PATH_KEYS or {"params", "grid"} & set(parts):
        return node
    file, colon, name = node.rpartition(":") if parts[-1] == "use" else (node, "", "")
    if not Path(file).suffix or (colon and not file.endswith(".py")):  # a name, not a file
        return node
    if Path(file).expanduser().is_absolute():
        return node
    return Path(os.path.relpath(old.resolve() / file, new.resolve())).as_posix() + colon + name


def _without(base: Document, names: list[Any]) -> Document:
    """The base less these columns, and less what its claims and variants say of them."""
    columns = base.get("methods") or {}
    dropped = {check_known("column", str(name), columns) for name in names}

    def kept(listed: Any) -> Any:
        return [name for name in listed if name not in dropped]

    claims = []
    for claim in base.get("claims") or []:
        others = {key: kept(claim[key]) for key in ("beats", "matches") if claim.get(key)}
        if claim.get("method") not in dropped and all(others.values()):
            if any(others[key] != claim[key] for key in others):
                claim = claim | {"statement": None}  # its words may cover the dropped column
            claims.append(claim | others)
    variants = {}
    for label, changes in (base.get("variants") or {}).items():
        variants[label] = {
            key: kept(value) if key == "methods" and isinstance(value, list) else value
            for key, value in (changes or {}).items()
            if not any(f"{key}.".startswith(f"methods.{name}.") for name in dropped)
        }
    methods = {name: columns[name] for name in kept(columns)}
    return base | {"methods": methods, "claims": claims, "variants": variants}
