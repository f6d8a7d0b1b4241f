import re
import shutil
import subprocess

import pytest

from hdarepro.config.load import load_experiment
from hdarepro.config.shipped import GROUPS, config_index, shipped_configs
from tests.conftest import ROOT

INDEX = config_index()
ENTRIES = [entry for entries in INDEX.values() for entry in entries]
TABLES = [entry.name for entry in INDEX[GROUPS["tables"]]]


def test_the_index_lists_every_config_once():
    assert sorted(entry.name for entry in ENTRIES) == sorted(shipped_configs())


def test_the_readme_is_what_the_command_prints(lab):
    written = (ROOT / "configs" / "README.md").read_text("utf-8")
    assert lab.ok("configs", "--markdown").out == written, "run `hdarepro configs --markdown`"
    assert all(entry.name in lab.ok("configs").out for entry in ENTRIES[:3])


@pytest.mark.parametrize("entry", INDEX[GROUPS["tables"]], ids=TABLES)
def test_a_table_is_listed_with_its_number_and_its_mark(entry):
    config = load_experiment(entry.name).config
    assert ("⚠" in entry.purpose) == bool(config.reading)
    if block := config.reproduces:
        paper = {"yan2017": "DCA", "fernando2015": "JCSL"}[block.paper]
        assert entry.purpose.startswith(f"{paper}'s Table {block.table},")
    else:
        assert "Figure" in entry.purpose


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_each_make_target_starts_with_the_papers_tables():
    def names(target):
        plan = subprocess.run(["make", "-n", target], cwd=ROOT, capture_output=True, text=True)
        return re.findall(r"configs/(\w+)\.yaml", plan.stdout)

    everything = [entry.name for entry in ENTRIES if entry.name != "quickstart"]
    papers = [name for name in everything if not name.startswith(("field_", "leaderboard_"))]
    assert names("reproduce-tables") == TABLES == papers[: len(TABLES)]
    assert names("reproduce-papers") == papers
    assert names("reproduce-all") == everything
