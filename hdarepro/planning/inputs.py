"""Loading the domains that a spec names."""

import logging
from collections.abc import Hashable, Sequence
from pathlib import Path

from hdarepro.config.spec import OwnData, Side, Spec
from hdarepro.datasets.catalogue import Role, find_dataset
from hdarepro.datasets.domain import Domain
from hdarepro.datasets.files.spec import InMemory
from hdarepro.datasets.own.domains import own_domains
from hdarepro.datasets.pooling import pooled
from hdarepro.errors import InputError, UnavailableError, check_known, located

log = logging.getLogger(__name__)


class Inputs:
    """The domains of a run, each read once.

    `fallback` forces the stand-in files on or off. By default they replace missing ones.
    """

    def __init__(self, fallback: bool | None = None) -> None:
        self._fallback = fallback
        self._own: dict[Hashable, dict[str, Domain]] = {}
        self._latest: tuple[OwnData, Path, dict[str, Domain]] | None = None
        self._named: dict[Hashable, Domain] = {}
        self._unavailable: dict[Hashable, UnavailableError] = {}
        self._pools: dict[Hashable, Domain] = {}
        self._noted: set[str] = set()

    def note(self, text: str) -> None:
        """Log a note on the data, once for all the run's trials and variants."""
        if text not in self._noted:
            self._noted.add(text)
            log.warning("%s", text)

    def domain(
        self, spec: Spec, folder: Path, role: Role, name: str, steps: Sequence[str] = ()
    ) -> Domain:
        """Return one domain, or the pool that `a + b` names, with `steps` applied to each part."""
        parts = {part: self._single(spec, folder, role, part) for part in spec.members(name)}
        if len(parts) == 1 and not steps:
            return parts[name]
        if (key := (*parts.values(), *steps)) not in self._pools:
            with located(f"tasks: {name}"):
                self._pools[key] = pooled(parts, steps)
        return self._pools[key]

    def _single(self, spec: Spec, folder: Path, role: Role, name: str) -> Domain:
        side: Side = getattr(spec, role)
        if isinstance(spec.dataset, OwnData):
            if side.features or side.fallback:
                raise InputError(f"{role}: `features` and `fallback` are for the named data sets")
            return self._own_domains(spec.dataset, folder)[name]
        key = spec.dataset, feature_type(spec, role), side.fallback, role, name
        if key in self._unavailable:  # a download that failed is not tried again for each task
            raise self._unavailable[key]
        if key not in self._named:
            try:
                self._named[key] = self._load(spec, role, name)
            except UnavailableError as error:
                self._unavailable[key] = error
                raise
        return self._named[key]

    def _own_domains(self, dataset: OwnData, folder: Path) -> dict[str, Domain]:
        if self._latest and self._latest[0] is dataset and self._latest[1] == folder:
            return self._latest[2]  # Every task asks, and the key below grows with the domains.
        items = dataset.domains.items()
        given = ((name, each if isinstance(each, InMemory) else repr(each)) for name, each in items)
        if (key := (folder, dataset.pair_by, *given)) not in self._own:
            self._own[key] = own_domains(dataset.domains, folder, dataset.pair_by)
        self._latest = dataset, folder, self._own[key]
        return self._own[key]

    def _load(self, spec: Spec, role: Role, name: str) -> Domain:
        features, fallback = find_dataset(str(spec.dataset)).features, getattr(spec, role).fallback
        wanted = str(feature_type(spec, role))
        with located(f"{role}.features: {wanted}"):
            load = features[wanted][check_known("domain", name, features[wanted])]
        with located(f"{role}.fallback"):
            stand_ins = features[check_known("type", fallback, features)] if fallback else {}
        if name not in stand_ins or self._fallback is False:
            return load(role)
        if self._fallback:
            return stand_ins[name](role).as_fallback()
        try:
            return load(role)
        except UnavailableError as error:
            domain = stand_ins[name](role).as_fallback()
            log.warning("using %s for %s as %s, in rows marked †: %s", fallback, name, role, error)
            return domain


def feature_type(spec: Spec, role: Role) -> str | None:
    if isinstance(spec.dataset, OwnData):
        return None
    given, types = getattr(spec, role).features, list(find_dataset(spec.dataset).features)
    with located(f"{role}.features"):
        if given is None and len(types) > 1:
            raise InputError(f"is required; choose from: {', '.join(types)}")
        return check_known("type", given or types[0], types)
