from hdarepro.numerics.compiled import compiled


def test_a_kernel_runs_where_numba_has_no_folder_for_its_cache(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])

    @compiled()
    def double(x):
        return 2 * x

    assert double(21) == 42
    assert double.signatures
