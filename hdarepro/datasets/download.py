"""The benchmark files: where they live, how they are checked, and how they get there."""

import hashlib
import logging
import os
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from pydantic import BaseModel, ConfigDict
from rich.console import Console
from rich.markup import escape
from rich.progress import DownloadColumn, Progress

from hdarepro.errors import InputError, UnavailableError
from hdarepro.storage import replace_files

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 30
RETRIES = 2  # of each address
MAX_WAIT_SECONDS = 60  # a server that asks for more is given up

_KINDS = {"SSLError": "TLS failed", "ProxyError": "the proxy failed"}


class RemoteFile(BaseModel):
    """Where a benchmark file can be downloaded, and its checksum."""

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
    failures = []
    for url in remote.urls:
        try:
            content = _download(url, remote)
        except _Failure as failure:
            failures.append(failure)
        else:
            replace_files({path: content})
            return path
    causes = "; ".join(dict.fromkeys(map(str, failures))) or "it has no address"
    may_pass = any(failure.may_pass for failure in failures)
    retry = "run the same command again later, or " if may_pass else ""
    raise UnavailableError(
        f"{name} is missing, and was not downloaded ({causes}); {retry}get it from {origin} and "
        f"save it as {path.absolute()}, or set HDAREPRO_DATA to the folder that has it"
    )


class _Failure(Exception):
    """Why an address gave no file, whether that may pass, and the wait that the server asks for."""

    def __init__(self, cause: str, may_pass: bool, wait: float = 0) -> None:
        super().__init__(cause)
        self.may_pass, self.wait = may_pass, wait


def _download(url: str, remote: RemoteFile) -> bytes:
    """The checked content. It is held in memory, so that no failure leaves part of a file."""
    if os.environ.get("HDAREPRO_OFFLINE", "").lower() not in ("", "0", "false", "no"):
        raise _Failure("HDAREPRO_OFFLINE is set", may_pass=False)
    for pause in range(1, RETRIES + 1):
        try:
            return _attempt(url, remote)
        except _Failure as failure:
            if not failure.may_pass or failure.wait > MAX_WAIT_SECONDS:
                raise
            if failure.wait:
                log.warning("%s; waiting", failure)
            time.sleep(max(pause, failure.wait))
    return _attempt(url, remote)


def _attempt(url: str, remote: RemoteFile) -> bytes:
    import pooch  # slow to import, and seldom needed

    content = BytesIO()
    columns = *Progress.get_default_columns(), DownloadColumn()
    with Progress(*columns, console=Console(stderr=True)) as progress:
        task = progress.add_task(escape(url.rpartition("/")[2]))
        bar = _Bar(lambda done, total: progress.update(task, completed=done, total=total or None))
        try:
            pooch.HTTPDownloader(progressbar=bar, timeout=TIMEOUT_SECONDS)(url, content, None)
        except (OSError, ValueError) as error:  # the errors of `requests` are OSErrors too
            progress.remove_task(task)
            raise _failure_of(error) from None
    if not remote.matches(content.getvalue()):
        raise _Failure("what the server sent fails the checksum", may_pass=True)
    return content.getvalue()


def _failure_of(error: BaseException) -> _Failure:
    """An error of `requests` in a few words. Its own text has the cause last, after the address."""
    if (response := getattr(error, "response", None)) is not None:
        status, wait = response.status_code, _seconds(response.headers.get("Retry-After", "0"))
        cause = f"the server answered {status} {response.reason}"
        if wait:
            cause += f", and asks for a wait of {wait:,.0f} s"
        return _Failure(cause, bool(wait) or status in (408, 429) or status >= 500, wait)
    root = error
    while deeper := root.__cause__ or root.__context__:
        root = deeper
    kind = "DNS lookup failed" if isinstance(root, socket.gaierror) else "the connection failed"
    kind = _KINDS.get(type(error).__name__, kind)
    return _Failure(f"{kind}: {getattr(root, 'strerror', None) or root}", may_pass=True)


def _seconds(retry_after: str) -> float:
    """The wait in a Retry-After header, which holds seconds or a date."""
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    try:
        return Retry().parse_retry_after(retry_after)
    except InvalidHeader:
        return 0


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
