"""The methods' parameters and grids. A parameter's annotation is its check."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any, get_type_hints

import numpy as np
from pydantic import Field, InstanceOf, TypeAdapter, ValidationError

from hdarepro.errors import InputError, RankError

Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
NonNegative = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Fraction = Annotated[float, Field(gt=0, le=1)]
Seed = Annotated[int, Field(ge=0)] | InstanceOf[np.random.RandomState] | None

Candidate = Mapping[str, Any]
Grid = Mapping[str, list[Any]]

# For default grids: the default, then a decade below it and two above, as rows of unit length
# can bear a weak penalty.
COSTS = [1.0, 0.1, 10.0, 100.0]


def random_generator(random_state: Seed) -> np.random.Generator:
    """The generator of one fit. As in scikit-learn, a RandomState moves on with each use."""
    if isinstance(random_state, np.random.RandomState):
        return np.random.default_rng(random_state.randint(2**31 - 1))
    return np.random.default_rng(random_state)


def check_parameter(cls: type, name: str, value: Any) -> None:
    """Raise InputError unless the estimator class takes this value for this parameter."""
    validators = _validators(cls)
    if name not in validators:
        raise InputError(f"{cls.__name__} has no parameter '{name}'")
    try:
        plain = value.item() if isinstance(value, np.generic) else value
        validators[name].validate_python(plain, strict=True)
    except ValidationError as error:
        first, *others = (fault["msg"].removeprefix("Input ") for fault in error.errors())
        reason = " or ".join([first, *(other.removeprefix("should be ") for other in others)])
        raise InputError(f"{cls.__name__}: {name} {reason}, not {value!r}") from None


@cache
def _validators(cls: Any) -> dict[str, TypeAdapter[Any]]:
    hints = get_type_hints(cls.__init__, include_extras=True)
    return {name: TypeAdapter(hints.get(name, Any)) for name in cls._get_param_names()}


class GridWarning(UserWarning):
    """`fit_grid` left a candidate out."""


@contextmanager
def left_out_above_the_rank() -> Iterator[None]:
    """Turn a candidate's RankError into a GridWarning."""
    try:
        yield
    except RankError as error:
        warnings.warn(f"left out of the grid: {error}", GridWarning, stacklevel=3)
