"""Real worker processes, and real signals."""

import os
import signal

import psutil
import pytest

from tests.lab import CONFIG, method_file, wait_for

MINE = {"use": "mine.py:Mine"}
RANDOM = "np.random.choice(self.classes, len(X))"
# Each fit waits while the file `hold` exists.
HELD = "Path('started').touch()\n        while Path('hold').exists(): time.sleep(0.05)"


@pytest.fixture
def lab(lab_with_workers):
    return lab_with_workers


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_trials_are_byte_identical_for_one_and_two_jobs(lab):
    lab.write("mine.py", method_file(fit="print('chatter')", predict=RANDOM))
    config = lab.config(methods=CONFIG["methods"] | {"cdspp": {}, "mine": MINE})
    for jobs in (1, 2):
        assert (
            "chatter" not in lab.ok("run", config, "--jobs", jobs, "--no-cache", "--out", jobs).out
        )
    assert lab.trials_file("1") == lab.trials_file("2")
    assert not lab.cached()


@pytest.mark.parametrize("how", ["Ctrl-C", "kill -9"])
def test_a_rerun_does_only_what_an_interrupted_run_left(lab, how):
    lab.write("mine.py", method_file(fit=HELD, predict=RANDOM))
    config, hold = lab.config(methods=CONFIG["methods"] | {"mine": MINE}), lab.folder / "hold"
    hold.touch()
    with lab.start("run", config, "--jobs", 1) as process:
        try:
            wait_for(lambda: (lab.folder / "started").exists() and len(lab.cached()) == 2)
            assert "another run is writing" in lab.refused("run", config)
            workers = psutil.Process(process.pid).children()
            if how == "Ctrl-C":
                os.killpg(process.pid, signal.SIGINT)
            else:
                process.kill()
            process.wait(60)
            wait_for(lambda: not any(map(is_running, workers)), 30)  # though the job still hangs
        finally:
            hold.unlink()
        _, err = process.communicate(timeout=60)  # the pipes close once no worker is left
    assert "Traceback" not in err
    assert len(workers) == 2  # the worker and its guard
    if how == "Ctrl-C":
        assert (process.returncode, "run it again" in err) == (130, True)

    assert "2 cached, 7 to compute" in lab.ok("run", config, "--jobs", 1).err
    lab.ok("run", config, "--no-cache", "--out", "whole", "--jobs", 1)
    assert lab.trials_file() == lab.trials_file("whole")


def test_a_worker_that_dies_costs_only_its_own_cell(lab):
    once = "if not Path('died').exists(): Path('died').touch(); os.kill(os.getpid(), 9)"
    lab.write("mine.py", method_file(fit=once))
    config = lab.config(methods={"mine": MINE, "softmax": {}})
    code, out, err = lab.call("run", config, "--jobs", 1)
    assert (code, "1 of 3 failed" in out, "the worker process died" in err) == (1, True, True)
    assert lab.result().trials.status.tolist() == ["failed"] + ["ok"] * 5
    assert "5 cached, 1 to compute" in lab.ok("run", config, "--jobs", 1).err


def test_a_worker_has_one_blas_thread(lab, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    check = "assert {pool['num_threads'] for pool in threadpool_info()} == {1}"
    lab.write("mine.py", method_file(fit=check, top="from threadpoolctl import threadpool_info"))
    assert lab.run(methods={"mine": MINE}, trials=1).trials.status.tolist() == ["ok"]


def test_a_hung_job_fails_by_name_with_its_children_and_the_run_goes_on(lab):
    child = "Path('child').write_text(str(subprocess.Popen(['sleep', '300']).pid))"
    lab.write("mine.py", method_file(fit=f"{child}; time.sleep(300)", top="import subprocess"))
    config = lab.config(methods={"mine": MINE, "svm": {}}, trials=1)
    code, _, err = lab.call("run", config, "--timeout", 6, "--jobs", 1)
    assert code == 1
    assert "timed out after 6 s (--timeout) (in lab → field, mine, trial 1)" in err
    assert lab.result().trials.status.tolist() == ["failed", "ok"]
    pid = int((lab.folder / "child").read_text())
    wait_for(lambda: not psutil.pid_exists(pid) or not is_running(psutil.Process(pid)), 10)
