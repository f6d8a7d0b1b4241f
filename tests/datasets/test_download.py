import hashlib
import socket
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import yaml

from hdarepro.datasets.catalogue import dataset_files, find_dataset
from hdarepro.datasets.download import RemoteFile, data_directory
from hdarepro.datasets.download import fetch as fetch_remote
from hdarepro.errors import InputError, UnavailableError

NAME, CONTENT = "birds/birds.mat", bytes(range(256)) * 400


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if len(self.server.asked) <= self.server.n_failures:
            self.send_response(429 if self.server.retry_after else 503)
            if self.server.retry_after:
                self.send_header("Retry-After", self.server.retry_after)
            self.end_headers()
        else:
            super().do_GET()


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A loopback server with two addresses for NAME. No other file has an address."""
    folder = tmp_path / "server"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.asked, server.n_failures, server.folder = [], 0, folder
        server.retry_after = None
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        urls = [f"http://127.0.0.1:{server.server_port}/{name}.mat" for name in ("file", "mirror")]
        entry = {
            "credit": "made up",
            "features": {"bytes": {"north": {"path": NAME}}},
            "files": {NAME: {"sha256": hashlib.sha256(CONTENT).hexdigest(), "urls": urls}},
        }
        (tmp_path / "birds.yaml").write_text(yaml.safe_dump(entry))
        monkeypatch.setattr("hdarepro.datasets.catalogue.dataset.SHIPPED", tmp_path)
        monkeypatch.setattr("hdarepro.datasets.catalogue.dataset._LISTED_FIRST", ())
        monkeypatch.setattr("hdarepro.datasets.download._closed_until", {})
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert list(dataset_files()) == ["birds"]
        monkeypatch.delenv("HDAREPRO_OFFLINE")
        yield server
        server.shutdown()


@pytest.fixture
def served(server):
    (path := server.folder / "file.mat").write_bytes(CONTENT)
    return path


def fetch(name):
    return find_dataset("birds").fetch(name)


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
    assert f"ok       {NAME}" in lab.ok("data", "fetch", "birds").out
    assert "files: 1 of 1 here" in lab.ok("data", "list").out
    (data_directory() / NAME).write_bytes(b"")
    code, _, err = lab.call("data", "verify")
    assert (code, "fails its checksum" in err) == (1, True)
    assert "did you mean 'birds'?" in lab.refused("data", "fetch", "bird")


def test_a_blob_id_is_checked_as_git_computes_it():
    command = ["git", "hash-object", "--stdin"]
    blob_id = subprocess.run(command, input=CONTENT, capture_output=True, check=True).stdout
    remote = RemoteFile(git_blob_sha1=blob_id.decode().strip())
    assert remote.matches(CONTENT)
    assert not remote.matches(CONTENT + b"\0")


@pytest.mark.parametrize("wait", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT", "soon"])
def test_a_host_that_answers_429_is_asked_no_more(server, served, wait):
    server.n_failures, server.retry_after = 1, wait
    for _ in range(2):
        with pytest.raises(UnavailableError, match=r"too many requests; try again after \d\d:"):
            fetch(NAME)
    assert server.asked == ["/file.mat"]


def test_the_next_address_is_tried_after_a_wrong_file(server, served):
    served.rename(server.folder / "mirror.mat")
    served.write_bytes(b"another file")
    assert fetch(NAME).read_bytes() == CONTENT
    assert server.asked == ["/file.mat", "/mirror.mat"]


def test_a_file_that_is_gone_is_asked_for_once_and_promises_nothing(server):
    with pytest.raises(UnavailableError) as caught:
        fetch(NAME)
    assert server.asked == ["/file.mat", "/mirror.mat"]
    assert "again" not in str(caught.value)


@pytest.mark.parametrize("cause", ["SSL", "resolve", "proxy"])
def test_a_failed_connection_names_its_cause(server, monkeypatch, cause):
    def no_such_name(*_, **__):
        raise socket.gaierror(-2, "Name or service not known")

    if cause == "resolve":
        monkeypatch.setattr(socket, "getaddrinfo", no_such_name)
    if cause == "proxy":  # this server cannot open a tunnel
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{server.server_port}")
    if cause == "SSL":  # and it answers the greeting in plain text
        monkeypatch.setattr(Handler, "handle", lambda self: self.wfile.write(b"HTTP/1.0 400\r\n"))
    url = f"https://127.0.0.1:{server.server_port}/{'long/' * 60}file.mat"
    with pytest.raises(UnavailableError, match=f"not downloaded .*{cause}"):
        fetch_remote(NAME, RemoteFile(urls=(url,), sha256="0"))
    assert not data_directory().exists()
