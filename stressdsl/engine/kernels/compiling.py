"""The numba settings that all kernels share."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

from stressdsl.engine.kernels.caching import cached_njit
from stressdsl.engine.kernels.linking import InnerCompiler, KernelCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime, passing an array costs no atomic reference count.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": InnerCompiler}


def source_digest(folder: Path) -> str:
    """A hash of the folder's source, whatever its line ends."""
    sources = (path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.py")))
    return hashlib.sha256("".join(sources).encode()).hexdigest()[:12]


# Kernels freeze the constants that they read. They import none from outside this folder (CI checks that),
# so this changes whenever anything compiled does.
SOURCE_DIGEST = source_digest(Path(__file__).parent)


def inlined(function: Function) -> Function:
    """For the hot path, where passing tuples of arrays would cost more than the work."""
    return cast(Function, njit(forceinline=True, **_INNER)(function))


def called(function: Function) -> Function:
    return cast(Function, njit(**_INNER)(function))


def entry(function: Function) -> Any:
    """A kernel that Python calls, cached on disk if there is anywhere to write."""
    # Numba checks only the kernel's own file for changes, but names the cache after the function.
    function.__qualname__ += f"_{SOURCE_DIGEST}"
    return cached_njit(pipeline_class=KernelCompiler, **_OPTIONS)(function)
