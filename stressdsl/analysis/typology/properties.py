"""Selecting a typology's languages by a property: a constraint that their winners never violate."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from stressdsl.analysis.typology.winners import Winner
from stressdsl.errors import StressError
from stressdsl.prosody.constraints.terms import Constraint
from stressdsl.prosody.notation import read_parse
from stressdsl.prosody.spaces import StressSpace
from stressdsl.prosody.word import Word


class Property(NamedTuple):
    """That a language never violates some one of these constraints; or else that it violates each."""

    constraints: Sequence[Constraint]
    is_obeyed: bool


def obeys_one_of(space: StressSpace, wanted: Sequence[Constraint]) -> Callable[[Sequence[Winner]], bool]:
    """A test of a language's winners, by word. The constraints need not be in `con`."""

    @cache
    def obeys(number: int, word: Word, winner: Winner) -> bool:
        if winner.parse_count > len(winner.parses):
            raise StressError(
                f"{winner.parse_count:,} candidates of {word} tie in one language, too many to "
                "test a property on",
                hint="Add constraints that tell them apart, or leave out the languages with ties.",
            )
        parses = (space.syllables(word, read_parse(parse)) for parse in winner.parses)
        return not (wanted[number].applies_to(word) and any(map(wanted[number].violations, parses)))

    def test(winners: Sequence[Winner]) -> bool:
        pairs = list(zip(space.inputs, winners, strict=True))
        return any(all(obeys(number, *pair) for pair in pairs) for number in range(len(wanted)))

    return test
