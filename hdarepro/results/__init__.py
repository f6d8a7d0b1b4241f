"""Stored results, and what follows from them."""

from hdarepro.results.stored import Result, load_results

__all__ = ["Result", "load_results"]
