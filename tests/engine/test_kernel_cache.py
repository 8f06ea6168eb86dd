import errno
import pickle
import random

import numba
import pytest

from stressdsl.analysis.optimality import bit_sets
from stressdsl.engine.kernels.caching import cached_njit
from stressdsl.engine.kernels.compiling import entry, source_digest


def test_the_key_follows_the_source_and_not_its_line_ends(tmp_path):
    digests = []
    for content in (b"BITS = 2\nTRIES = 9\n", b"BITS = 2\r\nTRIES = 9\r\n", b"BITS = 3\nTRIES = 9\n"):
        (tmp_path / "layout.py").write_bytes(content)
        digests.append(source_digest(tmp_path))
    assert digests[0] == digests[1] != digests[2]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


def triangle(n):
    total = 0
    for step in range(n + 1):
        total += step
    return total


def run_afresh():
    """What a new process would get, and whether it came from the cache."""
    compiled = cached_njit(nogil=True)(triangle)
    return compiled(100), bool(compiled.stats.cache_hits)


def with_zeroed_code(data):
    middle = len(data) // 2
    return data[:middle] + bytes(64) + data[middle + 64 :]


DAMAGE = {
    "empty": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "garbage": lambda data: random.Random(1).randbytes(len(data)),
    "another pickle": lambda data: pickle.dumps([1, 2, 3]),
    "zeros in the middle": with_zeroed_code,
}


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_rebuilt_silently(cache, capfd, recwarn, suffix, damage):
    assert run_afresh() == (5050, False)
    (file,) = cache.rglob(f"*.{suffix}")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [run_afresh(), run_afresh()] == [(5050, False), (5050, True)]
    assert capfd.readouterr() == ("", "") and not recwarn


def test_a_cache_that_cannot_be_written_is_done_without(cache, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    run_afresh()
    (index,) = cache.rglob("*.nbi")
    monkeypatch.setattr("os.replace", refuse)
    index.write_bytes(b"")
    assert run_afresh() == (5050, False)
    index.unlink()
    assert run_afresh() == (5050, False)


def test_kernels_and_the_typology_both_survive_a_damaged_cache(cache, monkeypatch):
    monkeypatch.setattr(bit_sets, "PATIENCE", -1)

    def results():
        def double(n):
            return 2 * n

        return entry(double)(4), bit_sets.CompiledWhenBusy(triangle)(1, 4)

    results()
    indexes = list(cache.rglob("*.nbi"))
    for index in indexes:
        index.write_bytes(b"")
    assert results() == (8, 10)
    assert len(indexes) == 2 and all(index.stat().st_size for index in indexes)
