"""The benchmark files: where they live, how they are checked, and how they get there."""

import csv
import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.progress import DownloadColumn, Progress

from hdarepro.errors import InputError, UnavailableError

TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class RemoteFile:
    name: str
    url: str
    sha256: str  # empty where only the git blob id is known
    git_blob_sha1: str

    def matches(self, content: bytes) -> bool:
        if self.sha256:
            return hashlib.sha256(content).hexdigest() == self.sha256
        blob = b"blob %d\0%b" % (len(content), content)
        return hashlib.sha1(blob, usedforsecurity=False).hexdigest() == self.git_blob_sha1


@cache
def remote_files() -> dict[str, RemoteFile]:
    with Path(__file__).with_name("sources.csv").open(encoding="utf-8", newline="") as file:
        return {
            row["file"]: RemoteFile(row["file"], row["url"], row["sha256"], row["git_blob_sha1"])
            for row in csv.DictReader(file)
        }


def data_directory() -> Path:
    return Path(os.environ.get("HDAREPRO_DATA") or "data").expanduser()


def fetch(name: str) -> Path:
    """The checked file, downloaded if it is not there. Nothing is written if it is."""
    remote, path = remote_files()[name], data_directory() / name
    if not path.exists():
        try:
            _download(remote, path)
        except OSError as error:  # which the errors of `requests` are, too
            cause = " ".join(str(error.strerror or error).split())[:200]
            raise UnavailableError(
                f"{name} is missing, and was not downloaded ({cause}); get it from {remote.url} "
                f"and save it as {path.absolute()}, or set HDAREPRO_DATA to the folder that has it"
            ) from None
    elif not remote.matches(path.read_bytes()):
        raise InputError(
            f"{path} fails its checksum: it is cut short or is another file; delete it to "
            f"download it again, or replace it from {remote.url}"
        )
    return path


def _download(remote: RemoteFile, path: Path) -> None:
    if os.environ.get("HDAREPRO_OFFLINE", "").lower() not in ("", "0", "false", "no"):
        raise OSError("HDAREPRO_OFFLINE is set")
    import pooch  # slow to import, and seldom needed

    path.parent.mkdir(parents=True, exist_ok=True)
    columns = *Progress.get_default_columns(), DownloadColumn()
    with (
        TemporaryDirectory(dir=path.parent, prefix=".download-") as folder,
        Progress(*columns, console=Console(stderr=True)) as progress,
    ):
        partial, task = Path(folder) / path.name, progress.add_task(path.name)
        bar = _Bar(lambda done, total: progress.update(task, completed=done, total=total or None))
        pooch.HTTPDownloader(progressbar=bar, timeout=TIMEOUT_SECONDS)(remote.url, partial, None)
        if not remote.matches(partial.read_bytes()):
            raise OSError("what the server sent fails the checksum")
        partial.replace(path)


@dataclass
class _Bar:
    """The part of tqdm's interface that pooch drives."""

    show: Callable[[int, int], None]
    total: int = 0
    done: int = 0

    def update(self, count: int) -> None:
        self.done += count
        self.show(self.done, self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        """The progress display closes itself."""
