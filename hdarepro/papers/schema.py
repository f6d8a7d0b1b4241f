"""The keys of a paper.yaml."""

from typing import Annotated, Literal, Self

from pydantic import Field, StrictBool, model_validator

from hdarepro.config.fields import Count, Id, Section, Task, TaskText, Text

Kind = Literal["reading", "departure", "test_labels", "erratum", "open"]


class Cause(Section):
    """Why some columns of a block are missed. It counts for a cell only where it reaches it."""

    kind: Kind
    """`reading`: recovered settings, which the paper leaves open. `departure`: it contradicts the
    paper's text. `test_labels`: it selects on them. `erratum`: the rows seem misprinted. `open`: no
    cause is known, and `text` says what was tried."""
    text: Text
    """One plain sentence."""
    columns: list[Id] | None = None
    """The published columns that it concerns. Default: all."""
    run: str | None = None
    """The name of the stored result that shows it."""
    run_column: Id | None = None
    """The column of that result. Default: the one that stands for the published column."""
    rows: dict[TaskText, TaskText] = {}  # noqa: RUF012
    """For an erratum: each printed row, and the task that its values seem to belong to."""

    @model_validator(mode="after")
    def _has_its_evidence(self) -> Self:
        if self.kind == "erratum" and not self.rows:
            raise ValueError("an erratum needs `rows`")
        if self.kind not in ("erratum", "open") and not self.run:
            raise ValueError(f"a cause of the kind {self.kind} needs the `run` that shows it")
        return self

    def concerns(self, column: str) -> bool:
        return self.columns is None or column in self.columns


class Mark(Section):
    """A doubt about some published values. They are judged as printed all the same."""

    kind: Literal["second-hand", "misprinted"]
    text: Text
    columns: list[Id] | None = None
    """Default: all."""
    tasks: list[TaskText] | None = None
    """Default: all."""

    def concerns(self, task: Task, column: str) -> bool:
        has_column = not self.columns or column in self.columns
        return has_column and (not self.tasks or task in self.tasks)


class BlockKeys(Section):
    """A published table, or a part of one, that one config computes."""

    table: Id
    """Its number or name in the paper."""
    block: str = ""
    """The part, where the table has several."""
    title: Text | None = None
    """A few words for the part. Default: `block`."""
    config: str | None = None
    """The reference config: a shipped name, or a path from the paper's folder."""
    same_run_as: str | None = None
    """In place of `config`: another block, as paper/table/block, whose runs serve this one too."""
    columns: dict[Id, Id] | None = None
    """With `same_run_as`: the run's columns to compare, each with its published column. Default:
    all that both have."""
    first_reading: str | None = None
    """Where `config` holds recovered settings ⚠: the config of the paper as written."""
    rerun: str | None = None
    """The stored result that repeats `config` on a second seed, or on several."""
    later: Id | None = None
    """A later paper in which the same authors ran this block again."""
    trials: Count
    """The number of trials behind each published value."""
    spread: Literal["std", "standard_error"] = "std"
    """What the column `std` of tables.csv holds."""
    marks: list[Mark] = []  # noqa: RUF012
    causes: list[Cause] = []  # noqa: RUF012
    """The first that reaches a missed cell is its cause."""

    @model_validator(mode="after")
    def _names_its_run(self) -> Self:
        if (self.config is None) == (self.same_run_as is None):
            raise ValueError("give exactly one of `config` and `same_run_as`")
        if self.columns and not self.same_run_as:
            raise ValueError("`columns` needs `same_run_as`; a config has `published_as`")
        return self


class PaperKeys(Section):
    """A whole paper.yaml."""

    citation: Text
    """Such as Yan et al. 2017."""
    subject: Text | None = None
    """The method that the paper is about, as it is written."""
    column: Id | None = None
    """That method's published column."""
    our_choice: Id | None = None
    """Our column for a variant of that method which the paper does not describe. It is shown beside
    the method as written, and is never counted."""
    main: StrictBool = False
    """`compare` gives a main paper a line for each block, and any other one line in all."""
    order: int = 100
    """Lower comes first. Ties go by id."""
    bibtex: str | None = None
    column_bibtex: dict[Id, str] = {}  # noqa: RUF012
    """By published column: the entry of a method that is not built in, for tables that quote it."""
    caveats: list[Text] = []  # noqa: RUF012
    """A main paper's first is printed with the answer, and all of them with the details."""
    recovered_caveat: Text | None = None
    """What to know of its recovered settings ⚠. It is printed wherever their results are."""
    claims: list[Text] = []  # noqa: RUF012
    """The `statement` of each config claim that is the paper's own."""
    blocks: Annotated[list[BlockKeys], Field(min_length=1)]
