"""What a user can state about a table of words."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum

from stressdsl.errors import StressError, suggest
from stressdsl.formats.tables.delimited import DecimalMark
from stressdsl.formats.tables.headings import ColumnName
from stressdsl.formats.tables.refusals import Skip
from stressdsl.phrases import quoted
from stressdsl.prosody.phones import HEAVY_IF, Phonotactics, StressNotation


class RootPlace(Enum):
    """Which of a word's morphemes is its root, where no column says."""

    FIRST = 0
    LAST = -1


@dataclass(frozen=True)
class WordOptions:
    """None is what has not been stated. The fields are the settings of `table`, where those have a name."""

    letters: str
    form: ColumnName | None = None
    count: ColumnName | None = None
    item: ColumnName | None = None
    tags: tuple[ColumnName, ...] = ()
    numbers: tuple[str, ...] = ()  # the columns that constraints multiply by
    morphemes: ColumnName | None = None
    root: ColumnName | RootPlace | None = None
    needs_morphemes: bool = False  # whether the model asks about them
    weights: ColumnName | None = None
    transcription: ColumnName | None = None
    syllables: ColumnName | None = None
    stress: StressNotation | None = None
    primary_digit: int = 1
    heavy_if: tuple[str, ...] | None = None
    phonotactics: Phonotactics = field(default_factory=Phonotactics)
    decimal: DecimalMark | None = None
    skip: Skip = False

    def __post_init__(self) -> None:
        if self.primary_digit not in (1, 2):
            raise StressError(f"the digit for primary stress is 1 or 2, not {self.primary_digit}")
        for name in self.heavy_if or ():
            if name not in HEAVY_IF:
                hint = suggest(name, HEAVY_IF) or f"A syllable can be heavy if {', '.join(HEAVY_IF)}."
                raise StressError(f"{quoted(name)} is not something that makes a syllable heavy", hint=hint)
        if self.heavy_if and not {"L", "H"} <= set(self.letters):
            raise StressError("reading weight from a transcription needs the syllable types L and H")
