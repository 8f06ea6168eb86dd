"""Random streams that depend only on a key and a trial's number, never on who runs the trial."""

from __future__ import annotations

import hashlib
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from stressdsl.engine.kernels.random import GOLDEN, mixed


def digest(*parts: object) -> str:
    """A fingerprint of arrays and of values that have an exact repr."""
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
        hashed.update(b"\0")
    return hashed.hexdigest()


def streams(key: str, purpose: object, numbers: range) -> NDArray[np.uint64]:
    """One SFC64 state for each number. Each word is a SplitMix64 output, under a seed of its own."""
    seeds = np.frombuffer(bytes.fromhex(digest(key, purpose)), dtype="<u8")
    steps = np.arange(numbers.start, numbers.stop, dtype=np.uint64)[:, None] * GOLDEN
    return cast(Any, mixed).py_func(seeds + steps)
