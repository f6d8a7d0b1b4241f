"""A process that computes cells one at a time, so that a crash costs only its own cell."""

import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress
from queue import Empty, SimpleQueue

from hdarepro.runner.cell import Cell, Domains, Outcome, compute

_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)
# Ctrl-C is the parent's to handle, also during the imports.
_PROGRAM = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); "
    "from hdarepro.runner.worker import serve; serve()"
)


class Workers:
    """As many processes as there are threads that call `compute` at once."""

    def __init__(self, domains: Domains) -> None:
        self._domains, self._closed = domains, False
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._started: list[_Worker] = []

    def compute(self, cell: Cell) -> Outcome:
        try:
            worker = self._idle.get_nowait()
        except Empty:
            self._started.append(worker := _Worker())
        try:
            if self._closed:
                raise EOFError
            outcome = worker.compute(cell, self._domains)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            return Outcome("failed", f"error: the worker process died ({worker.stop()})")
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
            [sys.executable, "-P", "-c", _PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
        )
        self._sent: set[str] = set()

    def compute(self, cell: Cell, domains: Domains) -> Outcome:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        new = {cell.source, cell.target} - self._sent
        pickle.dump((cell, {name: domains[name] for name in new}), requests, protocol=5)
        requests.flush()
        self._sent |= new
        return pickle.load(replies)

    def stop(self) -> str:
        """End the process, and say how it ended."""
        self._process.kill()
        code = self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()
        if code >= 0:
            return f"exit status {code}"
        hint = ", perhaps for want of memory" if -code == 9 else ""
        return f"{signal.strsignal(-code)}{hint}"


def serve() -> None:
    """Answer requests until the parent goes away."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A method that prints, or asks for input, must not touch the two pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    domains = {}
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), replies:
        while True:
            cell, new = pickle.load(requests)
            domains.update(new)
            outcome = compute(cell, domains)
            sys.stdout.flush()
            pickle.dump(outcome, replies)
            replies.flush()
