"""Domain-adaptation baselines, from YAML spec to paper-style table.

    result = hdarepro.run("quickstart", trials=2)
    result.summary()

The estimators are in `hdarepro.methods`, and the exceptions in `hdarepro.errors`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hdarepro.api.citing import bibtex as bibtex
    from hdarepro.api.comparing import compare as compare
    from hdarepro.api.comparing import report as report
    from hdarepro.api.data import load_domain as load_domain
    from hdarepro.api.describing import list_methods as list_methods
    from hdarepro.api.figures import figure as figure
    from hdarepro.api.fitting import fit as fit
    from hdarepro.api.loading import load as load
    from hdarepro.api.predicting import predict as predict
    from hdarepro.api.running import Study as Study
    from hdarepro.api.running import export_splits as export_splits
    from hdarepro.api.running import run as run
    from hdarepro.api.tables import table as table
    from hdarepro.api.verifying import verify as verify

__version__ = "0.2.0"

# Each is imported on first use, so that --help stays quick.
_MODULE_OF = {
    "run": "running",
    "Study": "running",
    "export_splits": "running",
    "fit": "fitting",
    "predict": "predicting",
    "list_methods": "describing",
    "load": "loading",
    "table": "tables",
    "figure": "figures",
    "bibtex": "citing",
    "compare": "comparing",
    "report": "comparing",
    "load_domain": "data",
    "verify": "verifying",
}
__all__ = ["__version__", *_MODULE_OF]


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'hdarepro' has no attribute {name!r}")
    return getattr(import_module(f"hdarepro.api.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
