"""Finished jobs on disk, one file each."""

import gzip
import json
import logging
import os
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

from hdarepro.errors import InputError
from hdarepro.protocol.job import Outcome
from hdarepro.protocol.trial import Measurement
from hdarepro.storage import replace_files
from hdarepro.usercode.watching import are_unchanged

log = logging.getLogger(__name__)


def cache_folder() -> Path:
    return Path(os.environ.get("HDAREPRO_CACHE") or ".hdarepro-cache").expanduser()


def has_cache() -> bool:
    """Whether the user has named a cache, or has one here already."""
    return bool(os.environ.get("HDAREPRO_CACHE")) or cache_folder().is_dir()


@dataclass
class Cache:
    """The outcomes of finished jobs, by key."""

    reads: bool = True
    writes: bool = True

    def get(self, key: str) -> Outcome | None:
        """Return a job's outcome, unless a file that a user's method read has changed."""
        if not self.reads:
            return None
        path = _path(key)
        try:
            stored = json.loads(gzip.decompress(path.read_bytes()))  # gzip checks its own CRC
            outcome = Outcome(**stored | {"found": Measurement(**stored["found"])})
            return outcome if are_unchanged(outcome.files) else None
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return None
        except (OSError, EOFError, zlib.error, ValueError, TypeError, KeyError):
            log.warning("%s is damaged; its job will be computed again", path)
            return None

    def put(self, key: str, outcome: Outcome) -> None:
        """Keep an outcome. A failure, whose cause may pass, only deletes what was kept before."""
        if not self.writes:
            return
        try:
            if outcome.status == "ok":
                replace_files({_path(key): gzip.compress(json.dumps(asdict(outcome)).encode(), 3)})
            else:
                _path(key).unlink(missing_ok=True)
        except (InputError, OSError) as error:
            self.writes = False
            log.warning(
                "going on without the cache (%s); set HDAREPRO_CACHE to another folder, or give "
                "--no-cache",
                error,
            )


def _path(key: str) -> Path:
    return cache_folder() / key[:2] / f"{key}.json.gz"
