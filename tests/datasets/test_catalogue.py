import hashlib
from itertools import permutations

import numpy as np
import pytest
from scipy.io import savemat
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC, LinearSVC

from hdarepro.datasets.catalogue import (
    catalogue_domain,
    dataset_files,
    find_dataset,
    hoffman_splits,
    shfa_split,
)
from hdarepro.datasets.download import RemoteFile, data_directory
from hdarepro.datasets.preprocess import preprocess
from hdarepro.errors import InputError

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
        files = find_dataset("office-caltech10").files
        monkeypatch.setitem(files, name, RemoteFile(git_blob_sha1=blob))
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
        assert "† Stand-in data (decaf6-sample)" in table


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
    assert "8 of 8 jobs" in lab.ok("verify", "results", "--sample", 4, "--tolerance", 0).out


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
    lab.ok("run", "jcsl_bing_caltech", "--trials", 1, "--methods", "na,sa")
    result = lab.result("jcsl_bing_caltech")
    n_test = result.trials.groupby("variant").n_test.first()
    assert len(n_test) == 12
    assert (n_test["classes=5, per_class=10"], n_test["classes=30, per_class=5"]) == (20, 120)
    assert result.trials.accuracy.mean() > 40
    assert (result.folder / "figure_jcsl_3.png").exists()


def test_the_digit_domains_share_no_image():
    first, second = (
        load("source").X for load in find_dataset("digits").features["pixels"].values()
    )
    assert len(np.unique(np.vstack([first, second]), axis=0)) == len(first) + len(second) == 1797


@pytest.mark.parametrize(
    ("dataset", "features", "domain", "shape", "n_classes"),
    [
        ("office-caltech10", "surf", "amazon", (958, 800), 10),
        ("office-caltech10", "surf", "caltech", (1123, 800), 10),
        ("office-caltech10", "decaf6", "dslr", (157, 4096), 10),
        ("office-caltech10", "decaf6", "webcam", (295, 4096), 10),
        ("office-caltech10", "decaf6-sample", "amazon", (198, 4096), 10),
        ("office-caltech10", "googlenet", "dslr", (157, 1024), 10),
        ("mfeat", "mor", "second", (1000, 6), 10),
        ("office31", "surf", "dslr", (498, 600), 31),
        ("mnist-usps", "pixels", "mnist", (2000, 256), 10),
        ("mnist-usps", "pixels", "usps", (1800, 256), 10),
        ("wifi", "signal", "period_a", (621, 99), 247),
        ("wifi", "signal", "period_b", (3128, 99), 247),
    ],
)
def test_the_real_files(benchmarks, monkeypatch, dataset, features, domain, shape, n_classes):
    monkeypatch.setenv("HDAREPRO_DATA", str(benchmarks))
    found = catalogue_domain(dataset, domain, features, "target")
    assert (found.X.shape, found.X.dtype, len(set(found.y))) == (shape, float, n_classes)


def test_hoffmans_splits(benchmarks, monkeypatch):
    monkeypatch.setenv("HDAREPRO_DATA", str(benchmarks))
    amazon, dslr = (catalogue_domain("office-caltech10", d, "surf") for d in ("amazon", "dslr"))
    trials, _ = hoffman_splits("amazon", "dslr")
    assert len(trials) == 20
    for rows in trials:
        assert np.bincount(amazon.y[rows["source"] - 1])[1:].tolist() == [20] * 10
        assert np.bincount(dslr.y[rows["labeled"] - 1])[1:].tolist() == [3] * 10
        assert sorted([*rows["labeled"], *rows["test"]]) == dslr.rows.tolist()


@pytest.fixture
def real(benchmarks, monkeypatch):
    monkeypatch.setenv("HDAREPRO_DATA", str(benchmarks))
    return catalogue_domain


def test_the_split_of_shfa(real):
    [rows], _ = shfa_split("amazon", "dslr")
    amazon, dslr = real("office31", "amazon"), real("office31", "dslr")
    assert np.bincount(amazon.y[rows["source"] - 1])[1:].tolist() == [20] * 31
    assert np.bincount(dslr.y[rows["labeled"] - 1])[1:].tolist() == [3] * 31
    assert sorted([*rows["labeled"], *rows["test"]]) == dslr.rows.tolist()


def accuracy(classifier, source, target, steps):
    classifier.fit(preprocess(source.X, steps), source.y)
    return 100 * classifier.score(preprocess(target.X, steps), target.y)


NEAREST, LINEAR = KNeighborsClassifier(1), LinearSVC(C=0.001)


