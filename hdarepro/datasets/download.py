"""The benchmark files: where they live, how they are checked, and how they get there."""

import hashlib
import os
import time
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict

from hdarepro.errors import InputError, UnavailableError
from hdarepro.storage import checksum, replace_files

TIMEOUT_SECONDS = 30
USUAL_WAIT_SECONDS = 60  # after a 429 that names none

_closed_until: dict[str, float] = {}  # by host: one that answers 429 may ban a client that goes on


class RemoteFile(BaseModel):
    """Where a benchmark file can be downloaded, and its checksum."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    urls: tuple[str, ...] = ()  # tried in turn
    sha256: str = ""
    git_blob_sha1: str = ""  # for a file whose SHA-256 is not known

    def matches(self, content: bytes) -> bool:
        if self.sha256:
            return checksum(content) == self.sha256.lower()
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
            content = _download(url)
        except (OSError, ValueError) as error:  # the errors of `requests` are OSErrors too
            causes.append(str(error))
            continue
        if remote.matches(content):
            replace_files({path: content})
            return path
        causes.append("what the server sent fails the checksum")
    raise UnavailableError(
        f"{name} is missing, and was not downloaded "
        f"({'; '.join(dict.fromkeys(causes)) or 'it has no address'}); get it from {origin} and "
        f"save it as {path.absolute()}, or set HDAREPRO_DATA to the folder that has it"
    )


def _download(url: str) -> bytes:
    """The content is held in memory, so that no failure leaves part of a file."""
    if os.environ.get("HDAREPRO_OFFLINE", "").lower() not in ("", "0", "false", "no"):
        raise OSError("HDAREPRO_OFFLINE is set")
    from pooch import HTTPDownloader  # slow to import, and seldom needed
    from requests import HTTPError
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    host, content = urlsplit(url).netloc, BytesIO()
    if _closed_until.get(host, 0) < time.time():
        try:
            HTTPDownloader(progressbar=True, timeout=TIMEOUT_SECONDS)(url, content, None)
            return content.getvalue()
        except HTTPError as error:
            if error.response is None or error.response.status_code != 429:
                raise
            wait: float = USUAL_WAIT_SECONDS
            with suppress(InvalidHeader):
                wait = Retry().get_retry_after(error.response.raw) or wait
            _closed_until[host] = time.time() + wait
    when = time.strftime("%H:%M:%S", time.localtime(_closed_until[host]))
    raise OSError(f"{host} has had too many requests; try again after {when}")
