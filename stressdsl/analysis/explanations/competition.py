"""What a grammar picks, and why a form loses."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from stressdsl import limits
from stressdsl.analysis.serial.probabilities import OutputChances
from stressdsl.analysis.tableau import chosen_row, tableau
from stressdsl.errors import StressError
from stressdsl.lattice.paths import log_mass
from stressdsl.model import Grammar, Model
from stressdsl.prosody.directional import refuse_weighted, weights_by_column
from stressdsl.prosody.optima import WinnersOf
from stressdsl.prosody.patterns.recipes import Forms
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.tableaux import TableauRow
from stressdsl.prosody.word import Word
from stressdsl.result import Result, Tables, attributes, plain

TIES_KEPT = 4
_TOLERANCE = 1e-9


@dataclass(frozen=True)
class ComparativeTableau(Result):
    """The best candidate that has a form, against the best one that has another."""

    word: str
    constraints: tuple[str, ...]
    grammar: Grammar
    candidate: TableauRow
    rival: TableauRow
    probability: float | None  # in MaxEnt, of the candidate's overt form over all its parses

    @property
    def excess(self) -> tuple[float, ...]:
        """By constraint, how many more violations the candidate has than its rival.

        For a directional constraint, that is at the first place where the two differ.
        """
        return tuple(self.candidate.excess(self.rival))

    @property
    def deciding_stratum(self) -> int | None:
        """The highest one that tells the two apart; None if they tie. Weights are one stratum."""
        margins = np.array(self.grammar.strata) @ self.excess
        return next((place for place, margin in enumerate(margins) if abs(margin) > _TOLERANCE), None)

    @property
    def margin(self) -> float:
        """By how much the candidate loses there: negative if it wins, and 0 in a tie."""
        place = self.deciding_stratum
        return 0.0 if place is None else float(np.dot(self.grammar.strata[place], self.excess))

    @property
    def is_bounded(self) -> bool:
        """Whether the rival is better on some constraint and worse on none."""
        return min(self.excess, default=0) >= 0 and any(self.excess)

    def tables(self) -> Tables:
        rows = list(zip(self.constraints, self.candidate.violations, self.rival.violations, strict=True))
        return {
            "violations": lambda: (
                {"constraint": c, "candidate": own, "rival": other} for c, own, other in rows
            )
        }

    def to_json(self) -> dict[str, Any]:
        return plain(self) | attributes(self, "margin", "is_bounded")


class Winners(Result, dict[str, tuple[str, ...]]):
    """By word, the overt forms that win."""

    def tables(self) -> Tables:
        return {"winners": lambda: ({"word": word, "form": form} for word in self for form in self[word])}


def winners(model: Model, grammar: Grammar) -> Winners:
    """For each word, the overt forms of its most harmonic candidates: the first four, if more tie."""
    if not grammar.ranked:
        refuse_weighted(model.space.constraints, grammar.weights)
    best = WinnersOf(model.space, grammar.strata)
    return Winners((word.name, tuple(islice(best.forms(word), TIES_KEPT))) for word in model.space.inputs)


def agrees(best: tuple[str, ...], forms: Forms) -> bool:
    """Whether a word's winners are all among a pattern's likeliest forms for it, if it gives any."""
    return all(forms.get(form, 0.0) == max(forms.values(), default=0.0) for form in best)


def form_probability(space: Space, word: str, form: str, grammar: Grammar) -> float:
    """In MaxEnt, summed over the form's parses."""
    number = space.numbers[word]
    if space.is_serial:
        return OutputChances(space, number, grammar.weights).by_form()[form]
    weights = weights_by_column(space.constraints, space.lattices, grammar.weights)
    own = log_mass(space.lattices, number, weights, space.encode(number, form))
    return math.exp(own - log_mass(space.lattices, number, weights))


def why(model: Model, word: Word, form: str, grammar: Grammar) -> ComparativeTableau:
    """Why the word does or does not get this form, which may also be a parse with its feet."""
    space = model.space.of_word(word)
    overt, parse = space.overt_and_parse(0, form)
    candidate = chosen_row(space, grammar, form)
    probability = None if grammar.ranked else form_probability(space, word.name, overt, grammar)
    for top in (100, limits.TABLEAU_ROWS):
        for row in tableau(model, word, grammar, top=top).rows:
            if row.parse != parse if parse else row.overt != overt:
                return ComparativeTableau(word.name, model.constraints, grammar, candidate, row, probability)
    raise StressError(f"{form} has no rival among the candidates of {word}")
