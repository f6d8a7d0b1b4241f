"""The named data sets."""

from hdarepro.arrays import Floats, Labels
from hdarepro.datasets.catalogue import catalogue_domain


def load_domain(dataset: str, domain: str, features: str | None = None) -> tuple[Floats, Labels]:
    """The rows and labels of one domain of a named data set, as stored: not preprocessed.

    `features` is the feature type, where the data set has several. A missing file is downloaded.
    """
    found = catalogue_domain(dataset, domain, features)
    return found.X, found.y
