"""The schema of manifest.json.

These models share nothing with the config's, so that a new config key cannot change the stored
format unannounced: it is refused here until it is given a place, under a new format number.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator, WithJsonSchema

from hdarepro.config.fields import Task, variant_label

FORMAT = 4


def _task(value: Any) -> Task:
    if isinstance(value, Task):
        return value
    source, target = str(value).split(" -> ")
    return Task(source, target)


StoredTask = Annotated[
    Task,
    PlainValidator(_task),
    PlainSerializer(lambda task: f"{task.source} -> {task.target}"),
    WithJsonSchema({"type": "string"}),
]


class Stored(BaseModel):
    model_config = ConfigDict(extra="forbid")


class StoredSide(Stored):
    features: str | None = None
    fallback: str | None = None
    preprocess: list[str] = []


class StoredSource(StoredSide):
    per_class: int | str | dict[str, int | str] | None = None
    preprocess_each: bool = False


class StoredTarget(StoredSide):
    labeled_per_class: int | dict[str, int] | None = None
    subset: int | None = None
    test_fraction: float | None = None


class StoredTune(Stored):
    by: str
    grid: dict[str, list[Any]] | str
    folds: int
    record_grid: bool


class StoredColumn(Stored):
    use: str | None = None
    label: str | None = None
    latex: str | None = None
    note: str | None = None
    params: dict[str, Any] = {}
    tune: StoredTune | None = None
    control: str | None = None
    train_on: str | None = None
    classifier: dict[str, Any] | None = None
    predictions: str | dict[str, Any] | None = None
    quoted: str | dict[str, Any] | None = None  # its scores are in `Manifest.quoted`
    published_as: str | None = None

    @property
    def is_oracle(self) -> bool:
        return self.tune is not None and self.tune.by == "oracle"


class StoredBlock(Stored):
    paper: str
    table: int | str
    block: str | None = None


class StoredSpec(Stored):
    dataset: str | dict[str, Any]  # a user's files, with the keys that their reader was given
    source: StoredSource
    target: StoredTarget
    tasks: list[StoredTask]
    trials: int
    seed: int
    classes: int | str | None = None
    splits: str | None = None
    metric: str
    divergence_sizes: str = "equal"
    methods: dict[str, StoredColumn]
    reproduces: StoredBlock | None = None
    reading: str | None = None

    @property
    def own_domains(self) -> dict[str, Any]:
        return self.dataset["domains"] if isinstance(self.dataset, dict) else {}


class StoredClaim(Stored):
    method: str
    beats: list[str] | None = None
    matches: list[str] | None = None
    across: list[str] | None = None
    rounds: tuple[int, int] | None = None
    within: float
    statement: str | None = None


class StoredFigure(Stored):
    name: str
    kind: str
    title: str | None = None
    metric: str | None = None
    tasks: list[StoredTask] | None = None
    methods: list[str] | None = None
    published: str | None = None
    width: float | str | None = None
    xlabel: str | None = None
    ylabel: str | None = None
    class_names: dict[str, str] | None = None
    variants: list[str] | None = None
    mean: bool = False


class StoredConfig(StoredSpec):
    name: str
    title: str | None = None
    extends: str | None = None
    without: list[str] = []
    supporting: bool = False
    skip_unavailable: bool = False
    notes: list[str]
    decimals: int
    sweep: dict[str, list[Any]]
    variants: dict[str, dict[str, Any] | None]
    claims: list[StoredClaim]
    figures: list[StoredFigure]


class StoredVariant(Stored):
    named: str  # its key under `variants`
    point: dict[str, Any]  # its value of each swept key
    spec: StoredSpec

    @property
    def label(self) -> str:
        return variant_label(self.named, self.point)

    @property
    def names(self) -> set[str]:
        """Its label, and the name that it shares with the other points of its sweep."""
        return {self.label, self.named}


class Change(Stored):
    """A key that differs from the reference config of the published block."""

    variant: str
    method: str | None = None  # None: it concerns every method
    key: str


class QuotedScore(Stored):
    """One task's score in percent, as it was printed."""

    mean: float
    std: float | None = None


class Quotation(Stored):
    """A column that was not computed. Its scores are of the variant's own `metric`."""

    source: str  # such as "Yan et al. 2017, Table 1", or a file's name
    paper: str | None = None  # the paper's id; None for a file
    spread: Literal["std", "standard_error"] = "std"  # what each `std` is
    changes: list[str] = []  # the config keys in which the run differs from the paper's protocol
    doubts: list[str] = []  # the sentences with which the paper's folder marks these scores
    scores: dict[StoredTask, QuotedScore]  # a task may have none


class Code(Stored):
    """What computed a column."""

    digest: str
    commit: str | None = None  # of hdarepro, or of the user's repository; "-dirty" after an edit
    files: dict[str, str] = {}  # the user's own, with their checksums


class Manifest(Stored):
    """All that a result holds besides its tables: what was run, on what, and how long it took."""

    format: int = FORMAT
    config: StoredConfig
    variants: list[StoredVariant]
    overrides: list[str]  # the flags that changed the config
    headings: dict[str, str]  # of the columns without a label, by id
    parameters: dict[str, dict[str, dict[str, Any]]]  # by variant and method, with the defaults
    references: dict[str, str]  # by variant: the config that `changes` were measured from
    changes: list[Change]
    warnings: list[str]  # about the data; a job's own are in trials.csv
    data: dict[str, str]  # the SHA-256 of each file read
    versions: dict[str, str]
    seconds: dict[str, float]  # by method: the processor time of its jobs when they were computed
    variant_seconds: dict[str, dict[str, float]]  # the same, by variant first
    quoted: dict[str, dict[str, Quotation]] = {}  # by variant and column
    domain_digests: dict[str, dict[str, str]] = {}  # of the user's own domains, by variant and name
    code: dict[str, Code] = {}  # by a column's `use`, or by its id if it has none
    # The user's config. This path, and those in `code`, start at the result's folder.
    config_file: str | None = None
    checksums: dict[str, str] = Field(default_factory=dict)
    _has_flags_in_title: bool = True

    @property
    def title(self) -> str:
        title = self.config.title or self.config.name
        flags = " ".join(self.overrides) if self._has_flags_in_title else ""
        return f"{title} (run with {flags})" if flags else title

    def under_its_own_title(self) -> "Manifest":
        copy = self.model_copy()
        copy._has_flags_in_title = False
        return copy

    def changed_keys(self, variant: str, methods: list[str]) -> set[str]:
        """The keys in which these methods did not run as the reference config has them."""
        own = (change for change in self.changes if change.variant == variant)
        return {change.key for change in own if change.method in (None, *methods)}
