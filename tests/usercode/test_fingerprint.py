import shutil
import sys

import pytest

from hdarepro.methods import METHODS
from hdarepro.protocol.job import Job
from hdarepro.usercode.fingerprint import ROOT, files_digest, own_code, package_code, source_files
from tests.problems import blobs

MODULES = {name: cls.__module__ for name, cls in METHODS.items()} | {"every job": Job.__module__}


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    root = tmp_path_factory.mktemp("tree")
    shutil.copytree(ROOT / "hdarepro", root / "hdarepro", ignore=shutil.ignore_patterns("__py*"))
    return root


def keys(root):
    return {name: own_code.__wrapped__(module, root) for name, module in MODULES.items()}


def changed_by_editing(root, file):
    before, path = keys(root), root / "hdarepro" / file
    source = path.read_bytes()
    path.write_bytes(source + b"\nEDITED = True\n")
    after = keys(root)
    path.write_bytes(source)
    return {name for name in MODULES if before[name] != after[name]}


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("methods/shfa/__init__.py", {"shfa"}),
        ("methods/jcsl/estimator.py", {"jcsl"}),
        ("methods/sa.py", {"sa"}),
        ("methods/spl.py", {"spl", "vote"}),
        ("numerics/cca.py", {"cca_softmax", "dca"}),
        ("protocol/__init__.py", {"every job"}),
        ("protocol/selection.py", {"every job"}),
        ("datasets/preprocess.py", {"every job"}),
        ("methods/__init__.py", set()),
        ("reports/files.py", set()),
    ],
)
def test_an_edit_changes_only_the_keys_that_it_should(copy, file, expected):
    assert changed_by_editing(copy, file) == expected


def test_an_edit_to_the_base_changes_every_methods_key(copy):
    assert changed_by_editing(copy, "methods/base/method.py") >= set(METHODS)


@pytest.mark.parametrize("name", METHODS)
def test_the_key_covers_every_file_that_a_fit_runs(name):

    (arrays, _), ran = blobs(per_class=(6, 3, 6)), set()
    model = METHODS[name]()
    quick = {"dim": 2, "rounds": 1, "epochs": 2}
    model.set_params(**{key: quick[key] for key in quick.keys() & model.get_params().keys()})
    sys.setprofile(lambda frame, *_: ran.add(frame.f_code.co_filename))
    try:
        model.fit(**arrays).predict(arrays["X_unlabeled"])
    finally:
        sys.setprofile(None)
    ours = {file for file in ran if file.startswith(str(ROOT / "hdarepro"))}
    covered = source_files([ROOT], MODULES[name], within="hdarepro").values()
    assert ours
    assert ours <= set(map(str, covered))


def test_no_files_give_no_key(tmp_path):
    for make_key in (
        lambda: files_digest({}),
        lambda: package_code(tmp_path),
        lambda: own_code("hdarepro.gone"),
    ):
        with pytest.raises(FileNotFoundError, match="no Python source"):
            make_key()


def test_an_import_is_found_wherever_it_stands(tmp_path):
    source = """
class Method:
    def fit(self):
        try:
            import a
        except ImportError:
            import b
        match self:
            case None:
                from c import name
"""
    for name in "abcd":
        (tmp_path / f"{name}.py").write_text("")
    (tmp_path / "top.py").write_text(source)
    assert set(source_files([tmp_path], "top")) == {"top", "a", "b", "c"}
