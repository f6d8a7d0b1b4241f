"""Short ways to read the files that a test has written. What is logged becomes `notes`."""

import logging
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from pathlib import Path

from hdarepro.datasets.files.spec import DataFile, InMemory
from hdarepro.datasets.own import domains
from hdarepro.prediction.request import Reading


@contextmanager
def noted():
    notes, handler, log = [], BufferingHandler(10_000), logging.getLogger("hdarepro")
    log.addHandler(handler)
    try:
        yield notes
    finally:
        log.removeHandler(handler)
        notes += [record.getMessage() for record in handler.buffer]


def own_domains(given, folder, **options):
    given = {
        name: d if isinstance(d, DataFile | InMemory) else InMemory(d) for name, d in given.items()
    }
    with noted() as notes:
        read = domains.own_domains(given, folder, **options)
    for domain in read.values():
        vars(domain)["notes"] = tuple(notes)
    return read


def source_and_target(
    source, target, folder=Path(), pair_by="auto", label=None, header=None, **flags
):
    reading = Reading({"label": label, "header": header}, flags, pair_by)
    source, target = (folder / d if isinstance(d, str) else d for d in (source, target))
    with noted() as notes:
        data = reading.read(
            {"source": reading.given("source", source)}, reading.given("target", target), folder
        )
    for domain in data.source, data.target:
        vars(domain)["notes"] = tuple(notes)
    return data


def load(path, **keys):
    return own_domains({"lab": DataFile(path=path.name, **keys)}, path.parent)["lab"]
