"""A user's working folder, with two small synthetic domains and the command line."""

import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
import yaml

from hdarepro.cli import main
from hdarepro.results import load_results

CLASSES = np.array(["ash", "elm", "oak"])
CONFIG = {
    "dataset": {"domains": {"lab": {"path": "lab.csv"}, "field": {"path": "field.csv"}}},
    "source": {"per_class": 10},
    "target": {"labeled_per_class": 3},
    "tasks": ["lab -> field"],
    "trials": 3,
    "methods": {"softmax": {}, "dca": {"params": {"dim": 2, "rounds": 3}}},
}
COMMAND = [sys.executable, "-m", "hdarepro"]


class Output(NamedTuple):
    code: int
    out: str
    err: str


class Lab:
    def __init__(self, folder, capfd):
        self.folder, self._capfd = folder, capfd
        self.domain("lab", seed=1)
        self.domain("field", seed=2)

    def domain(self, name, seed=0, width=6, counts=(20, 20, 20)):
        """Overlapping classes, sorted by class as the benchmark files are."""
        codes = np.repeat(np.arange(len(counts)), counts)
        X = 1.5 * np.eye(3, width)[codes] + np.random.default_rng(seed).normal(
            size=(len(codes), width)
        )
        table = pd.DataFrame(X).add_prefix("x").assign(label=CLASSES[codes])
        table.to_csv(self.folder / f"{name}.csv", index=False)
        return table

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return name

    def config(self, file="study.yaml", **changes):
        return self.write(
            file, yaml.safe_dump(CONFIG | changes, sort_keys=False, allow_unicode=True)
        )

    def call(self, *arguments):
        self._capfd.readouterr()
        with pytest.raises(SystemExit) as ending:
            main(list(map(str, arguments)))
        return Output(ending.value.code or 0, *self._capfd.readouterr())

    def ok(self, *arguments):
        output = self.call(*arguments)
        assert output.code == 0, output.err
        return output

    def refused(self, *arguments):
        """The message with which a command turns down bad input."""
        code, out, err = self.call(*arguments)
        assert (code, out) == (2, "")
        assert "Traceback" not in err
        assert "\nerror: " in f"\n{err}"
        return "error: " + err.rpartition("error: ")[2].rstrip()

    def run(self, *flags, **changes):
        """Run the study with these changes, and return its stored result."""
        self.ok("run", self.config(**changes), "--jobs", 1, *flags)
        return self.result()

    def refuses(self, *flags, **changes):
        """The message of a study that is turned down before any work."""
        message = self.refused("run", self.config(**changes), *flags)
        assert not (self.folder / "cache").exists()
        return message

    def result(self, name="study"):
        return load_results(self.folder / "results" / name)[0]

    def trials_file(self, out="results", name="study"):
        return (self.folder / out / name / "trials.csv").read_bytes()

    def start(self, *arguments):
        """The command as a process of its own, in its own group as in a terminal."""
        return subprocess.Popen(
            [*COMMAND, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            # Tests that a script starts in the background inherit an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def cached(self):
        return sorted(Path(self.folder, "cache").glob("*/*.gz"))


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


def method_file(fit="pass", predict="np.resize(self.classes, len(X))", top=""):
    """The source of a method `Mine` with these bodies."""
    return f"""
import os, time
from pathlib import Path
import numpy as np
{top}

class Mine:
    def __init__(self, k=0, random_state=None):
        self.k, self.random_state = k, random_state

    def fit(self, X_source, y_source, X_unlabeled=None, X_labeled=None, y_labeled=None):
        self.classes = np.unique(y_source)
        {fit}
        return self

    def predict(self, X):
        return {predict}
"""
