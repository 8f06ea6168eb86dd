"""The languages of one theory, listed, and what follows from the list."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from stressdsl.analysis.frameworks import Ranked
from stressdsl.analysis.typology.languages import Witness
from stressdsl.analysis.typology.properties import Property, obeys_one_of
from stressdsl.analysis.typology.theory import Theory
from stressdsl.analysis.typology.winners import Winner
from stressdsl.prosody.patterns.recipes import Recipe
from stressdsl.prosody.word import Word


@dataclass(frozen=True)
class Listing:
    """Each language's winners by word, with the ways in which the theory gives it."""

    languages: Mapping[tuple[Winner, ...], Sequence[Witness]]
    grammar_count: int | None  # of rankings, or of a family's members. None in HG, or if it is too large
    contenders: Mapping[str, int] = field(default_factory=dict)


def listing_of(
    theory: Theory,
    run: int = 0,
    ties: bool = True,
    properties: Sequence[Property] = (),
    advance: Callable[[float], None] = lambda share: None,
) -> Listing:
    """Raises TooLargeToList if the typology is past a limit. `advance` is told of 1 in all."""
    space = theory.space
    tests = [(obeys_one_of(space.with_syllables(), one.constraints), one.is_obeyed) for one in properties]
    found: dict[tuple[Winner, ...], list[Witness]] = {}
    for winners, grammars in theory.search.languages(advance):
        is_kept = ties or all(len(winner.forms) == 1 for winner in winners)
        if is_kept and all(test(winners) == wanted for test, wanted in tests):
            found.setdefault(winners, []).append(_witness(theory, grammars, run))
    contenders = {word: theory.search.contender_count(place) for place, word in enumerate(space.words)}
    return Listing(found, theory.grammar_count, contenders)


def _witness(theory: Theory, grammars: Any, run: int) -> Witness:
    names = theory.space.constraint_names
    if isinstance(theory.framework, Ranked):
        return Witness(run, ercs=grammars, constraints=names)
    weights = theory.framework.weights(grammars, theory.search.base)
    return Witness(run, weights=dict(zip(names, weights.tolist(), strict=True)))


def listing_of_family(members: Sequence[Recipe], words: Sequence[Word], run: int, ties: bool) -> Listing:
    """A parametric theory: each member is a grammar, and its rule stresses every word."""
    found: dict[tuple[Winner, ...], list[Witness]] = {}
    for member in members:
        forms = [tuple(sorted(member.completed.forms(word))) for word in words]
        if ties or all(len(own) <= 1 for own in forms):
            winners = tuple(Winner(own, own, len(own)) for own in forms)
            found.setdefault(winners, []).append(Witness(run, member=member.name))
    return Listing(found, len(members))