@pytest.mark.parametrize(
    ("dataset", "source", "target", "classifier", "step", "expected"),
    [
        ("coil20", "coil1", "coil2", NEAREST, "l2", 83.61),
        ("coil20", "coil2", "coil1", NEAREST, "l2", 82.78),
        ("msrc-voc", "msrc", "voc", NEAREST, "l2", 28.63),
        ("msrc-voc", "voc", "msrc", NEAREST, "l2", 48.94),
        ("amazon-reviews", "kitchen", "dvd", LINEAR, "zscore", 74.5),
        ("amazon-reviews", "dvd", "books", LINEAR, "zscore", 77.3),
        ("amazon-reviews", "books", "electronics", LINEAR, "zscore", 76.4),
        ("amazon-reviews", "electronics", "kitchen", LINEAR, "zscore", 83.2),
    ],
)
def test_a_plain_classifier_scores_as_on_the_files_read_directly(
    real, dataset, source, target, classifier, step, expected
):
    found = accuracy(classifier, real(dataset, source), real(dataset, target), [step])
    assert found == pytest.approx(expected, abs=0.051)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pair", "expected"), [("orgs_people", 76.74), ("orgs_places", 69.99), ("people_places", 60.72)]
)
def test_reuters_with_each_document_zscored(real, pair, expected):
    source, target = real("reuters21578", f"{pair}_a"), real("reuters21578", f"{pair}_b")
    Xs, Xt = (preprocess(domain.X, ["zscore_rows"]) for domain in (source, target))
    gamma = 1 / (2 * Xs.shape[1])
    model = SVC(C=10, kernel="precomputed").fit(rbf_kernel(Xs, Xs, gamma), source.y)
    found = 100 * model.score(rbf_kernel(Xt, Xs, gamma), target.y)
    # One test row, since the kernel's width behind the expected figures is not known.
    assert found == pytest.approx(expected, abs=0.1)


def test_inception_features_fit_the_labels_of_the_surf_files(real):
    names = "amazon", "caltech", "dslr", "webcam"
    domains = [real("office-caltech10", name, "inception-resnet") for name in names]
    scores = [accuracy(NEAREST, *pair, ["l2"]) for pair in permutations(domains, 2)]
    assert np.mean(scores) == pytest.approx(94.4, abs=0.051)


@pytest.mark.parametrize(
    ("dataset", "features", "n_rows"),
    [("mfeat", ("mor", "zer"), 2000), ("wikipedia", ("image", "text"), 2866)],
)
def test_views_of_the_same_objects_are_split_evenly_in_each_class(real, dataset, features, n_rows):
    first, second = real(dataset, "first", features[0]), real(dataset, "second", features[1])
    assert sorted([*first.rows, *second.rows]) == list(range(1, n_rows + 1))
    assert set(np.bincount(first.y) - np.bincount(second.y)) <= {0, 1}


def test_wikipedias_rows_keep_their_labels(real):
    halves = [real("wikipedia", half, "text") for half in ("first", "second")]
    X, y, rows = (
        np.concatenate([getattr(half, part) for half in halves]) for part in ("X", "y", "rows")
    )
    X, trained = preprocess(X, ["zscore"], np.flatnonzero(rows > 2173)), rows <= 2173
    model = LogisticRegression(max_iter=1000).fit(X[trained], y[trained])
    assert 100 * model.score(X[~trained], y[~trained]) == pytest.approx(67.2, abs=0.3)


def test_each_data_set_can_be_cited_and_a_shared_entry_comes_once(lab):
    assert all(dataset.bibtex.startswith("@") for dataset in map(find_dataset, dataset_files()))
    text = lab.ok("data", "cite", "office31", "office-caltech10").out
    assert text.count("@inproceedings{saenko2010adapting,") == text.count("@article{li2014") == 1
    assert text.count("{") == text.count("}")


BIRDS = """
credit: made up
features:
  sizes:
    north: {path: birds.csv, where: {site: north}}
    south: {path: birds.csv, where: {site: south}}
"""


@pytest.fixture
def own_catalogue(tmp_path, monkeypatch):
    (folder := tmp_path / "catalogue").mkdir()
    monkeypatch.setenv("HDAREPRO_CATALOGUE", str(folder))
    return folder


def test_one_yaml_file_adds_a_data_set(own_catalogue):
    (own_catalogue / "birds.yaml").write_text(BIRDS)
    data_directory().mkdir()
    (data_directory() / "birds.csv").write_text("site,wing,label\nnorth,4,emu\nsouth,9,owl\n")
    south = catalogue_domain("birds", "south")
    assert (south.X.tolist(), south.y.tolist(), south.rows.tolist()) == ([[9]], ["owl"], [2])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("wifi", BIRDS, "has the name of"),
        ("birds", "credit: [", "not valid YAML"),
        ("birds", BIRDS.replace("where", "were"), "features.sizes.north.were"),
        ("birds", BIRDS + "files: {birds.csv: {}}", "needs `sha256`"),
        ("birds", BIRDS + "files: {../birds.csv: {sha256: ab}}", "below the data directory"),
    ],
)
def test_a_faulty_entry_is_named(own_catalogue, name, text, message):
    (own_catalogue / f"{name}.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"{name}\.yaml.*{message}"):
        list(map(find_dataset, dataset_files()))


def test_an_unknown_name_gets_the_choices():
    for names, message in [
        (("digit", "first"), "did you mean 'digits'"),
        (("digits", "third"), "unknown domain"),
        (("digits", "first"), "needs `features`; choose from: pixels, profiles"),
        (("office-caltech10", "dslr", "decaf6-sample"), "dslr of office-caltech10: unknown"),
    ]:
        with pytest.raises(InputError, match=message):
            catalogue_domain(*names)
