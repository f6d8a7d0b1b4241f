"""How a worker makes a column's method."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hdarepro.protocol.selection import Search
from hdarepro.usercode.adapters import build
from hdarepro.usercode.factory import Factory


@dataclass(frozen=True)
class Recipe:
    """All that a column's config says about its method, in a form that can be sent to a worker."""

    factory: Factory
    params: dict[str, Any]
    train_on: str | None
    search: Search | None
    control: str | None

    def make(self, candidate: Mapping[str, Any], seed: int) -> Any:
        """Return an unfitted method with the fixed parameters and a grid candidate's."""
        return build(self.factory.load(), {**self.params, **candidate}, self.train_on, seed)

    def first_candidate(self) -> Any:
        """Return an unfitted method, to ask what it is and what it needs."""
        grid = self.search.grid if self.search else {}
        return self.make({name: values[0] for name, values in grid.items()}, seed=0)

    def texts(self) -> list[str]:
        """Return the parameters' values that are text, and so may name a file."""
        grid = self.search.grid.values() if self.search else ()
        values = [*self.params.values(), *(value for row in grid for value in row)]
        return [value for value in values if isinstance(value, str)]
