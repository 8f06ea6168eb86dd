"""Simulate how stress patterns are learned, and how frequent each should be.

`__init__.pyi` lists the public names. Each is imported on first use, so that reading a file does not wait
for numba, scipy or matplotlib.
"""

from __future__ import annotations

import re
from importlib import import_module
from pathlib import Path
from typing import Any

_STUB = Path(__file__).with_suffix(".pyi").read_text(encoding="utf-8")
_HOMES = {name: module for module, name in re.findall(r"from (\S+) import \(?\s*(\w+)", _STUB)}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'stressdsl' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(shell: Any) -> None:
    """Called by `%load_ext stressdsl`, to make `%%stress` cells work."""
    import_module("stressdsl.repl.magic").register(shell)
