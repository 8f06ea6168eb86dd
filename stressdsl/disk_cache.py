"""Arrays that are kept in the user's cache folder, so that they need not be worked out again.

An entry is named by a hash of all that it depends on, and is written whole or not at all. It holds only
numbers under a checksum, so reading one runs no code. Any trouble with the cache only costs time.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from stressdsl.array_types import Array
from stressdsl.errors import StressError
from stressdsl.files import PARTIAL_PREFIX, whole_file

MOST_BYTES = 300_000_000
ARE_OURS = ("*.lexicon.npz", f"{PARTIAL_PREFIX}*")  # the folder may be one that the user chose


def folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("STRESSDSL_CACHE") or user_cache_path("stressdsl", appauthor=False))


def _path(key: str) -> Path:
    return folder() / f"{key}.lexicon.npz"


def load(key: str) -> dict[str, Array] | None:
    """None if there is no such entry, or if it is damaged."""
    try:
        with open(_path(key), "rb") as file, np.load(file, allow_pickle=False) as stored:
            arrays = dict(stored)
    except Exception:  # a damaged archive can raise almost anything
        return None
    with suppress(OSError):
        os.utime(_path(key))
    return arrays


def save(key: str, arrays: Mapping[str, Array]) -> None:
    """Also removes the entries that have gone longest unused, if there is no room for them."""
    with suppress(OSError, RuntimeError, StressError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)  # the user's data stay the user's
        with whole_file(_path(key), "wb") as file:
            np.savez(file, allow_pickle=False, **arrays)
        entries = [(path.stat(), path) for pattern in ARE_OURS for path in folder().glob(pattern)]
        room = MOST_BYTES
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
            room -= status.st_size
            if room < 0:
                path.unlink(missing_ok=True)
