"""Short ways to read the files that a test has written."""

from hdarepro.datasets.files.spec import DataFile
from hdarepro.datasets.own.domains import own_domains


def load(path, **keys):
    return own_domains({"lab": DataFile(path=path.name, **keys)}, path.parent)["lab"]
