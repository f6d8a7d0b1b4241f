"""Processes that compute jobs one at a time, so that a crash or a hang costs only its own job."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Generator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Timer

from hdarepro.protocol.job import DomainsByDigest, Job, Outcome, PackedJob, compute

_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)
# Ctrl-C is the parent's to handle, also during the imports.
_IGNORE_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)\n"
# Imports make many objects that stay, so collecting garbage among them only costs time.
_WORKER = (
    _IGNORE_CTRL_C
    + """
import gc
gc.disable()
from hdarepro.execution.worker import serve
gc.freeze()
gc.enable()
serve()
"""
)
# The guard's input closes when the parent ends, however it ends. It then kills the worker and what
# that has started. A thread of the worker could not, while compiled code holds the interpreter.
_GUARD = (
    _IGNORE_CTRL_C
    + """
import os, sys
sys.stdin.read()
kill = os.killpg if os.name == "posix" else os.kill
try:
    kill(int(sys.argv[1]), 9)
except OSError:
    pass
"""
)


class Workers:
    """As many processes as there are threads that call `compute` at once."""

    def __init__(self, domains: DomainsByDigest, timeout: float | None = None) -> None:
        self._domains, self._timeout, self._closed = domains, timeout, False
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._started: list[_Worker] = []

    def compute(self, job: PackedJob) -> Outcome:
        try:
            worker = self._idle.get_nowait()
        except Empty:
            self._started.append(worker := _Worker())
        try:
            if self._closed:
                raise EOFError
            outcome = worker.compute(job, self._domains, self._timeout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            ending = worker.stop()
            if worker.timed_out:
                return Outcome("failed", f"error: timed out after {self._timeout:g} s (--timeout)")
            return Outcome("failed", f"error: the worker process died ({ending})")
        if not worker.timed_out:  # its time may have run out just as it answered
            self._idle.put(worker)
        return outcome

    def close(self) -> None:
        self._closed = True
        for worker in self._started:
            worker.stop()


class _Worker:
    def __init__(self) -> None:
        environment = os.environ | dict.fromkeys(_THREAD_LIMITS, "1")
        environment |= {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONHASHSEED": "0"}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _WORKER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            process_group=0,
        )
        self._guard = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _GUARD, str(self._process.pid)],
            stdin=subprocess.PIPE,
            process_group=0,
        )
        self._sent: set[str] = set()
        self.timed_out = False

    def compute(self, job: PackedJob, domains: DomainsByDigest, timeout: float | None) -> Outcome:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        new = set(job.domains) - self._sent
        pickle.dump((job, {name: domains[name] for name in new}), requests, protocol=5)
        requests.flush()
        self._sent |= new
        pickle.load(replies)  # it has begun: the start of a process is not the job's time
        if timeout is None:
            return pickle.load(replies)
        (timer := Timer(timeout, self._time_out)).start()
        try:
            return pickle.load(replies)
        finally:
            timer.cancel()
            timer.join()

    def stop(self) -> str:
        """End the process, and say how it ended."""
        self._kill()
        code = self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()
        if code >= 0:
            return f"exit status {code}"
        hint = ", perhaps for want of memory" if -code == 9 else ""
        return f"{signal.strsignal(-code)}{hint}"

    def _time_out(self) -> None:
        self.timed_out = True
        self._kill()

    def _kill(self) -> None:
        assert self._guard.stdin
        self._guard.stdin.close()
        self._guard.wait()
        self._process.kill()


def serve() -> None:
    """Answer requests until the parent goes away."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A method that prints, or asks for input, must not touch the two pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def reply(answer: Outcome | None) -> None:
        sys.stdout.flush()
        pickle.dump(answer, replies)
        replies.flush()

    domains = {}
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), replies:
        try:
            while True:
                job, new = pickle.load(requests)
                domains.update(new)
                reply(None)
                reply(compute(job, domains))
        except MemoryError:
            sys.exit("error: a worker ran out of memory while receiving the data")


def compute_locally(
    jobs: Mapping[str, Job], domains: DomainsByDigest, n_workers: int, timeout: float | None
) -> Generator[tuple[str, Outcome], None, None]:
    """Yield each job's key and outcome as it finishes."""
    workers, threads = Workers(domains, timeout), ThreadPoolExecutor(n_workers)

    def compute(job: Job) -> Outcome:
        return workers.compute(job.packed())

    try:
        keys = {threads.submit(compute, job): key for key, job in jobs.items()}
        finished: SimpleQueue[Future[Outcome]] = SimpleQueue()
        for future in keys:
            future.add_done_callback(finished.put)
        for _ in keys:
            future = _next_of(finished)
            yield keys[future], future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        workers.close()


def _next_of(finished: SimpleQueue[Future[Outcome]]) -> Future[Outcome]:
    """Wait in short spells, since Ctrl-C cannot interrupt a wait on Windows."""
    while True:
        with suppress(Empty):
            return finished.get(timeout=0.2)
