"""What to compute: data, protocol and methods."""

from collections.abc import Sequence
from math import prod
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    InstanceOf,
    StrictBool,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from hdarepro.config.fields import (
    Count,
    Id,
    Natural,
    Remark,
    Section,
    TaskText,
    Text,
    distinct,
    pool_members,
)
from hdarepro.config.objects import Estimator
from hdarepro.datasets.files.spec import DataFile, InMemory, PairBy, TextOptions
from hdarepro.datasets.preprocess import check_step
from hdarepro.errors import InputError, check_known, located
from hdarepro.names import Metric

TASK_SETS = "all_pairs", "leave_one_out"
MAX_DOMAINS = 300  # their pairs are nearly as many as the jobs that a run may have

MAX_CANDIDATES = 10_000

Step = Annotated[str, AfterValidator(check_step)]
Values = Annotated[list[Any], Field(min_length=1), AfterValidator(distinct)]
SourceCount = Count | Literal["all"]


def task_set(name: str, sources: Sequence[str], targets: Sequence[str]) -> list[str]:
    """Write out the tasks of `all_pairs` or `leave_one_out`. No domain is its own source."""
    if name not in TASK_SETS:
        raise ValueError(
            f"should be all_pairs, leave_one_out or a list such as [a -> b], not {name!r}"
        )
    if len(sources) > MAX_DOMAINS:
        raise ValueError(f"{name} takes up to {MAX_DOMAINS} domains; list the tasks")
    if name == "all_pairs":
        return [f"{each} -> {target}" for each in sources for target in targets if each != target]
    others = {target: [each for each in sources if each != target] for target in targets}
    return [f"{' + '.join(pool)} -> {target}" for target, pool in others.items() if pool]


class OwnFile(DataFile, Section):
    """One domain's file of features and labels."""


def _as_file(value: Any) -> Any:
    return {"path": value} if isinstance(value, str | list) else value


def _allow_paths(schema: dict[str, Any]) -> None:
    schema["additionalProperties"] = {"anyOf": [schema["additionalProperties"], {"type": "string"}]}


FileOrPath = Annotated[OwnFile, BeforeValidator(_as_file)]


class OwnData(Section):
    """Your own data."""

    domains: Annotated[
        dict[Id, FileOrPath | SkipJsonSchema[InstanceOf[InMemory]]],
        Field(min_length=2, json_schema_extra=_allow_paths),
    ]
    """Each domain's name and file."""
    pair_by: PairBy = "auto"
    """Which columns are the same feature. `auto` goes by name, or by position without names."""
    allow_overlap: StrictBool = False
    """Test a target's row even if the source seems to hold it: its copy, its id or another view."""


class Side(Section):
    """The keys that the source and the target share."""

    features: str | None = None
    """The feature type, where a data set has several."""
    fallback: str | None = None
    """The feature type that stands in for a file that cannot be had. Its rows are marked †."""
    preprocess: list[Step] = []  # noqa: RUF012
    """Steps, in order: impute, onehot, l1, l2, zscore, zscore_rows, center, binarize, bias,
    or pca with a number of directions or a share of the variance: pca:50, pca:0.6."""


class Source(Side):
    """The source's features and sampling."""

    per_class: SourceCount | dict[Id, SourceCount] | None = None
    """Source rows a class: a number, `all`, or one for each domain and a `default`."""
    preprocess_each: StrictBool = False
    """Preprocess each pooled source alone, before they are pooled."""


class Target(Side):
    """The target's features and sampling."""

    labeled_per_class: Natural | dict[Id, Natural] | None = None
    """Labeled target rows a class: a number, or one for each domain and a `default`."""
    subset: Count | None = None
    """Keep only this many of the other target rows, at random."""
    test_fraction: Annotated[float, Field(gt=0, lt=1)] | None = None
    """Test on this share of the other rows, and keep it out of the unlabeled pool."""


class Tune(Section):
    """How parameters are chosen in each trial."""

    by: Literal["source_cv", "target_cv", "reverse_cv", "oracle", "auto"]
    """How candidates are scored. `oracle` uses the test labels, and is marked ‡."""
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


class CsvFile(TextOptions, Section):
    """A text table, with the keys that say how to read it."""

    path: str
    """The file, relative to the config."""


class Classifier(Section):
    """A scikit-learn classifier."""

    use: str
    """`nn` for the nearest neighbour, or package.module:Class."""
    params: dict[str, Any] = {}  # noqa: RUF012
    """Arguments of its constructor."""


