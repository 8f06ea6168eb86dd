import numba

from stressdsl.engine.compile_progress import NOTICE, showing_compilation
from stressdsl.engine.kernels.compiling import called, entry


def ours(function):
    function.__module__ = "stressdsl.engine"
    return function


@called
def doubled(n):
    return 2 * n


@called
def quadrupled(n):
    return doubled(doubled(n))


def test_compiling_is_announced_once_and_counted_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    @entry
    @ours
    def kernel(n):
        return quadrupled(n) + 1

    told = []
    with showing_compilation(lambda *report: told.append(report)):
        assert [kernel(3), kernel(4)] == [13, 17]
    assert told == [(NOTICE, 0, 0), *(("Compiling, part 1", done, 4) for done in (0, 1, 2, 4))]
