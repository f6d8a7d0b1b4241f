"""The manual's examples, each page in a folder of its own.

A block that starts with `# name.yaml` or `# name.py` is saved as that file. Other `python` blocks
and `sh` blocks are run, and other `yaml` blocks are validated as part of a config. `bash` blocks
need data, a network or a cluster, so their commands are only parsed. A command that ends in
`# refused` must give the error that its page quotes.
"""

import json
import re
import shlex
from pathlib import Path

import pytest
import typer
import yaml

from hdarepro.cli import app
from hdarepro.config.experiment import json_schema
from hdarepro.config.load import load_experiment
from hdarepro.methods import METHODS
from tests.conftest import ROOT

MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = {path.name: path for path in [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *MANUAL]}
TEXTS = {name: path.read_text("utf-8") for name, path in PAGES.items()}
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.M | re.S)


@pytest.mark.parametrize("page", [name for name in PAGES if BLOCK.search(TEXTS[name])])
def test_examples(lab, monkeypatch, page):
    for language, code in BLOCK.findall(TEXTS[page]):
        if named := re.match(r"# (\w+\.(yaml|py))\n", code):
            Path(named[1]).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(code, {})
        elif language == "yaml":
            assert load_experiment(lab.folder / lab.config(**yaml.safe_load(code))).variants
        elif language in ("sh", "bash"):
            for line in filter(None, code.splitlines()):
                command, _, file = line.partition(" > ")
                program, *arguments = shlex.split(command, comments=True)
                if language == "bash":
                    check_command(program, arguments)
                elif program == "cd":
                    monkeypatch.chdir(*arguments)
                elif line.endswith("# refused"):
                    assert lab.refused(*arguments).split() == quoted_error(page).split()
                else:
                    assert program == "hdarepro"
                    Path(file or "printed.txt").write_text(lab.ok(*arguments).out, "utf-8")


def quoted_error(page):
    return next(code for _, code in BLOCK.findall(TEXTS[page]) if code.startswith("error: "))


def check_command(program, arguments):
    if program == "make":
        assert f"\n{arguments[0]}:" in (ROOT / "Makefile").read_text()
    elif program == "hdarepro":
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        command.make_context("hdarepro", arguments)
        assert all((ROOT / path).is_file() for path in arguments if path.startswith("configs/"))


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", TEXTS[page]):
        file, _, anchor = link.partition("#")
        path = PAGES[page].parent / (file or page)
        assert path.exists(), link
        if anchor:
            headings = re.findall("^#+ (.*)", path.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], link


def test_every_config_key_and_method_is_documented():
    schema, reference = json.loads(json_schema()), TEXTS["config.md"] + TEXTS["own-data.md"]
    keys = {key for part in (schema, *schema["$defs"].values()) for key in part["properties"]}
    assert [key for key in keys if not re.search(f"`{key}[`:]|{key}: ", reference)] == []
    assert [name for name in METHODS if f"`{name}`" not in TEXTS["methods.md"]] == []


def test_the_manual_stays_short_and_the_readme_lists_it():
    assert len(MANUAL) <= 14
    assert sum(len(path.read_text("utf-8").split()) for path in MANUAL) <= 15_000
    assert [path.name for path in MANUAL if f"(docs/{path.name})" not in TEXTS["README.md"]] == []
