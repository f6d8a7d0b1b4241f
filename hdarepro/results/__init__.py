"""The stored format of a result, with its migrations."""

from hdarepro.results.stored import Result, load_results

__all__ = ["Result", "load_results"]
