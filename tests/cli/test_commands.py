import subprocess
import sys

import pytest
import typer

from hdarepro.cli import app
from hdarepro.methods import METHODS
from tests.conftest import ROOT
from tests.lab import COMMAND

FORMAT_1 = ROOT / "tests" / "results" / "format_1"


def test_a_shipped_config_runs_by_name_with_tables_on_stdout(lab):
    _, out, err = lab.ok("run", "quickstart", "--trials", 2, "--methods", "svm,dca")
    assert out == lab.ok("table", "results").out
    assert "first → second" in out
    assert "wrote results/quickstart" in err
    assert "did you mean 'quickstart'?" in lab.refused("run", "quikstart")


def test_what_init_writes_runs_as_it_is_and_is_never_overwritten(lab):
    lab.ok("init", "new study")
    assert "Ours" in lab.ok("run", "new study/experiment.yaml", "--trials", 2).out
    assert "Ours beats Softmax, DCA" in lab.ok("compare", "results").out
    lab.write("new study/my_method.py", "mine")
    assert "is already there" in lab.refused("init", "new study")
    assert (lab.folder / "new study/my_method.py").read_text() == "mine"


def test_methods_lists_settings_defaults_and_citations(lab):
    entries = dict(zip(METHODS, lab.ok("methods").out.strip().split("\n\n"), strict=True))
    assert all(part in entries["dca"] for part in ("heterogeneous", "rho=5", "Yan"))
    assert all(part in entries["jcsl"] for part in ("equal feature widths", '"averaged"'))


@pytest.mark.parametrize("arguments", [["--help"], ["table", FORMAT_1], ["compare", FORMAT_1]])
def test_reading_commands_import_no_heavy_library(arguments):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not imported & {"sklearn", "matplotlib", "numba"}


def commands(group, path=()):
    yield path
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, (*path, name))


@pytest.mark.parametrize("path", list(commands(typer.main.get_command(app))), ids=" ".join)
def test_help_has_an_example(lab, path):
    text = lab.ok(*path, "--help").out
    assert f"hdarepro {' '.join(path)}".strip() in text.partition("Example")[2]
