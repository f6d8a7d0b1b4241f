"""The benchmark files: where they live, how they are checked, and how they get there."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict
from rich.console import Console
from rich.markup import escape
from rich.progress import DownloadColumn, Progress

from hdarepro.errors import InputError, UnavailableError

TIMEOUT_SECONDS = 30
RETRIES = 2  # of each address


class RemoteFile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    urls: tuple[str, ...] = ()  # tried in turn
    sha256: str = ""
    git_blob_sha1: str = ""  # for a file whose SHA-256 is not known

    def matches(self, content: bytes) -> bool:
        if self.sha256:
            return hashlib.sha256(content).hexdigest() == self.sha256.lower()
        blob = b"blob %d\0%b" % (len(content), content)
        return hashlib.sha1(blob, usedforsecurity=False).hexdigest() == self.git_blob_sha1.lower()


def data_directory() -> Path:
    return Path(os.environ.get("HDAREPRO_DATA") or "data").expanduser()


def fetch(name: str, remote: RemoteFile) -> Path:
    """The checked file, downloaded if it is not there. Nothing is written if it is."""
    path, origin = data_directory() / name, next(iter(remote.urls), "its makers")
    if path.exists():
        if not remote.matches(path.read_bytes()):
            raise InputError(
                f"{path} fails its checksum: it is cut short or is another file; delete it to "
                f"download it again, or replace it from {origin}"
            )
        return path
    causes = []
    for url in remote.urls:
        try:
            _download(url, remote, path)
            return path
        except (OSError, ValueError) as error:  # the errors of `requests` are OSErrors too
            causes.append(" ".join(str(getattr(error, "strerror", None) or error).split())[:200])
    raise UnavailableError(
        f"{name} is missing, and was not downloaded ({next(iter(causes), 'it has no address')}); "
        f"get it from {origin} and save it as {path.absolute()}, or set HDAREPRO_DATA to the "
        "folder that has it"
    )


def _download(url: str, remote: RemoteFile, path: Path) -> None:
    if os.environ.get("HDAREPRO_OFFLINE", "").lower() not in ("", "0", "false", "no"):
        raise OSError("HDAREPRO_OFFLINE is set")
    import pooch  # slow to import, and seldom needed

    def attempt(address: str, partial: str, _: object) -> None:
        Path(partial).unlink()  # pooch made it private, but a data directory may be shared
        bar = _Bar(lambda done, total: progress.update(task, completed=done, total=total or None))
        pooch.HTTPDownloader(progressbar=bar, timeout=TIMEOUT_SECONDS)(address, partial, None)
        if not remote.matches(Path(partial).read_bytes()):
            raise ValueError("what the server sent fails the checksum")  # which pooch retries

    pooch.get_logger().setLevel("WARNING")
    # pooch gets no hash, since it cannot check a git blob id.
    store = pooch.Pooch(path.parent, "", {path.name: None}, {path.name: url}, RETRIES)
    columns = *Progress.get_default_columns(), DownloadColumn()
    with Progress(*columns, console=Console(stderr=True)) as progress:
        task = progress.add_task(escape(path.name))
        store.fetch(path.name, downloader=attempt)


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
