"""What a config can say about a data file."""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StrictBool

Format = Literal["csv", "tsv", "xlsx", "parquet", "arff", "npy", "npz", "mat", "libsvm"]
# Strict, since YAML reads a bare `yes` as true, and true would pass for 1.
Count = Annotated[int, Field(strict=True, ge=1)]
ColumnKey = Count | str
IN_MEMORY = "<in memory>"
PairBy = Literal["auto", "name", "position", "none"]


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _as_ranges(value: Any) -> Any:
    is_one_range = isinstance(value, list | tuple) and all(isinstance(end, int) for end in value)
    return [value] if is_one_range else value


def _one_file(value: Any) -> Any:
    if isinstance(value, list | tuple):
        raise ValueError(
            "a domain is one file. To pool sources, make each file a domain, and write the task "
            "as `a + b -> c`"
        )
    return value


def _one_variable(value: Any) -> Any:
    if isinstance(value, list | tuple):
        raise ValueError(
            "a domain is one variable. Join the two and save them again, as with X = [Xl; Xu]; "
            "y = [yl(:); yu(:)] in MATLAB, or numpy.concatenate. To keep the file's own split, "
            "list the labeled rows in a `splits` file"
        )
    return value


def _ascending(ends: tuple[int, int]) -> tuple[int, int]:
    if ends[0] > ends[1]:
        raise ValueError(f"write a range as [first, last], not {list(ends)}")
    return ends


Variable = Annotated[str | None, BeforeValidator(_one_variable)]
Scalar = str | float | bool
Value = Annotated[str, BeforeValidator(_as_text, json_schema_input_type=Scalar)]
Values = Annotated[
    tuple[Value, ...], BeforeValidator(_as_list, json_schema_input_type=Scalar | list[Scalar])
]
Range = Annotated[tuple[Count, Count], AfterValidator(_ascending)]
Ranges = Annotated[
    tuple[Range, ...], BeforeValidator(_as_ranges, json_schema_input_type=Range | list[Range])
]


class TextOptions(BaseModel):
    """How a table is written as text."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    separator: Annotated[str, Field(pattern=r'^[^"\r\n]$')] | None = Field(
        default=None,
        description="The character between entries. Default: whichever of tab, semicolon, comma, "
        "| and space makes a table.",
    )
    decimal: Literal[".", ","] | None = Field(
        default=None, description="The decimal mark. Default: the one that the numbers show."
    )
    encoding: str | None = Field(
        default=None,
        description="Such as cp1252. Default: UTF-8, or what a byte-order mark says.",
    )
    header: StrictBool | Count | None = Field(
        default=None,
        description="The number of the line that names the columns; true for the first line that "
        "is not blank; false for none. Default: the first line as wide as the table, which is "
        "refused if it looks like data.",
    )


class DataFile(TextOptions):
    """One domain's file of features and labels."""

    path: Annotated[str, Field(min_length=1), BeforeValidator(_one_file)] = Field(
        description="The file, relative to the config."
    )
    format: Format | None = Field(default=None, description="Default: from the file's suffix.")
    label: ColumnKey | None = Field(
        default=None,
        description="The column of labels, by name or by number from 1. Default: the column named "
        "label, labels or class.",
    )
    ignore: tuple[ColumnKey, ...] = Field(
        default=(), description="Columns that are not features, by name or by number from 1."
    )
    keep: tuple[ColumnKey, ...] = Field(
        default=(), description="Columns that are features, though they would be left out."
    )
    categorical: tuple[ColumnKey, ...] = Field(
        default=(), description="Columns of categories, some or all of which look like numbers."
    )
    group: ColumnKey | None = Field(
        default=None,
        description="The column or variable whose rows stay on one side of every split, such as "
        "a patient's. Default: every id that repeats.",
    )
    half: Literal["first", "second"] | None = Field(
        default=None, description="Take only this half of each class's samples."
    )
    rows: Ranges | None = Field(
        default=None,
        description="Take only the samples [first, last], counted from 1, or a list of ranges.",
    )
    where: dict[Value, Values] | None = Field(
        default=None,
        description="Take only the samples with this value, or one of these values, in each given "
        "column or variable.",
    )
    label_file: str | None = Field(
        default=None,
        description="A file that holds the labels, in the samples' order. `label` or `y` then "
        "names them in that file.",
    )
    label_part: Count | None = Field(
        default=None, description="Of labels such as class;dose, the part that is the class."
    )
    relabel: dict[Value, Value | None] | None = Field(
        default=None,
        description="New names for labels. Labels with the same new name are merged; null leaves "
        "a label's samples out.",
    )
    threshold: Annotated[float, Field(allow_inf_nan=False)] | None = Field(
        default=None, description="Labels above this number become class 1, and the others class 0."
    )
    exact_labels: bool = Field(
        default=False,
        description="Take every label for a class as it stands, be it NA, -1, a fraction, or "
        "another label in a different case.",
    )
    sheet: ColumnKey | None = Field(
        default=None,
        description=".xlsx: the worksheet, by name or by number from 1. Default: the only one "
        "with a table.",
    )
    x: Variable = Field(
        default=None,
        description=".npz, .mat: the variable of features, such as X, data.X or X{2}. "
        "Default: found by name or shape.",
    )
    y: Variable = Field(
        default=None,
        description=".npz, .mat: the variable of labels. Default: found by name or shape.",
    )
    samples: Literal["rows", "columns"] | None = Field(
        default=None,
        description=".npy, .npz, .mat: whether the samples are the matrix's rows or its columns. "
        "Default: whichever are as many as the labels.",
    )
    width: Count | None = Field(
        default=None,
        description="LIBSVM: the number of features. Default: up to the highest index in the file.",
    )
    first_index: Literal[0, 1] | None = Field(
        default=None,
        description="LIBSVM: the index of the first feature. Default: 0 if the file has that "
        "index, else 1.",
    )


@dataclass(frozen=True, eq=False, repr=False)
class InMemory:
    """A domain that is a pair (X, y) or a DataFrame with its labels, with the keys of a file."""

    data: Any
    keys: DataFile = field(default_factory=lambda: DataFile(path=IN_MEMORY))


Given = DataFile | InMemory
