"""What is built in."""

import pandas as pd

from hdarepro.methods import METHODS

_NEEDS = {
    "equal_widths": "equal feature widths",
    "labeled_target": "labeled target rows",
    "unlabeled_target": "unlabeled target rows",
}


def list_methods() -> pd.DataFrame:
    """Each method's `id`, `class`, `setting`, `needs`, default `params`, `grid` and `citation`."""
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
