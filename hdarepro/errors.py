"""The errors that a user can cause, and cure."""

import shlex
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches

ON_COMMAND_LINE = ContextVar("on_command_line", default=False)
DEBUGGING = ContextVar("debugging", default=False)


class InputError(ValueError):
    """Bad input. The message names the cause in one line, and the way out where there is one."""


class ChoiceError(InputError):
    """Input that leaves something open. Under the cause, each way on has a line of its own."""

    def __init__(self, *lines: str) -> None:
        super().__init__("\n".join(map(printable, lines)))


class RankError(InputError):
    """`dim` is above the rank of the data. A grid search leaves such a candidate out."""

    @classmethod
    def check(cls, dim: int, rank: int, of: str) -> None:
        if dim > rank:
            raise cls(f"dim = {dim} is above the rank of {of}, which is {rank}; lower dim")


class UnavailableError(InputError):
    """A benchmark file is not on this machine, and cannot be downloaded."""


@contextmanager
def located(place: object, kind: type[Exception] = InputError) -> Iterator[None]:
    """Put a file or a key in front of the message of an error raised within."""
    try:
        yield
    except kind as error:
        cls = type(error) if isinstance(error, InputError) else InputError
        raise cls(f"{place}: {error}") from None


@contextmanager
def switched(switch: ContextVar[bool], on: bool = True) -> Iterator[None]:
    before = switch.set(on)
    try:
        yield
    finally:
        switch.reset(before)


def option(name: str, value: object = None) -> str:
    """An option as the caller would type it: a flag on the command line, and else an argument."""
    if not ON_COMMAND_LINE.get():
        return f"`{name}`" if value is None else f"{name}={value!r}"
    if isinstance(value, dict):
        value = ",".join(f"{key}={item}" for key, item in value.items())
    flag = f"--{name.replace('_', '-')}"
    return flag if value is None else f"{flag} {shlex.quote(str(value))}"


def printable(text: str) -> str:
    """The text with terminal escapes, line breaks and undecodable bytes spelled out."""
    return "".join(
        ascii(letter)[1:-1] if unicodedata.category(letter) in ("Cc", "Cs") else letter
        for letter in text
    )


def check_known(kind: str, name: str, choices: Iterable[str]) -> str:
    known = list(choices)
    if name not in known:
        raise InputError(f"unknown {kind} '{name}'; {suggest(name, known)}")
    return name


def suggest(word: object, choices: Iterable[object]) -> str:
    """The end of a message about an unknown name: its nearest valid spelling, or all of them."""
    names = {str(choice).lower(): str(choice) for choice in choices}
    typed = str(word).lower()
    transposed = [name for name in names if sorted(name) == sorted(typed)]
    nearest = transposed or get_close_matches(typed, names, n=1)
    if nearest:
        return f"did you mean '{names[nearest[0]]}'?"
    return f"choose from: {', '.join(names.values())}" if names else "there is none to choose from"