def _as_classifier(given: Any) -> Any:
    return {"use": given} if isinstance(given, str) else given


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
    classifier: Annotated[
        Classifier | None,
        BeforeValidator(_as_classifier, json_schema_input_type=Classifier | str | None),
    ] = None
    """Train this on what the method's `embed` gives, in place of its own classifier."""
    predictions: str | CsvFile | None = None
    """A CSV file of predictions made elsewhere, in place of a method."""
    quoted: Annotated[str, Field(min_length=1)] | CsvFile | None = None
    """Scores to show as quoted, in place of a method: paper/table, or a CSV file with the columns
    source, target, mean and perhaps std."""
    published_as: str | None = None
    """The published column to compare with, or to quote. Default: the key."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        finished = [key for key in ("predictions", "quoted") if getattr(self, key) is not None]
        for key in ("use", "params", "tune", "control", "train_on", "classifier", *finished[1:]):
            if finished and getattr(self, key):
                raise ValueError(f"`{finished[0]}` is a finished column, so it takes no `{key}`")
        for name in self.tune.stated_grid if self.tune else ():
            if name in self.params:
                raise ValueError(f"'{name}' is in both `params` and `tune.grid`; keep one")
        return self

    @property
    def is_oracle(self) -> bool:
        return self.tune is not None and self.tune.by == "oracle"

    @property
    def quoted_file(self) -> CsvFile | None:
        """The file that `quoted` names. A text without a suffix names a paper's table."""
        if isinstance(self.quoted, str):
            return CsvFile(path=self.quoted) if PurePath(self.quoted).suffix else None
        return self.quoted


class Reproduces(Section):
    """A published table, or a part of one."""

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
    """Domain pairs, each as `source -> target`; `a + b -> c` pools two sources. Or `all_pairs`, or
    `leave_one_out`, in which each domain is the target of all the others, pooled."""
    trials: Count = 10
    """Splits of each task."""
    seed: Natural = 0
    """The root of every random choice."""
    classes: Annotated[int, Field(strict=True, ge=2)] | Literal["shared", "all"] | None = None
    """Keep the first so many classes, the `shared` ones, or `all` though a domain lacks some."""
    splits: str | None = None
    """Fixed splits: hoffman2013, hoffman2013-target, li2014, wang2022, or a file that
    `hdarepro splits` wrote."""
    metric: Metric = "accuracy"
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
    reading: Remark | None = None
    """A choice made with published or test figures in view, in a sentence. It is marked ⚠."""

    @field_validator(
        "tasks",
        mode="before",
        json_schema_input_type=list[TaskText] | Literal["all_pairs", "leave_one_out"],
    )
    @classmethod
    def _listed(cls, tasks: Any, info: ValidationInfo) -> Any:
        """Write out a named set of tasks, if the keys that it depends on are valid."""
        if not isinstance(tasks, str) or not {"dataset", "source", "target"} <= set(info.data):
            return tasks
        dataset = info.data["dataset"]
        if isinstance(dataset, OwnData):
            return task_set(tasks, list(dataset.domains), list(dataset.domains))
        sides = info.data["source"], info.data["target"]
        return task_set(tasks, *(_domains_with(dataset, side.features) for side in sides))

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        types = [{side.features, side.fallback} - {None} for side in (self.source, self.target)]
        # Some papers' splits take one domain as both sides, in two feature types.
        may_repeat = self.splits and all(types) and not types[0] & types[1]
        for task in self.tasks:
            if task.source == task.target and not may_repeat:
                raise ValueError(
                    f"tasks: {task} would train on its own test rows; name two different domains"
                )
        if not self.computed_columns:
            raise ValueError("methods: every column is quoted; add a method to run")
        return self

    def domain_names(self) -> list[str]:
        if isinstance(self.dataset, OwnData):
            return list(self.dataset.domains)
        with located("dataset"):
            return list(dict.fromkeys(n for of in _domains_of(self.dataset).values() for n in of))

    def members(self, side: str) -> list[str]:
        """Return the domains behind one side of a task."""
        parts = pool_members(side, names := self.domain_names())
        if len(set(parts)) < len(parts):
            raise InputError(f"'{side}' names a domain twice")
        return [check_known("domain", part, names) for part in parts]

    @property
    def computed_columns(self) -> dict[str, Column]:
        """The columns that have lines in trials.csv: all but the quoted ones."""
        return {name: column for name, column in self.methods.items() if not column.quoted}


def _domains_of(dataset: str) -> dict[str, Any]:
    """Return a named data set's domains, by feature type."""
    from hdarepro.datasets.catalogue import find_dataset  # slow to import, and seldom needed here

    return find_dataset(dataset).domains


def _domains_with(dataset: str, features: str | None) -> list[str]:
    """Return a named data set's domains that have this feature type."""
    types = _domains_of(dataset)
    return list(types[check_known("feature type", features or next(iter(types)), types)])
