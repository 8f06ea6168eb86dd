"""How a user's table was read, for every command to show."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class LeftOut:
    """The rows of a table that were left out for one cause."""

    cause: str
    lines: tuple[int, ...]


@dataclass(frozen=True)
class ReadSummary:
    """How a table was read, so that a user can check it."""

    file: str
    rows: int  # those that were read
    used: Mapping[str, str] = field(default_factory=dict)  # columns, by the setting that names each
    ignored: tuple[str, ...] = ()  # columns
    left_out: tuple[LeftOut, ...] = ()
    constraints: tuple[str, ...] = ()
    primary_digit: int | None = None  # where stress is written in digits
    zeros_restored: int = 0  # in so many rows
    signs_changed: bool = False
    proportions: bool = False  # the frequencies are not counts
    vowels: tuple[str, ...] = ()  # of its transcriptions, with any syllabic consonants
    notes: tuple[str, ...] = ()  # other conventions that were applied
