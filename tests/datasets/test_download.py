import hashlib
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from hdarepro.datasets.download import RemoteFile, data_directory, fetch, remote_files
from hdarepro.errors import InputError, UnavailableError

NAME, CONTENT = "wifi/wifi_icdm2007_tr_99.mat", bytes(range(256)) * 400


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A loopback server's copy of NAME. No other file has an address."""
    path = tmp_path / "server" / "file.mat"
    path.parent.mkdir()
    path.write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=path.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/file.mat"
        remote = RemoteFile(NAME, url, hashlib.sha256(CONTENT).hexdigest(), "")
        monkeypatch.setattr("hdarepro.datasets.download.remote_files", lambda: {NAME: remote})
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("HDAREPRO_OFFLINE")
        yield path
        server.shutdown()


def files_here():
    return [path for path in data_directory().rglob("*") if path.is_file()]


def test_a_file_is_downloaded_once(served, capfd):
    assert fetch(NAME).read_bytes() == CONTENT
    assert "100%" in capfd.readouterr().err
    served.unlink()
    assert files_here() == [fetch(NAME)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(CONTENT[:1000], "checksum"), (b"<html>Sign in</html>", "checksum"), (None, "404")],
    ids=["cut short", "web page", "gone"],
)
def test_a_bad_download_leaves_nothing_behind(served, content, cause):
    served.write_bytes(content) if content else served.unlink()
    with pytest.raises(UnavailableError, match=cause):
        fetch(NAME)
    assert files_here() == []


def test_offline_says_which_file_where_to_get_it_and_where_to_put_it(served, monkeypatch):
    monkeypatch.setenv("HDAREPRO_OFFLINE", "1")
    with pytest.raises(UnavailableError) as caught:
        fetch(NAME)
    for part in (f"{NAME} is missing", "/file.mat", str(data_directory() / NAME)):
        assert part in str(caught.value)


def test_a_damaged_file_is_refused_and_kept(served):
    fetch(NAME).write_bytes(b"mine")
    with pytest.raises(InputError, match="fails its checksum"):
        fetch(NAME)
    assert (data_directory() / NAME).read_bytes() == b"mine"


def test_the_data_commands(served, lab):
    assert f"missing  {NAME}" in lab.ok("data", "verify").out
    assert f"ok       {NAME}" in lab.ok("data", "fetch", "wifi").out
    assert "files: 1 of 1 here" in lab.ok("data", "list").out
    (data_directory() / NAME).write_bytes(b"")
    assert "fails its checksum" in lab.refused("data", "verify")
    assert "did you mean 'wifi'?" in lab.refused("data", "fetch", "wi-fi")


def test_a_blob_id_is_checked_as_git_computes_it():
    command = ["git", "hash-object", "--stdin"]
    blob_id = subprocess.run(command, input=CONTENT, capture_output=True, check=True).stdout
    remote = RemoteFile(NAME, "", "", blob_id.decode().strip())
    assert remote.matches(CONTENT)
    assert not remote.matches(CONTENT + b"\0")


def test_every_listed_file_has_a_checksum():
    assert all(file.sha256 or file.git_blob_sha1 for file in remote_files().values())
