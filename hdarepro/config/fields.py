"""The kinds of value that a config holds."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)

from hdarepro.errors import check_known, suggest

REST = "rest"  # all the domains but the target, pooled


class Section(BaseModel):
    """A mapping with fixed keys."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if given is None:  # `svm:` with nothing after it
            return {}
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'; {suggest(key, cls.model_fields)}")
        return given


class Task(NamedTuple):
    """The names of a source and a target."""

    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source} → {self.target}"


def variant_label(named: str, point: Mapping[str, Any]) -> str:
    """Return the name under which a variant is stored, such as `small, rho=5`."""
    ends = [key.rpartition(".")[2] for key in point]
    keys = ends if len(set(ends)) == len(ends) else point
    settings = (f"{key}={shown(value)}" for key, value in zip(keys, point.values(), strict=True))
    return ", ".join(filter(None, [named, *settings]))


def shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "+".join(map(shown, value)) or "none"
    return " ".join(value.split()) if isinstance(value, str) else json.dumps(value)


def parse_task(text: Any) -> Task:
    """Read a task that is written as `a -> b`, `a → b` or `a:b`."""
    if isinstance(text, Task):
        return text
    names = [name.strip() for name in re.split("->|→|:", text)] if isinstance(text, str) else []
    if len(names) != 2 or not all(names):
        raise ValueError(f"write a task as 'source -> target', not {text!r}")
    return Task(*map(_one_line, names))


def pool_members(side: str, domains: Collection[str]) -> list[str]:
    """Return the domains that `a + b` pools. One of `domains` may have a plus sign in its name."""
    parts = [part.strip() for part in re.split(r" \+ " if " + " in side else r"\+", side)]
    return [side] if side in domains or not all(parts) else parts


def known_task(task: Task, tasks: Collection[Task]) -> Task:
    """Return the one of these tasks that a user means. `rest` stands for a pool of sources."""
    pooled = [each for each in tasks if each.target == task.target and "+" in each.source]
    if task.source == REST and task not in tasks and pooled:
        return max(pooled, key=lambda each: len(each.source))
    check_known("task", ":".join(task), map(":".join, tasks))
    return task


def distinct(values: list[Any]) -> list[Any]:
    for value, count in Counter(map(str, values)).items():
        if count > 1:
            raise ValueError(f"{value} is listed twice")
    return values


def _one_line(text: str) -> str:
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in line):
        raise ValueError("holds a control character")
    return line


def _identifier(text: str) -> str:
    # Ids are stored unescaped in CSV files, where a leading = + - or @ would start a formula.
    if not re.match(r"\w", text) or len(text) > 100:
        raise ValueError(f"{text!r} must start with a letter or digit, and fit 100 characters")
    return text


def _file_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w .,()+-]*", text) or text.endswith(".") or len(text.encode()) > 150:
        raise ValueError(
            f"{text!r} cannot name a file in the output folder; use up to 150 letters, digits, "
            "spaces and _ . , ( ) + -, starting with a letter or digit"
        )
    return text


Count = Annotated[int, Field(strict=True, ge=1)]
Natural = Annotated[int, Field(strict=True, ge=0)]
Text = Annotated[str, Field(max_length=2000), AfterValidator(_one_line)]
Id = Annotated[Text, AfterValidator(_identifier)]
FileName = Annotated[Text, AfterValidator(_file_name)]
TaskText = Annotated[
    Task,
    PlainValidator(parse_task),
    PlainSerializer(lambda task: f"{task.source} -> {task.target}"),
    WithJsonSchema({"type": "string", "pattern": "->|→|:"}),
]


class About(Section):
    """A sentence on some settings. It is inherited only while one of them stays as it is."""

    text: Text
    about: Annotated[list[str], Field(min_length=1)]
    """Dotted keys, such as methods.dca or source.preprocess."""


def _sentences(given: Any) -> Any:
    parts = given if isinstance(given, list) else [given]
    texts = [About(**part).text if isinstance(part, dict) else part for part in parts]
    return " ".join(texts) if all(isinstance(text, str) for text in texts) else given


Remark = Annotated[
    Text, BeforeValidator(_sentences, json_schema_input_type=str | About | list[str | About])
]
