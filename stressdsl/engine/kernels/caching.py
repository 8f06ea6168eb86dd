"""Compiling a function with numba, and keeping the result on disk where that works."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any

from numba import njit
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps


def cached_njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Like `njit(cache=True, **options)`, except that trouble with the cache only costs a compilation."""

    def decorate(function: Callable[..., Any]) -> Any:
        compiled = njit(**options)(function)
        with suppress(RuntimeError):  # there is nowhere to write
            compiled._cache = _RepairingCache(function)
        return compiled

    return decorate


class _ChecksummedCode(CompileResultCacheImpl):
    """Damage inside the machine code would pass unpickling, and crash the process when it ran."""

    def reduce(self, compiled: Any) -> tuple[bytes, bytes]:
        payload = dumps(super().reduce(compiled))
        return sha256(payload).digest(), payload

    def rebuild(self, target_context: Any, stored: tuple[bytes, bytes]) -> Any:
        checksum, payload = stored
        if sha256(payload).digest() != checksum:
            raise ValueError("the cached code does not match its checksum")
        return super().rebuild(target_context, pickle.loads(payload))


class _RepairingCache(FunctionCache):
    _impl_class = _ChecksummedCode

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        """None tells numba to compile the function, and then to save it."""
        try:
            return super().load_overload(signature, target_context)
        except Exception:  # unpickling a damaged file can raise almost anything
            try:
                self.flush()  # saving reads the index first, so it needs a sound one
            except OSError:
                self.disable()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # such as a full disk
            super().save_overload(signature, compiled)
