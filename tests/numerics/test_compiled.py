import importlib
import sys

from hdarepro.numerics.compiled import compiled


def test_a_kernel_runs_where_numba_has_no_folder_for_its_cache(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])

    @compiled()
    def double(x):
        return 2 * x

    assert double(21) == 42
    assert double.signatures


KERNEL = """\
from hdarepro.numerics.compiled import compiled
{imports}
@compiled()
def {name}():
    return {value}
"""


def test_a_cached_kernel_is_compiled_again_once_a_kernel_below_it_changes(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def write(name, value, calls=None):
        imports = f"from {calls} import {calls}" if calls else ""
        text = KERNEL.format(name=name, value=value, imports=imports)
        (tmp_path / f"{name}.py").write_text(text, "utf-8")

    def call_afresh():
        """The top kernel's value, and whether it came from the cache."""
        importlib.invalidate_caches()
        kernel = importlib.import_module("top").top
        value = kernel()
        for name in "top", "middle", "bottom":
            del sys.modules[name]
        return value, bool(kernel.stats.cache_hits)

    write("top", "100 + middle()", calls="middle")
    write("middle", "10 + bottom()", calls="bottom")
    write("bottom", 1)
    assert call_afresh() == (111, False)
    assert call_afresh() == (111, True)
    write("bottom", 2)
    assert call_afresh() == (112, False)
