import pytest

from hdarepro.datasets.files.spec import DataFile
from tests.datasets.reading import own_domains


@pytest.fixture
def file(tmp_path):
    """Write a file, if there is a text, and give its keys."""

    def file(name, text=None, **keys):
        if text is not None:
            (tmp_path / name).write_text(text, encoding="utf-8")
        return DataFile(path=name, **keys)

    return file


@pytest.fixture
def domains(tmp_path):
    """Read files or pairs (X, y) together, as the domains a, b, c."""
    return lambda *given: list(
        own_domains(dict(zip("abc", given, strict=False)), tmp_path).values()
    )


@pytest.fixture
def domain(domains):
    return lambda given: domains(given)[0]
