"""Domain-adaptation baselines, from YAML spec to paper-style table.

    result = hdarepro.run("quickstart", trials=2)
    result.summary()

The estimators are in `hdarepro.methods`, and the exceptions in `hdarepro.errors`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hdarepro import methods as methods
    from hdarepro.api.bibtex import bibtex as bibtex
    from hdarepro.api.compare import ComparedResults as ComparedResults
    from hdarepro.api.compare import compare as compare
    from hdarepro.api.compare import report as report
    from hdarepro.api.data import load_domain as load_domain
    from hdarepro.api.figures import figure as figure
    from hdarepro.api.methods import list_methods as list_methods
    from hdarepro.api.results import RunResult as RunResult
    from hdarepro.api.results import load as load
    from hdarepro.api.run import Study as Study
    from hdarepro.api.run import export_splits as export_splits
    from hdarepro.api.run import run as run
    from hdarepro.api.table import table as table
    from hdarepro.api.verify import verify as verify
    from hdarepro.prediction.fitting import fit as fit
    from hdarepro.prediction.fitting import predict as predict
    from hdarepro.prediction.model import Model as Model

__version__ = "0.2.0"

# Each is imported on first use, so that --help stays quick.
_MODULE_OF = {
    "run": "run",
    "Study": "run",
    "export_splits": "run",
    "fit": "prediction.fitting",
    "predict": "prediction.fitting",
    "Model": "prediction.model",
    "list_methods": "methods",
    "load": "results",
    "RunResult": "results",
    "table": "table",
    "figure": "figures",
    "bibtex": "bibtex",
    "compare": "compare",
    "report": "compare",
    "ComparedResults": "compare",
    "load_domain": "data",
    "verify": "verify",
}
_PUBLIC_MODULES = "errors", "methods", "results"
__all__ = ["__version__", *_MODULE_OF]


def __getattr__(name: str) -> Any:
    if name in _PUBLIC_MODULES:
        return import_module(f"hdarepro.{name}")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'hdarepro' has no attribute {name!r}")
    return getattr(
        import_module(f"hdarepro.{'' if '.' in _MODULE_OF[name] else 'api.'}{_MODULE_OF[name]}"),
        name,
    )


def __dir__() -> list[str]:
    return [*__all__, *_PUBLIC_MODULES]
