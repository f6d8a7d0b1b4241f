"""The whole command: a second worker, the cache, and what the reading commands import."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import markdown

CONFIG = "office_surf_to_decaf"
HEAVY = {"sklearn", "matplotlib"}


def report() -> str:
    with TemporaryDirectory() as name:
        folder = Path(name)
        run = "run", CONFIG, "--out", name
        _hdarepro(folder / "warm", *run, "--trials", "1", "--tasks", "dslr:webcam")  # for Numba
        one, _ = _hdarepro(folder / "one", *run, "--jobs", "1")
        two, _ = _hdarepro(folder / "two", *run, "--jobs", "2")
        cached, _ = _hdarepro(folder / "two", *run, "--jobs", "2")
        rows = [
            ["one worker", f"{one:.1f} s", "", ""],
            ["two workers", f"{two:.1f} s", f"{one / two:.2f} times as fast", "1.7"],
            ["fully cached", f"{cached:.1f} s", f"{cached / two:.1%} of the cold run", "under 5%"],
        ]
        for arguments in ["--help"], ["table", name]:
            seconds, imported = _hdarepro(folder, *arguments)
            heavy = ", ".join(sorted(HEAVY & imported)) or "neither"
            rows.append([f"`{arguments[0]}`", f"{seconds:.1f} s", f"imports {heavy}", "neither"])
    table = markdown(["Run", "Wall time", "Result", "Target"], rows)
    return f"{table}\n\nThe config is `{CONFIG}`. The imports watched: scikit-learn, matplotlib."


def _hdarepro(cache: Path, *arguments: str) -> tuple[float, set[str]]:
    """A command's wall time, and the modules that it imports."""
    command = [sys.executable, "-X", "importtime", "-m", "hdarepro", *arguments]
    environment = os.environ | {"HDAREPRO_CACHE": str(cache)}
    start = time.perf_counter()
    log = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - start
    return seconds, {line.rpartition("|")[2].strip() for line in log.stderr.splitlines()}
