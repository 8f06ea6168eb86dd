"""Constraints applied to one parse, with the place of each violation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from stressdsl.errors import StressError
from stressdsl.prosody.constraints.placing import Edge, place_of, syllable_at
from stressdsl.prosody.constraints.terms import Constraint, Mark
from stressdsl.prosody.notation import parse_text
from stressdsl.prosody.spaces import StressSpace
from stressdsl.prosody.syllables import Role
from stressdsl.prosody.word import Word
from stressdsl.result import Result, Tables, attributes


@dataclass(frozen=True)
class Marking(Result):
    """One parse's violations, and the syllables on which they fall."""

    word: str
    shape: str  # the letter of each syllable
    parse: str
    marks: dict[str, tuple[Mark, ...]]  # by constraint
    why_no_candidate: str | None = None
    directions: dict[str, Edge] = field(default_factory=dict)  # of the constraints that have one

    def lies_on(self, constraint: str, mark: Mark) -> int | None:
        """For a directional constraint, the mark's syllable that is reached last, counted from 1."""
        edge, length = self.directions.get(constraint), len(self.shape)
        return syllable_at(place_of(mark.start, mark.end, length, edge), length, edge) if edge else None

    @property
    def violations(self) -> dict[str, float]:
        return {name: sum(mark.violations for mark in found) for name, found in self.marks.items()}

    def tables(self) -> Tables:
        return {
            "marks": lambda: (
                {"constraint": name}
                | one._asdict()
                | ({"syllable": self.lies_on(name, one)} if self.directions else {})
                for name, own in self.marks.items()
                for one in own
            )
        }

    def to_json(self) -> dict[str, Any]:
        return attributes(self, "word", "parse", "violations", "why_no_candidate") | {
            "marks": list(self.tables()["marks"]())
        }


def marks(
    space: StressSpace, word: Word, roles: Sequence[Role], constraints: Sequence[Constraint]
) -> Marking:
    """Where each constraint is violated in the parse with these roles, which need not be a candidate."""
    if word.length != len(roles):
        raise StressError(
            f"the parse {parse_text(roles)} has {len(roles)} syllables, and the word {word} has {word.length}"
        )
    syllables = space.syllables(word, roles)
    found = {one.name: tuple(one.marks(syllables)) if one.applies_to(word) else () for one in constraints}
    directions = {one.name: one.direction for one in constraints if one.direction}
    why = space.why_no_candidate(word, roles)
    if why and space.is_serial and not any(role != Role() for role in roles):
        why = None  # every derivation starts from the bare word
    return Marking(word.name, word.shape, parse_text(roles), found, why, directions)
