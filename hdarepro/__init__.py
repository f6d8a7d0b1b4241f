"""Domain-adaptation baselines, from YAML spec to paper-style table.

    result = hdarepro.run("quickstart", trials=2)
    result.summary()

The estimators are in `hdarepro.methods`, and the exceptions in `hdarepro.errors`.
"""

import lazy_loader

__version__ = "0.3.0"

# __init__.pyi lists the names. Each is imported on first use, so that --help stays quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
