"""What to compute: data, protocol and methods."""

from math import prod
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, InstanceOf, StrictBool, model_validator
from pydantic.json_schema import SkipJsonSchema

from hdarepro.config.fields import Count, Id, Natural, Section, TaskText, Text, distinct
from hdarepro.config.objects import Arrays, Estimator
from hdarepro.datasets.files.spec import DataFile, TextOptions
from hdarepro.datasets.preprocess import check_step

MAX_CANDIDATES = 10_000

Step = Annotated[str, AfterValidator(check_step)]
Values = Annotated[list[Any], Field(min_length=1), AfterValidator(distinct)]
SourceCount = Count | Literal["all"]


class OwnFile(DataFile, Section):
    """One domain's file of features and labels."""


def _as_file(value: Any) -> Any:
    return {"path": value} if isinstance(value, str | list) else value


def _allow_paths(schema: dict[str, Any]) -> None:
    schema["additionalProperties"] = {"anyOf": [schema["additionalProperties"], {"type": "string"}]}


FileOrPath = Annotated[OwnFile, BeforeValidator(_as_file)]


class OwnData(Section):
    domains: Annotated[
        dict[Id, FileOrPath | SkipJsonSchema[InstanceOf[Arrays]]],
        Field(min_length=2, json_schema_extra=_allow_paths),
    ]
    """Each domain's name and file."""


class Side(Section):
    features: str | None = None
    """The feature type, where a data set has several."""
    fallback: str | None = None
    """The feature type that stands in for a file that cannot be had. Its rows are marked †."""
    preprocess: list[Step] = []  # noqa: RUF012
    """Steps, in order: impute, onehot, l1, l2, zscore, zscore_rows, center, binarize or pca:N."""


class Source(Side):
    per_class: SourceCount | dict[Id, SourceCount] | None = None
    """Source rows a class: a number, `all`, or one for each domain and a `default`."""


class Target(Side):
    labeled_per_class: Natural | dict[Id, Natural] | None = None
    """Labeled target rows a class: a number, or one for each domain and a `default`."""
    subset: Count | None = None
    """Keep only this many of the other target rows, at random."""
    test_fraction: Annotated[float, Field(gt=0, lt=1)] | None = None
    """Test on this share of the other rows, and keep it out of the unlabeled pool."""


class Tune(Section):
    by: Literal["source_cv", "target_cv", "oracle", "auto"]
    """Where candidates are scored. `oracle` is the test set, and is marked ‡."""
    grid: Annotated[dict[str, Values], Field(min_length=1)] | Literal["auto"]
    """The values of each parameter, or `auto` for the method's own. Ties go to the first."""
    folds: Annotated[int, Field(strict=True, ge=2, le=100)] = 2
    """Folds of the cross-validation."""
    record_grid: StrictBool = False
    """Also store each candidate's validation and test score, for a figure."""

    @property
    def stated_grid(self) -> dict[str, list[Any]]:
        return {} if self.grid == "auto" else self.grid

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if prod(map(len, self.stated_grid.values())) > MAX_CANDIDATES:
            raise ValueError(f"the grid is over the limit of {MAX_CANDIDATES:,} candidates")
        return self


def _as_tune(tune: Any) -> Any:
    if tune == "auto":
        return {"by": "auto", "grid": "auto"}
    if isinstance(tune, str | bool):
        raise ValueError(f"should be `auto`, or have the keys `by` and `grid`, not {tune!r}")
    return tune


class PredictionsFile(TextOptions, Section):
    path: str
    """The file, relative to the config."""


class Column(Section):
    """One method, which is one column of the table."""

    use: str | SkipJsonSchema[InstanceOf[Estimator]] | None = None
    """A built-in method's id, file.py:Class or package.module:Class. Default: the key."""
    label: Text | None = None
    """The column's heading."""
    latex: Text | None = None
    """The heading in LaTeX tables, as raw LaTeX. Default: `label`, escaped."""
    note: Text | None = None
    """A footnote about this column, for its tables."""
    params: dict[str, Any] = {}  # noqa: RUF012
    """Arguments of the method's constructor."""
    tune: Annotated[
        Tune | None,
        BeforeValidator(_as_tune, json_schema_input_type=Tune | Literal["auto"] | None),
    ] = None
    """Choose parameters in each trial. `auto` searches the method's own small grid."""
    control: Literal["noise_source", "shuffled_labels"] | None = None
    """Replace the source's features by noise, or shuffle its labels."""
    train_on: Literal["source", "target", "both"] | None = None
    """The labeled rows that a plain scikit-learn classifier learns from."""
    predictions: str | PredictionsFile | None = None
    """A CSV file of predictions made elsewhere, in place of a method."""
    published_as: str | None = None
    """The published column to compare with. Default: the key."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key in ("use", "params", "tune", "control", "train_on"):
            if self.predictions is not None and getattr(self, key):
                raise ValueError(f"`predictions` is a finished column, so it takes no `{key}`")
        for name in self.tune.stated_grid if self.tune else ():
            if name in self.params:
                raise ValueError(f"'{name}' is in both `params` and `tune.grid`; keep one")
        return self

    @property
    def is_oracle(self) -> bool:
        return self.tune is not None and self.tune.by == "oracle"


class Reproduces(Section):
    paper: str
    """The paper's id, such as yan2017 or fernando2015."""
    table: Count | str
    """The table's number in the paper."""
    block: str | None = None
    """The part of the table, where it has several."""


def as_columns(methods: Any) -> Any:
    """`methods: [svm, dca]` is short for those methods with their defaults."""
    if isinstance(methods, list) and all(isinstance(name, str) for name in methods):
        return dict.fromkeys(distinct(methods))
    return methods


class Spec(Section):
    """One block of jobs: every method on every trial of every task."""

    dataset: str | OwnData
    """A name from `hdarepro data list`, or `domains:` with your own files."""
    source: Source = Source()
    """The source's features and sampling."""
    target: Target = Target()
    """The target's features and sampling."""
    tasks: Annotated[list[TaskText], Field(min_length=1), AfterValidator(distinct)]
    """Domain pairs, each as `source -> target`. `a + b -> c` pools two sources."""
    trials: Count = 10
    """Splits of each task."""
    seed: Natural = 0
    """The root of every random choice."""
    classes: Annotated[int, Field(strict=True, ge=2)] | Literal["shared", "all"] | None = None
    """Keep the first so many classes, the `shared` ones, or `all` though a domain lacks some."""
    splits: str | None = None
    """Fixed splits: hoffman2013, hoffman2013-target, li2014, or a file from `hdarepro splits`."""
    metric: Literal["accuracy", "balanced_accuracy", "macro_f1", "divergence"] = "accuracy"
    """What tables show, tuning maximises and claims test. `divergence` is HΔH."""
    divergence_sizes: Literal["equal", "own"] = "equal"
    """Whether HΔH cuts both domains to one size, or takes each at its own."""
    methods: Annotated[
        dict[Id, Column],
        Field(min_length=1),
        BeforeValidator(as_columns, json_schema_input_type=dict[str, Column | None] | list[str]),
    ]
    """The table's columns, by id."""
    reproduces: Reproduces | None = None
    """The published block that `hdarepro compare` sets this beside."""
    reading: Text | None = None
    """A choice made with published or test figures in view, in a sentence. It is marked ⚠."""
