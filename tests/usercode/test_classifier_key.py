"""`classifier`: another classifier on what a method's `embed` gives."""

import pytest
from scipy.io import loadmat
from sklearn.preprocessing import normalize, scale

import hdarepro
from tests.lab import method_file

# As commonly quoted for GFK with PCA bases, 20 dimensions and 1-NN, on whole domains.
PUBLISHED_GFK = {
    "caltech:amazon": 41.02,
    "caltech:webcam": 40.68,
    "amazon:caltech": 40.25,
    "amazon:dslr": 36.31,
    "webcam:caltech": 30.72,
    "dslr:amazon": 32.05,
}
UNCHANGED = "\n    def embed(self, X_source, X_target):\n        return [(X_source, X_target)]\n"


def test_gfk_with_the_nearest_neighbour_gives_the_fields_figures(benchmarks, monkeypatch):
    monkeypatch.setenv("HDAREPRO_DATA", str(benchmarks))

    def scores(config):
        jobs = hdarepro.run(config, methods="gfk_nn", tasks=list(PUBLISHED_GFK), cache=False).trials
        return dict(zip(jobs.source + ":" + jobs.target, jobs.accuracy.round(2), strict=True))

    # Those figures standardise by n, and `zscore` by n − 1, which moves up to two rows.
    assert scores("field_surf") == pytest.approx(PUBLISHED_GFK, abs=0.35)
    domains = {}
    for path in benchmarks.glob("office-caltech10/*_SURF_L10.mat"):
        file, name = loadmat(path), path.name.lower().partition("_")[0].removesuffix("10")
        domains[name] = scale(normalize(file["fts"], "l1")), file["labels"].ravel()
    as_they_are = {side: {"preprocess": []} for side in ("source", "target")}
    column = {"use": "gfk", "params": {"dim": 20, "source_basis": "pca"}, "classifier": "nn"}
    dataset = {"domains": domains, "allow_overlap": True}
    config = {"dataset": dataset, "tasks": list(PUBLISHED_GFK), "trials": 1}
    config |= as_they_are | {"methods": {"gfk_nn": column}}
    assert scores(config) == PUBLISHED_GFK


def test_on_unchanged_rows_it_is_the_classifier_itself(lab):
    lab.write("mine.py", method_file() + UNCHANGED)
    lab.domain("field", seed=2, counts=(60, 20, 10))
    weighted = {
        "use": "sklearn.linear_model:LogisticRegression",
        "params": {"class_weight": "balanced", "C": 0.1},
    }
    methods = {
        "on_embedding": {"use": "mine.py:Mine", "classifier": weighted},
        "alone": weighted | {"train_on": "both"},
    }
    scores = lab.run(methods=methods).trials.groupby("method").accuracy.apply(list)
    assert scores["on_embedding"] == scores["alone"]


@pytest.mark.parametrize(
    ("column", "message"),
    [({"use": "softmax", "classifier": "nn"}, "embed"), ({"use": "sa", "classifier": "x"}, "'x'")],
)
def test_refusals(lab, column, message):
    assert message in lab.refuses(methods={"mine": column})
