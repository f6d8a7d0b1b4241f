"""A made-up paper about the lab's two domains, and runs of it with made-up scores."""

from dataclasses import replace

import yaml

from hdarepro.results.stored import save_result

THERE, BACK = "lab -> field", "field -> lab"
CLAIM = "Softmax is the best"
PUBLISHED = {(THERE, "softmax"): 70, (BACK, "softmax"): 80, (THERE, "svm"): 50, (BACK, "svm"): 60}
OFFSETS = {"softmax": [-1, 0, 1], "svm": [-0.9, -0.1, 1]}  # by trial: a spread of about 1

_MAIN = {
    "title": "Main",
    "tasks": [THERE, BACK],
    "methods": {"softmax": {}, "svm": {}},
    "target": {"labeled_per_class": 3, "preprocess": ["l2"]},
    "reading": "Rows are normalised.",
    "reproduces": {"paper": "toy", "table": "II"},
    "claims": [{"method": "softmax", "beats": ["svm"], "statement": CLAIM}],
}
_SUPPORTING = {
    "first": {"reading": None, "target": {"preprocess": []}},
    "again": {"seed": 1},
    "trick": {"methods": {"softmax": {"params": {"C": 9}}}},
}


class ToyPaper:
    def __init__(self, lab, monkeypatch):
        self.lab = lab
        monkeypatch.setenv("HDAREPRO_PAPERS", str(lab.folder / "papers"))
        lab.config("main.yaml", **_MAIN)
        for name, keys in _SUPPORTING.items():
            keys = {"extends": "main.yaml", "title": name, "supporting": True, **keys}
            lab.write(f"{name}.yaml", yaml.safe_dump(keys))

    def publish(self, **keys):
        block = {"config": "../../main.yaml", "first_reading": "../../first.yaml", "rerun": "again"}
        paper = {"subject": "Toy", "column": "softmax", "main": True, "claims": [CLAIM]}
        paper["recovered_caveat"] = "Noise does as well."
        self.write_paper("toy", PUBLISHED, block | keys, caveats=["It is made up."], **paper)

    def write_paper(self, name, values, block, **keys):
        keys |= {"citation": f"The {name} paper", "blocks": [{"table": "II", "trials": 3, **block}]}
        self.lab.write(f"papers/{name}/paper.yaml", yaml.safe_dump(keys))
        rows = [
            f"II,,{task.replace(' -> ', ',')},{column},{mean},1\n"
            for (task, column), mean in values.items()
        ]
        header = "table,block,source,target,method,mean,std\n"
        self.lab.write(f"papers/{name}/tables.csv", header + "".join(rows))

    def store(self, name, *flags, means=None, to=None):
        """Run a config, and store it with the published means, but for those in `means`.

        `to` names the folder that the flags send the result to.
        """
        self.lab.ok("run", f"{name}.yaml", *flags)
        result, wanted = self.lab.result(to or name), PUBLISHED | (means or {})
        accuracy = [
            wanted.get((f"{job.source} -> {job.target}", job.method), 0)
            + OFFSETS.get(job.method, [0, 1, -1])[job.trial - 1]
            for job in result.trials.itertuples()
        ]
        save_result(replace(result, trials=result.trials.assign(accuracy=accuracy)))
        return self.lab.result(to or name)
