"""How a user's own modules are found, cached and kept apart."""

import sys

import pytest

from tests.lab import method_file

PREDICT = "np.resize(np.roll(self.classes, shift()), len(X))"
HELPER = "def shift(): return {}\n"


def run(lab, use="mine.py", *flags, **changes):
    lab.ok("run", lab.config(methods={"mine": {"use": f"{use}:Mine"}}, **changes), *flags)
    return lab.result().trials.accuracy.tolist()


@pytest.mark.parametrize(
    "top",
    [
        "import sys; sys.path.insert(0, 'elsewhere'); from helper import shift",
        "from on_path import shift",
        "def shift():\n    import importlib\n    return importlib.import_module('on_path').shift()",
    ],
    ids=["sys.path", "PYTHONPATH", "inside fit"],
)
def test_editing_a_module_that_a_job_imports_computes_it_again(lab, monkeypatch, top):
    helper = "elsewhere/helper.py" if "elsewhere" in top else "library/on_path.py"
    lab.write(helper, HELPER.format(0))
    lab.write("mine.py", method_file(predict=PREDICT, top=top))
    monkeypatch.syspath_prepend(lab.folder / "library")
    before = run(lab)
    assert "3 cached" in lab.ok("run", "study.yaml").err
    lab.write(helper, HELPER.format(1))
    assert before != run(lab) == run(lab, "mine.py", "--no-cache")
    assert not {"helper", "on_path", "mine"} & set(sys.modules)


def test_another_module_of_the_same_name_on_the_path_is_not_served_old_scores(lab, monkeypatch):
    lab.write("mine.py", method_file(predict=PREDICT, top="from on_path import shift"))
    scores = []
    for shift in (0, 1):
        lab.write(f"library_{shift}/on_path.py", HELPER.format(shift))
        monkeypatch.syspath_prepend(lab.folder / f"library_{shift}")
        scores.append(run(lab))
    assert scores[0] != scores[1]


def test_the_cache_sees_a_file_that_the_method_opens(lab):
    top = "def shift(): return int(Path('weights.txt').read_text())"
    lab.write("mine.py", method_file(predict=PREDICT, top=top))
    lab.write("weights.txt", "0")
    before = run(lab)
    lab.write("weights.txt", "1")
    assert before != run(lab) == run(lab, "mine.py", "--recompute")


@pytest.mark.parametrize("top", ["rng = np.random.default_rng(0)", "from state import rng"])
def test_module_level_state_does_not_carry_over_between_jobs(lab, top):
    lab.write("state.py", "import numpy\nrng = numpy.random.default_rng(0)\n")
    fit = "open('draws', 'a').write(f'{rng.random()}\\n')"
    lab.write("mine.py", method_file(fit=fit, top=top))
    run(lab)
    draws = (lab.folder / "draws").read_text().split()
    assert (len(draws), len(set(draws))) == (3, 1)


@pytest.mark.parametrize(
    ("file", "top"),
    [
        ("kit/mine.py", "from .helper import shift"),
        ("kit/mine.py", "from kit.helper import shift"),
        ("kit/mine.py", "from helper import shift"),
        ("kit/deep/mine.py", "from ..helper import shift"),
        ("methods/mine.py", "from kit.helper import shift"),
        ("kit/kit.py", "from .helper import shift"),
        ("select.py", "import select; select.select; from kit.helper import shift"),
        ("my-method.v2.py", "from kit.helper import shift"),
    ],
)
@pytest.mark.parametrize("is_package", [True, False])
def test_ordinary_imports_work(lab, file, top, is_package):
    lab.write("kit/helper.py", HELPER.format(0))
    if is_package:
        lab.write("kit/__init__.py", "")
    lab.write(file, method_file(predict=PREDICT, top=top))
    assert len(run(lab, file, trials=1)) == 1


def test_a_method_may_start_processes_of_its_own(lab_with_workers):
    top = "from joblib import Parallel, delayed\ndef square(x): return x * x"
    fit = "assert Parallel(2)(delayed(square)(x) for x in (2, 3)) == [4, 9]"
    lab_with_workers.write("mine.py", method_file(fit=fit, top=top))
    assert len(run(lab_with_workers, trials=1)) == 1
