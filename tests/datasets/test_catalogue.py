import hashlib
from dataclasses import replace

import numpy as np
import pytest
from scipy.io import savemat

from hdarepro.config.load import shipped_configs
from hdarepro.datasets.catalogue import CATALOGUE, hoffman_splits
from hdarepro.datasets.download import data_directory, remote_files

FULL = "office-caltech10/amazon_decaf.mat"
OFFICE = "office_decaf_to_surf", "--methods", "softmax,cca_softmax", "--trials", 2
TASKS = "--tasks", "amazon:dslr,webcam:dslr"


@pytest.fixture
def generate(monkeypatch):
    """Put a synthetic file where a benchmark file belongs, with a checksum to match."""

    def save(name, per_class, width, x, y):
        rng = np.random.default_rng(per_class)
        labels = np.repeat(np.arange(1, 11), per_class)
        path = data_directory() / name
        path.parent.mkdir(parents=True, exist_ok=True)
        X = rng.poisson(1 + 2 * np.eye(10, width)[labels - 1]).astype(np.uint8)
        savemat(path, {x: X, y: labels[:, None]})
        content = path.read_bytes()
        blob = hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest()
        listed = replace(remote_files()[name], sha256="", git_blob_sha1=blob)
        monkeypatch.setitem(remote_files(), name, listed)
        return path

    save("office-caltech10/dslr_SURF_L10.mat", 8, 30, "fts", "labels")
    save("office-caltech10/webcam_decaf.mat", 21, 40, "feas", "labels")
    save("office-caltech10/amazon_DeCAF_dslr_SURF.mat", 20, 40, "S", "S_Label")
    return save


def test_the_fallback_is_announced_and_marked_in_every_format(lab, generate):
    assert "using decaf6-sample for amazon" in lab.ok("run", *OFFICE, *TASKS).err
    for form in ("text", "markdown", "csv", "latex"):
        table = lab.ok("table", "results", "--format", form).out.replace(r"$^\dagger$", "†")
        rows = [line for line in table.splitlines() if " dslr" in line and "--tasks" not in line]
        if form == "csv":
            rows = [line for line in table.splitlines() if "→ dslr" in line]
        assert ["dslr†" in row for row in rows] == [True, False]
        assert "Average†" in table
        assert "† Computed with the fallback data decaf6-sample" in table


def test_the_full_file_is_used_when_it_is_there_and_never_mixed(lab, generate):
    lab.ok("run", *OFFICE, *TASKS)
    full = generate(FULL, 30, 40, "feas", "labels")
    _, out, err = lab.ok("run", *OFFICE, *TASKS)
    assert "†" not in out + err
    assert "4 cached, 4 to compute" in err
    assert FULL in lab.result("office_decaf_to_surf").manifest.data

    full.unlink()
    assert "was computed from the full data files" in lab.ok("run", *OFFICE, *TASKS).err
    assert not lab.result("office_decaf_to_surf").trials.fallback.any()
    assert lab.result("office_decaf_to_surf.partial").trials.fallback.sum() == 4


def test_a_damaged_full_file_does_not_fall_back(lab, generate):
    generate(FULL, 30, 40, "feas", "labels").write_text("<html>404</html>")
    assert "fails its checksum" in lab.refused("run", *OFFICE, *TASKS)


def test_verify_recomputes_on_the_fallback_once_the_full_file_is_there(lab, generate):
    lab.ok("run", *OFFICE, *TASKS)
    generate(FULL, 30, 40, "feas", "labels")
    assert "8 of 8 cells" in lab.ok("verify", "results", "--sample", 4, "--tolerance", 0).out


def test_nothing_is_written_into_a_data_directory_that_has_the_files(lab, generate):
    def listing():
        return {path: path.stat().st_mtime_ns for path in data_directory().rglob("*")}

    before = listing()
    lab.ok("run", *OFFICE, *TASKS)
    assert listing() == before


def test_bing_says_where_to_get_it_and_stores_nothing(lab):
    assert "vlg.cs.dartmouth.edu" in lab.refused("run", "jcsl_bing_caltech")
    assert "not run: " in lab.ok("run", "jcsl_bing_caltech", "--skip-unavailable").err
    assert not (lab.folder / "results").exists()


def test_the_bing_sweep_on_generated_files_of_the_described_format(lab):
    rng, folder = np.random.default_rng(0), data_directory() / "bing-caltech"
    folder.mkdir(parents=True)
    for name in ("bing", "caltech"):
        train, test = np.repeat(np.arange(1, 33), 11), np.repeat(np.arange(1, 33), 4)
        X, X_test = (3 * np.eye(40)[:, y] + rng.normal(size=(40, len(y))) for y in (train, test))
        parts = {"fstar": X, "tr_label": train, "fstar_test": X_test, "te_label": test}
        savemat(folder / f"{name}.mat", parts)
    lab.ok("run", shipped_configs()["jcsl_bing_caltech"], "--trials", 1, "--methods", "na,sa,jcsl")
    result = lab.result("jcsl_bing_caltech")
    n_test = result.trials.groupby("variant").n_test.first()
    assert len(n_test) == 12
    assert (n_test["classes=5, per_class=10"], n_test["classes=30, per_class=5"]) == (20, 120)
    assert result.trials.accuracy.mean() > 40
    assert (result.folder / "figure_jcsl_3.png").exists()


def test_the_digit_domains_share_no_image():
    first, second = (load("source").X for load in CATALOGUE["digits"].features["pixels"].values())
    assert len(np.unique(np.vstack([first, second]), axis=0)) == len(first) + len(second) == 1797


@pytest.mark.parametrize(
    ("dataset", "features", "domain", "shape", "n_classes"),
    [
        ("office-caltech10", "surf", "amazon", (958, 800), 10),
        ("office-caltech10", "surf", "caltech", (1123, 800), 10),
        ("office-caltech10", "decaf6", "dslr", (157, 4096), 10),
        ("office-caltech10", "decaf6", "webcam", (295, 4096), 10),
        ("office-caltech10", "decaf6-sample", "amazon", (198, 4096), 10),
        ("office31", "surf", "dslr", (498, 600), 31),
        ("mnist-usps", "pixels", "mnist", (2000, 256), 10),
        ("mnist-usps", "pixels", "usps", (1800, 256), 10),
        ("wifi", "signal", "period_a", (621, 99), 247),
        ("wifi", "signal", "period_b", (3128, 99), 247),
    ],
)
def test_the_real_files(shared, monkeypatch, dataset, features, domain, shape, n_classes):
    monkeypatch.setenv("HDAREPRO_DATA", str(shared / "data"))
    found = CATALOGUE[dataset].features[features][domain]("target")
    assert (found.X.shape, found.X.dtype, len(set(found.y))) == (shape, float, n_classes)


def test_hoffmans_splits(shared, monkeypatch):
    monkeypatch.setenv("HDAREPRO_DATA", str(shared / "data"))
    amazon, dslr = (
        CATALOGUE["office-caltech10"].features["surf"][d]("") for d in ("amazon", "dslr")
    )
    trials, _ = hoffman_splits("amazon", "dslr")
    assert len(trials) == 20
    for rows in trials:
        assert np.bincount(amazon.y[rows["source"] - 1])[1:].tolist() == [20] * 10
        assert np.bincount(dslr.y[rows["labeled"] - 1])[1:].tolist() == [3] * 10
        assert sorted([*rows["labeled"], *rows["test"]]) == dslr.rows.tolist()
