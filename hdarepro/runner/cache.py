"""Finished cells on disk, one file each."""

import gzip
import json
import logging
import os
import zlib
from dataclasses import asdict
from pathlib import Path

from hdarepro.protocol.trial import Measurement
from hdarepro.runner.cell import Outcome
from hdarepro.storage import write_files

log = logging.getLogger(__name__)


def read_cached(key: str) -> Outcome | None:
    path = _path(key)
    try:
        stored = json.loads(gzip.decompress(path.read_bytes()))  # gzip checks its own CRC
        return Outcome(**stored | {"found": Measurement(**stored["found"])})
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, EOFError, zlib.error, ValueError, TypeError, KeyError):
        log.warning("%s is damaged; its cell will be computed again", path)
        return None


def write_cached(key: str, outcome: Outcome) -> None:
    """A failure is not kept, since its cause may pass."""
    if outcome.status == "ok":
        write_files({_path(key): gzip.compress(json.dumps(asdict(outcome)).encode(), 3)})


def _path(key: str) -> Path:
    folder = Path(os.environ.get("HDAREPRO_CACHE") or ".hdarepro-cache").expanduser()
    return folder / key[:2] / f"{key}.json.gz"
