"""The errors that a user can cause, and cure."""

from collections.abc import Iterable
from difflib import get_close_matches

__all__ = ["InputError", "RankError"]


class InputError(ValueError):
    """Bad input. The message names the cause in one line, and the way out where there is one."""


class RankError(InputError):
    """`dim` is above the rank of the data. A grid search leaves such a candidate out."""

    @classmethod
    def check(cls, dim: int, rank: int, of: str) -> None:
        if dim > rank:
            raise cls(f"dim = {dim} is above the rank of {of}, which is {rank}; lower dim")


def suggest(word: object, choices: Iterable[object]) -> str:
    """The end of a message about an unknown name: its nearest valid spelling, or all of them."""
    names = {str(choice).lower(): str(choice) for choice in choices}
    nearest = get_close_matches(str(word).lower(), names, n=1)
    if nearest:
        return f"did you mean '{names[nearest[0]]}'?"
    return f"choose from: {', '.join(names.values())}" if names else "there is none to choose from"
