"""A whole config file: a spec, its variants, and the claims and figures to make from them."""

import json
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, Field, StrictBool, model_validator

from hdarepro.config.fields import (
    Count,
    FileName,
    Id,
    Remark,
    Section,
    TaskText,
    Text,
    distinct,
    variant_label,
)
from hdarepro.config.objects import plain
from hdarepro.config.spec import Spec, Values

# In inches: one column of a two-column paper, and both.
_NAMED_WIDTHS = {"column": 3.3, "page": 6.9}
_UNITS_AN_INCH = {"": 1, "in": 1, "cm": 2.54, "mm": 25.4, "pt": 72.27}
_NARROWEST, _WIDEST = 2.5, 30

Ids = Annotated[list[Id], Field(min_length=1), AfterValidator(distinct)]


def inches(width: float | str) -> float:
    """Return a figure's width in inches.

    >>> inches("column"), inches("12.7cm"), inches(4)
    (3.3, 5.0, 4.0)
    """
    if width in _NAMED_WIDTHS:
        return _NAMED_WIDTHS[str(width)]
    if length := re.fullmatch(r"(\d+\.?\d*) ?(in|cm|mm|pt|)", str(width)):
        found = float(length[1]) / _UNITS_AN_INCH[length[2]]
        if _NARROWEST <= found <= _WIDEST:
            return found
    raise ValueError(
        f"'{width}' is no width for a figure; give column, page (for two columns), or a length "
        f"from {_NARROWEST}in to {_WIDEST}in, such as 3.5in or 12cm"
    )


def _checked_width(width: float | str) -> float | str:
    inches(width)
    return width


class FigureSpec(Section):
    name: FileName
    """The files are figure_<name>.png and .pdf."""
    kind: str
    """What is drawn, such as sweep, rounds, ranks, heatmap, confusion or tsne."""
    title: Text | None = None
    """The heading. Default: the experiment's. If empty, the caption goes to figure_<name>.tex."""
    metric: str | None = None
    """A score, or a diagnostic such as epsilon. Default: the experiment's."""
    tasks: list[TaskText] | None = None
    """Draw only these tasks."""
    methods: list[Id] | None = None
    """Draw only these columns, in this order."""
    variants: list[Id] | None = None
    """Draw only these of `variants`."""
    mean: StrictBool = False
    """In sweep and rounds, draw the mean over the tasks, in place of a panel for each."""
    published: str | None = None
    """A paper's plotted points to draw beside ours, as paper/figure."""
    width: Annotated[float | str, AfterValidator(_checked_width)] | None = None
    """column, page, or a length such as 12cm. Default: as wide as its panels need."""
    xlabel: Text | None = None
    """The label of the horizontal axis, in which $...$ is maths."""
    ylabel: Text | None = None
    """The label of the vertical axis, in which $...$ is maths."""
    class_names: dict[Text, Text] | None = None
    """A name for each label, in confusion and tsne. Default: the data set's own names."""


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
    """The margin, in points of the metric."""
    statement: Text | None = None
    """The claim in words. Default: made from the other keys."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(map(bool, (self.beats, self.matches, self.across, self.rounds))) != 1:
            raise ValueError("give exactly one of `beats`, `matches`, `across` and `rounds`")
        return self


class Sweep(Section):
    sweep: dict[str, Values]


class Config(Spec):
    """An hdarepro experiment."""

    name: FileName
    """The result's folder. Default: the file's stem."""
    title: Text | None = None
    """The table's caption. Default: the name."""
    extends: str | None = None
    """A shipped config's name or a path. Keys here override its keys; `methods` adds columns."""
    without: list[Id] = []  # noqa: RUF012
    """Columns of the extended config to leave out."""
    supporting: StrictBool = False
    """A control, a sensitivity run or a cause: left out of the default summaries."""
    skip_unavailable: StrictBool = False
    """Leave out the tasks whose benchmark files cannot be had, and run the others."""
    notes: list[Remark] = []  # noqa: RUF012
    """Choices and deviations, for the report."""
    decimals: Annotated[int, Field(strict=True, ge=0, le=6)] = 2
    """Decimal places in tables."""
    sweep: dict[str, Values] = {}  # noqa: RUF012
    """Dotted keys and their values. Every combination is a variant."""
    variants: dict[Id, dict[str, Any] | None] = {}  # noqa: RUF012
    """Named variants, each a set of dotted keys and values, and perhaps a `sweep` of its own."""
    claims: list[Claim] = []  # noqa: RUF012
    """What `hdarepro compare` judges."""
    figures: list[FigureSpec] = []  # noqa: RUF012
    """What `run` and `report` draw."""


class Variant(BaseModel):
    """A spec as it runs. The only variant of a plain config has the label ""."""

    named: str  # its key under `variants`
    point: dict[str, Any]  # its value of each swept key
    spec: Spec

    @cached_property
    def label(self) -> str:
        return variant_label(self.named, plain(self.point))


class Experiment(BaseModel):
    """A config as it runs: with its variants written out, and the flags applied."""

    config: Config
    variants: list[Variant]
    overrides: list[str]  # the command-line flags that changed the config
    folder: Path  # where its relative paths start
    path: Path | None = None  # the config's file, if it has one

    @property
    def title(self) -> str:
        title = self.config.title or self.config.name
        return f"{title} (run with {' '.join(self.overrides)})" if self.overrides else title

    def paths(self, names: Iterable[str]) -> list[Path]:
        """Return the path of the config's own file, and of these files that it names."""
        named = [self.folder / Path(name).expanduser() for name in names]
        return [self.path, *named] if self.path else named


def json_schema() -> str:
    """Return the JSON Schema of a config file."""
    schema = Config.model_json_schema()
    required = [key for key in schema.pop("required") if key != "name"]  # the file's stem is that
    schema |= {"if": {"required": ["extends"]}, "else": {"required": required}}
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"
