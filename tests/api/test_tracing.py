"""From a cell of a table back to the code, the seed and the rows that made it."""

import shlex
import subprocess

import pandas as pd
import pytest

import hdarepro
from tests.lab import method_file

MINE = {"softmax": {}, "mine": {"use": "mine.py:Mine"}}


@pytest.fixture
def edited(lab):
    """Two results of a method that has been edited since."""
    lab.write("mine.py", method_file())
    for name in ("main", "other"):
        lab.ok("run", lab.config(f"{name}.yaml", methods=MINE), "--jobs", 1)
    assert "¶" not in lab.ok("table", "results").out
    lab.write("mine.py", method_file(predict="np.resize(self.classes[:1], len(X))"))


def test_a_column_is_stale_until_the_command_that_the_table_gives_is_run(lab, edited):
    lab.ok("run", "main.yaml", "--jobs", 1)
    assert "¶" not in lab.ok("table", "results/main").out
    table = lab.ok("table", "results/other").out
    assert ("mine¶" in table, "Softmax¶" in table) == (True, False)
    lab.ok(*shlex.split(table.partition("Rerun: hdarepro ")[2].splitlines()[0]))
    assert "¶" not in lab.ok("table", "results").out


@pytest.mark.parametrize("show", ["scores", "summary", "time"])
def test_every_view_of_a_stale_column_says_so(lab, edited, show):
    for form in ("text", "markdown", "latex", "html"):
        assert "Stale: mine" in hdarepro.table("results", form, show=show)


def test_other_line_ends_are_no_edit(lab):
    lab.write("mine.py", method_file())
    lab.run(methods=MINE)
    (lab.folder / "mine.py").write_bytes(method_file().replace("\n", "\r\n").encode())
    assert "¶" not in lab.ok("table", "results").out


def test_a_result_names_the_commit_of_a_users_method_and_no_absolute_path(lab):
    def git(*words):
        author = "-c", "user.name=test", "-c", "user.email=test@example.org"
        return subprocess.check_output(["git", *author, *words], text=True).strip()

    lab.write("mine.py", method_file())
    git("init", "-q"), git("add", "mine.py"), git("commit", "-qm", "Add the method")
    clean = lab.run(methods=MINE).manifest
    lab.write("mine.py", method_file(fit="self.k += 1"))
    before, after = clean.code["mine.py:Mine"], lab.run(methods=MINE).manifest.code["mine.py:Mine"]
    assert (before.commit, after.commit) == (git("rev-parse", "HEAD"), f"{before.commit}-dirty")
    assert len({before.digest, after.digest, clean.code["softmax"].digest}) == 3
    assert str(lab.folder) not in clean.model_dump_json()


def test_a_rerun_says_whether_its_scores_are_the_stored_ones(lab, edited):
    assert "3 of 6 scores, of mine, differ" in lab.ok("run", "main.yaml", "--jobs", 1).err
    assert "all 6 scores equal those stored" in lab.ok("run", "main.yaml", "--recompute").err


def test_verify_gives_one_jobs_seed_and_the_command_for_its_rows(lab):
    told = "Path(f'seed_{self.random_state}').write_text(str(X_source.sum()))"
    lab.write("mine.py", method_file(fit=told))
    lab.run(methods=MINE)
    job = "--methods", "mine", "--tasks", "lab:field", "--trial", 2
    (check,) = hdarepro.verify("results", methods="mine", tasks="lab:field", trial=2).itertuples()
    out = lab.ok("verify", "results", *job).out
    assert (str(check.seed) in out, check.rows in out, check.agrees) == (True, True, True)

    lab.ok(*shlex.split(check.rows)[1:])
    rows = pd.read_csv("splits/study_splits.csv").query("trial == 2 and role == 'source'").row
    total = pd.read_csv("lab.csv").drop(columns="label").iloc[rows - 1].to_numpy().sum()
    assert float((lab.folder / f"seed_{check.seed}").read_text()) == pytest.approx(total)
    assert "they count from 1 to 3" in lab.refused("verify", "results", "--trial", 4)


def test_a_quick_try_is_shown_only_when_asked_for(lab):
    lab.run()
    lab.ok("run", "study.yaml", "--trials", 1, "--jobs", 1)
    assert "--trials 1" not in lab.ok("table", "results").out
    assert "--trials 1" in lab.ok("table", "results/study.partial").out


def test_debug_stops_at_a_breakpoint_and_prints_whole_tracebacks(lab, monkeypatch):
    stops = []
    monkeypatch.setattr("sys.breakpointhook", lambda: stops.append(True))
    lab.write("mine.py", method_file(fit="breakpoint()", predict="1 / 0"))
    output = lab.call("run", lab.config(methods=MINE), "--debug")
    assert len(stops) == 3
    assert "Traceback" in output.err
    assert "return 1 / 0" in output.err


def test_a_module_that_is_imported_by_a_computed_name_is_traced(lab):
    lab.write("depth.py", "K = 1")
    lab.write("mine.py", method_file(fit="self.k = __import__('dep' + 'th').K"))
    lab.run(methods=MINE)
    assert "¶" not in lab.ok("table", "results").out
    lab.write("depth.py", "K = 2")
    assert "depth.py changed" in lab.ok("table", "results").out


def test_the_command_to_rerun_has_the_settings_and_the_folder(lab):
    lab.write("mine.py", method_file())
    lab.ok("run", lab.config(methods=MINE), "--set", "seed=3", "--out", "mine", "--jobs", 1)
    lab.write("mine.py", method_file(fit="self.k += 1"))
    for form in ("text", "latex"):
        assert "study.yaml --set seed=3 --out mine" in hdarepro.table("mine", form)
    assert "mine.py has been edited" in lab.call("verify", "mine").err


def test_a_new_file_in_a_folder_that_the_method_lists_is_seen(lab):
    newest = "int(max(Path('weights').glob('*.txt')).read_text())"
    lab.write("mine.py", method_file(predict=f"np.full(len(X), self.classes[{newest}])"))
    lab.domain("field", seed=2, counts=(13, 33, 3))
    lab.write("weights/1.txt", "0")
    first = lab.run(methods={"mine": MINE["mine"]}).trials.accuracy.mean()
    lab.write("weights/2.txt", "1")
    assert (first, lab.run(methods={"mine": MINE["mine"]}).trials.accuracy.mean()) == (25, 75)
