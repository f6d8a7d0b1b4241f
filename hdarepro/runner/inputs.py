"""The domains that a spec names, each read once."""

import logging
from pathlib import Path

from hdarepro.config.spec import OwnData, Side, Spec
from hdarepro.datasets.catalogue import CATALOGUE, Role
from hdarepro.datasets.domain import Domain, whole_file
from hdarepro.datasets.files.domain import read_domains
from hdarepro.errors import InputError, UnavailableError, check_known, located

log = logging.getLogger(__name__)


class Inputs:
    """`fallback` forces the stand-in files on or off; by default they replace missing ones."""

    def __init__(self, fallback: bool | None = None) -> None:
        self._fallback = fallback
        self._own: dict[tuple[Path, str], dict[str, Domain]] = {}
        self._named: dict[tuple[str | None, ...], Domain] = {}

    def domain(self, spec: Spec, folder: Path, role: Role, name: str) -> Domain:
        side: Side = getattr(spec, role)
        if isinstance(spec.dataset, OwnData):
            if side.features or side.fallback:
                raise InputError(f"{role}: `features` and `fallback` are for the named data sets")
            return self._own_domains(spec.dataset, folder)[name]
        key = spec.dataset, feature_type(spec, role), side.fallback, role, name
        if key not in self._named:
            self._named[key] = self._load(spec, role, name)
        return self._named[key]

    def _own_domains(self, dataset: OwnData, folder: Path) -> dict[str, Domain]:
        key = folder, dataset.model_dump_json()
        if key not in self._own:
            files = {
                name: (folder / Path(file.path).expanduser(), file)
                for name, file in dataset.domains.items()
            }
            self._own[key] = {
                name: whole_file(file.X, file.y, {files[name][1].path: files[name][0]})
                for name, file in read_domains(files).items()
            }
        return self._own[key]

    def _load(self, spec: Spec, role: Role, name: str) -> Domain:
        features, fallback = CATALOGUE[str(spec.dataset)].features, getattr(spec, role).fallback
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


def domain_names(spec: Spec) -> list[str]:
    if isinstance(spec.dataset, OwnData):
        return list(spec.dataset.domains)
    with located("dataset"):
        features = CATALOGUE[check_known("data set", spec.dataset, CATALOGUE)].features
    return list(dict.fromkeys(name for domains in features.values() for name in domains))


def feature_type(spec: Spec, role: Role) -> str | None:
    if isinstance(spec.dataset, OwnData):
        return None
    given, types = getattr(spec, role).features, list(CATALOGUE[spec.dataset].features)
    with located(f"{role}.features"):
        if given is None and len(types) > 1:
            raise InputError(f"is required; choose from: {', '.join(types)}")
        return check_known("type", given or types[0], types)
