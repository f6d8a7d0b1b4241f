"""Listing and explaining the built-in methods."""

import inspect

import pandas as pd

from hdarepro.errors import check_known
from hdarepro.methods import METHODS

_NEEDS = {
    "equal_widths": "equal feature widths",
    "labeled_target": "labeled target rows",
    "unlabeled_target": "unlabeled target rows",
}


def list_methods() -> pd.DataFrame:
    """List the built-in methods.

    Returns
    -------
    pandas.DataFrame
        A row for each method: its `id` in configs, its `class` in `hdarepro.methods`, its
        `setting`, what it `needs`, its default `params`, the `grid` of `tune: auto`, and its
        `citation`.

    Examples
    --------
    >>> import hdarepro
    >>> hdarepro.list_methods().set_index("id").params["cdspp"]
    {'alpha': 10.0, 'rounds': 5}
    """
    return pd.DataFrame(
        {
            "id": name,
            "class": cls.__name__,
            "setting": str(cls.setting),
            "needs": ", ".join(text for key, text in _NEEDS.items() if key in cls.requires),
            "params": cls().get_params(),
            "grid": dict(cls.default_grid),
            "citation": cls.citation,
        }
        for name, cls in METHODS.items()
    )


def explain_method(method_id: str) -> str:
    """Return a method's docstring: its objective, its parameters and an example."""
    return inspect.getdoc(METHODS[check_known("method", method_id, METHODS)]) or ""
