"""A data file as text."""

from __future__ import annotations

from pathlib import Path

from stressdsl.errors import Source, StressError
from stressdsl.files import decoded, read_bytes

MAX_BYTES = 32_000_000
MAX_LINES = 1_000_000


def read_source(path: Path) -> Source:
    return source_of(read_bytes(path, MAX_BYTES), path)


def source_of(data: bytes, path: Path) -> Source:
    source = decoded(data, str(path))
    if source.text.count("\n") > MAX_LINES:
        raise StressError(f"{path} is longer than the limit of {MAX_LINES:,} lines")
    if not source.text.strip():
        raise StressError(f"{path} is empty")
    return source
