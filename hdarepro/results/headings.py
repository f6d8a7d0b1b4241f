"""What a column is called."""

from collections import Counter

from hdarepro.config.experiment import Experiment

_PRINTED = {
    "softmax": "Softmax",
    "self_training": "Self-training",
    "cca_softmax": "CCA+Softmax",
    **{name: name.upper() for name in ("svm", "shfa", "cdls", "dca", "cdspp", "na", "pca_t")},
    **{name: name.upper() for name in ("sa", "gfk", "tca", "sstca", "tsl", "jcsl")},
}


def headings(experiment: Experiment) -> dict[str, str]:
    labels = {
        name: column.label or _PRINTED.get(name, name)
        for variant in experiment.variants
        for name, column in variant.spec.methods.items()
    }
    uses = Counter(labels.values())
    return {name: text if uses[text] == 1 else f"{text} ({name})" for name, text in labels.items()}
