"""A real Dask scheduler and workers on the loopback interface, in folders of their own."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.lab import CONFIG, method_file, wait_for

pytest.importorskip("distributed")

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard"


@pytest.fixture
def dask(tmp_path_factory):
    started = []

    def start(*arguments):
        folder = tmp_path_factory.mktemp("dask")
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        started.append(subprocess.Popen(command, cwd=folder, start_new_session=True))
        return started[-1], folder

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def address_in(folder):
    with suppress(OSError, ValueError):
        return json.loads((folder / "address.json").read_text())["address"]


def test_the_cluster_gives_the_local_trials_though_a_worker_is_killed(lab_with_workers, dask):
    lab = lab_with_workers
    held = "Path('started').touch()\n        while Path('hold').exists(): time.sleep(0.05)"
    lab.write("helper.py", "from numpy.random import choice\n")
    lab.write("mine.py", method_file(held, "choice(self.classes, len(X))", "from helper import *"))
    config = lab.config(methods=CONFIG["methods"] | {"mine": {"use": "mine.py:Mine"}})
    lab.ok("run", config, "--no-cache", "--out", "local", "--jobs", 1)

    options = "--port", "0", "--dashboard-address", "127.0.0.1:0"
    _, folder = dask("scheduler", *options, "--scheduler-file", "address.json")
    wait_for(lambda: address_in(folder))
    worker = "worker", address_in(folder), "--nthreads", "1", "--no-nanny"
    doomed, its_folder = dask(*worker)
    (its_folder / "hold").touch()
    with lab.start("run", config, "--scheduler", address_in(folder)) as run:
        try:
            wait_for(lambda: (its_folder / "started").exists() or run.poll() is not None)
            for name in ("lab.csv", "field.csv", "mine.py", "helper.py"):
                (lab.folder / name).unlink()  # the next worker shares no file with this machine
            os.killpg(doomed.pid, signal.SIGKILL)
            dask(*worker)
            _, err = run.communicate(timeout=180)
        finally:
            run.kill()
    assert run.returncode == 0, err
    assert lab.trials_file() == lab.trials_file("local")
    assert len(lab.cached()) == 9


def test_an_unreachable_scheduler_is_a_clear_error(lab, monkeypatch):
    monkeypatch.setattr("hdarepro.execution.cluster.CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert f"cannot reach a Dask scheduler at {address}" in lab.refuses("--scheduler", address)
