"""Domain-adaptation baselines, from YAML spec to paper-style table.

The estimators are in `hdarepro.methods`, and the exceptions in `hdarepro.errors`.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
