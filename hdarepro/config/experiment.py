"""A whole config file: a spec, its variants, and what to conclude from them."""

import json
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from hdarepro.config.fields import Count, FileName, Id, Section, TaskText, Text, distinct
from hdarepro.config.spec import Spec, Values

Ids = Annotated[list[Id], Field(min_length=1), AfterValidator(distinct)]


class Claim(Section):
    """A statement about one method, judged from the stored trials."""

    method: Id
    """The column that the claim is about."""
    beats: Ids | None = None
    """Its block mean is above that of each of these columns."""
    matches: Ids | None = None
    """Its block mean is `within` so many points of each of these columns."""
    across: Annotated[Ids, Field(min_length=2)] | None = None
    """In each of these variants it is `within` so many points of the first."""
    rounds: tuple[Count, Count] | None = None
    """After the first of these rounds it is `within` so many points of the second."""
    within: Annotated[float, Field(gt=0, le=100)] = 1.0
    """The margin, in points of accuracy."""
    statement: Text | None = None
    """The claim in words. Default: made from the other keys."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(map(bool, (self.beats, self.matches, self.across, self.rounds))) != 1:
            raise ValueError("give exactly one of `beats`, `matches`, `across` and `rounds`")
        return self


class Figure(Section):
    name: FileName
    """The files are figure_<name>.png and .pdf."""
    kind: Literal["sweep", "rounds", "grid"]
    """A metric against the first swept key or the round; or test against validation accuracy."""
    title: Text | None = None
    """The heading. Default: the experiment's."""
    metric: str = "accuracy"
    """A column of trials.csv, or a metric of diagnostics.csv such as epsilon."""
    tasks: list[TaskText] | None = None
    """Draw only these tasks."""


class Config(Spec):
    """An hdarepro experiment."""

    name: FileName
    """The result's folder. Default: the file's stem."""
    title: Text | None = None
    """The table's caption. Default: the name."""
    notes: list[Text] = []  # noqa: RUF012
    """Choices and deviations, for the report."""
    decimals: Annotated[int, Field(strict=True, ge=0, le=6)] = 2
    """Decimal places in tables."""
    sweep: dict[str, Values] = {}  # noqa: RUF012
    """Dotted keys and their values. Every combination is a variant."""
    variants: dict[Id, dict[str, Any] | None] = {}  # noqa: RUF012
    """Named variants, each a set of dotted keys and values."""
    claims: list[Claim] = []  # noqa: RUF012
    """What `hdarepro compare` judges."""
    figures: list[Figure] = []  # noqa: RUF012
    """What `run` and `report` draw."""


class Variant(BaseModel):
    """A spec as it runs. The only variant of a plain config has the label ""."""

    named: str  # its key under `variants`
    point: dict[str, Any]  # its value of each swept key
    spec: Spec

    @cached_property
    def label(self) -> str:
        return variant_label(self.named, self.point)

    @property
    def label_without_first_key(self) -> str:
        return variant_label(self.named, dict(list(self.point.items())[1:]))


def variant_label(named: str, point: Mapping[str, Any]) -> str:
    """Such as `small, rho=5`. Stored results name their variants by it."""
    ends = [key.rpartition(".")[2] for key in point]
    keys = ends if len(set(ends)) == len(ends) else point
    settings = (f"{key}={shown(value)}" for key, value in zip(keys, point.values(), strict=True))
    return ", ".join(filter(None, [named, *settings]))


def shown(value: Any) -> str:
    if isinstance(value, list):
        return "+".join(map(shown, value)) or "none"
    return " ".join(value.split()) if isinstance(value, str) else json.dumps(value)


class Experiment(BaseModel):
    config: Config
    variants: list[Variant]
    overrides: list[str]  # the command-line flags that changed the config

    @property
    def title(self) -> str:
        title = self.config.title or self.config.name
        return f"{title} (run with {' '.join(self.overrides)})" if self.overrides else title


def json_schema() -> dict[str, Any]:
    schema = Config.model_json_schema()
    schema["required"].remove("name")  # the file's stem fills it in
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
