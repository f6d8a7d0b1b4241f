"""What a config can say about a data file."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool

__all__ = ["Column", "DataFile", "Format", "TextOptions"]

Format = Literal["csv", "tsv", "npz", "mat", "libsvm"]
# Strict, since YAML reads a bare `yes` as true, and true would pass for 1.
Count = Annotated[int, Field(strict=True, ge=1)]
Column = Count | str


class TextOptions(BaseModel):
    """How a table is written as text."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    separator: Annotated[str, Field(pattern=r'^[^"\r\n]$')] | None = Field(
        default=None,
        description="The character between cells. Default: the first of tab, semicolon and comma "
        "that splits the header.",
    )
    decimal: Literal[".", ","] = Field(default=".", description="The decimal mark.")
    encoding: str = Field(
        default="utf-8-sig", description="The text encoding, such as cp1252 or utf-16."
    )
    header: StrictBool | Count | None = Field(
        default=None,
        description="The number of the line that names the columns; true for the first line that "
        "is not blank; false for none. Default: as true, but a line that looks like data is "
        "refused.",
    )


class DataFile(TextOptions):
    """One domain's file of features and labels."""

    path: str = Field(min_length=1, description="The file, relative to the config.")
    format: Format | None = Field(default=None, description="Default: from the file's suffix.")
    label: Column | None = Field(
        default=None,
        description="CSV, TSV: the column of labels, by name or by number from 1. Default: the "
        "column named label, labels or class.",
    )
    ignore: tuple[Column, ...] = Field(
        default=(), description="Columns that are not features, by name or by number from 1."
    )
    keep: tuple[Column, ...] = Field(
        default=(), description="Columns that look like an id or an index, but are features."
    )
    exact_labels: bool = Field(
        default=False,
        description="Take labels that differ only in case, spacing or a final full stop for "
        "different classes. Default: refuse them.",
    )
    x: str | None = Field(
        default=None,
        description=".npz, .mat: the variable of features; a struct's field is struct.field. "
        "Default: found by name or shape.",
    )
    y: str | None = Field(
        default=None,
        description=".npz, .mat: the variable of labels. Default: found by name or shape.",
    )
    samples: Literal["rows", "columns"] | None = Field(
        default=None,
        description=".npz, .mat: whether the samples are the matrix's rows or its columns. "
        "Default: whichever are as many as the labels.",
    )
    width: Count | None = Field(
        default=None,
        description="LIBSVM: the number of features. Default: up to the highest index in the file.",
    )
    first_index: Literal[0, 1] | None = Field(
        default=None, description="LIBSVM: the index of the first feature. Default: 1."
    )
