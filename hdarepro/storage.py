"""Writing files so that a full disk or a kill never leaves half of one."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from hdarepro.errors import InputError


def write_files(contents: Mapping[Path, bytes | str]) -> None:
    """Write all the files under other names first, then move them into place, in order."""
    staged = {path: path.with_name(f".{uuid4().hex}.tmp") for path in contents}
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = content.encode(errors="backslashreplace")  # an undecodable file name
            staged[path].write_bytes(content)
        for path in contents:
            staged[path].replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for leftover in staged.values():
            with suppress(OSError):
                leftover.unlink()
