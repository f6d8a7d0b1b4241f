import re
import shutil
import subprocess
from pathlib import Path

import pytest

from hdarepro.config.load import load_experiment
from hdarepro.config.shipped import config_index, shipped_configs
from tests.conftest import ROOT

INDEX = config_index()
ENTRIES = [entry for entries in INDEX.values() for entry in entries]
TABLES = INDEX["configs"][1:]


def test_the_index_lists_every_config_once():
    assert sorted(entry.name for entry in ENTRIES) == sorted(shipped_configs())


def test_the_readme_is_what_the_command_prints(lab):
    written = (ROOT / "configs" / "README.md").read_text("utf-8")
    assert lab.ok("configs", "--markdown").out == written, "run `hdarepro configs --markdown`"
    assert all(entry.name in lab.ok("configs").out for entry in ENTRIES[:3])


@pytest.mark.parametrize("entry", TABLES, ids=lambda entry: entry.name)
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
        return re.findall(r"(\w+)\.yaml", plan.stdout)

    expected = []
    for target, entries in zip(("tables", "papers", "all"), INDEX.values(), strict=True):
        expected += sorted(f"{entry.name}." for entry in entries if entry.name != "quickstart")
        assert [f"{name}." for name in names(f"reproduce-{target}")] == expected


def test_a_name_resolves_wherever_its_config_and_its_result_lie(lab):
    assert load_experiment("configs/field_surf.yaml").path == shipped_configs()["field_surf"]
    lab.run()
    Path("results/checks").mkdir()
    Path("results/study").rename("results/checks/study")
    assert lab.run("--trials", 4).folder.samefile("results/checks/study")
    lab.ok("run", lab.config("top.yaml"))
    assert "study" not in lab.ok("table", "results").out
    assert "study" in lab.ok("table", "results", "--all").out
