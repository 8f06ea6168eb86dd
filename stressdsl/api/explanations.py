"""Explanations of one model: where violations fall, how a form is derived, and why it wins or loses."""

from __future__ import annotations

from collections.abc import Sequence

from stressdsl.analysis.explanations import competition, derivation, difference
from stressdsl.analysis.explanations import marks as marking
from stressdsl.analysis.explanations.competition import ComparativeTableau, Winners
from stressdsl.analysis.explanations.derivation import Derivation
from stressdsl.analysis.explanations.difference import Difference
from stressdsl.analysis.explanations.marks import Marking
from stressdsl.analysis.serial.tableau import SerialComparison, serial_why
from stressdsl.api.arguments import takes_model
from stressdsl.errors import StressError
from stressdsl.language.lookup import GivenGrammar, Lookup
from stressdsl.model import Model, Pattern
from stressdsl.prosody.notation import roles_of


@takes_model
def marks(model: Model, parse: str, word: str | None = None, constraints: str | None = None) -> Marking:
    """Where each violation falls. The word is all light unless given, and the parse need not be a candidate.

    `constraints` are names, or a definition such as `*[stressed #]`; by default, all that take part.
    """
    space, names = model.space.with_syllables("to mark", "`tableau` shows their violations."), Lookup(model)
    roles = roles_of(parse)
    own = names.word(word or "L" * len(roles))
    chosen = space.constraints if constraints is None else names.constraints(constraints)
    return marking.marks(space, own, roles, chosen)


@takes_model
def derive(model: Model, pattern: str, word: str) -> Derivation:
    """Each step of the pattern that applies to the word, with what the word then looks like."""
    names = Lookup(model)
    return derivation.derive(names.recipe(pattern), names.word(word))


@takes_model
def diff(model: Model, first: str, second: str) -> Difference:
    """The model's words that the patterns treat differently, with the share of data that tells them apart."""
    names = Lookup(model)
    return difference.diff(model, names.recipe(first), names.recipe(second))


@takes_model
def winners(model: Model, grammar: GivenGrammar) -> Winners:
    """For each word, the overt forms of its most harmonic candidates: the first four, if more tie."""
    return competition.winners(model, Lookup(model).grammar(grammar))


@takes_model
def why(model: Model, word: str, form: str, grammar: GivenGrammar) -> ComparativeTableau | SerialComparison:
    """Why the word does or does not get this form, which may also be a parse with its feet.

    Under a serial GEN, the answer is the form's best derivation, with a rival at each step.
    """
    names = Lookup(model)
    chosen = names.grammar(grammar)
    explain = serial_why if model.space.is_serial else competition.why
    return explain(model, names.word(word), form, chosen)


def forms_of(model: Model, patterns: Sequence[str] = (), words: Sequence[str] = ()) -> list[Pattern]:
    """What these patterns, families or groups give these words. Either list defaults to the model's own."""
    names = Lookup(model)
    recipes = (
        [one for text in patterns for one in names.recipes(text)] if patterns else names.chosen_recipes()
    )
    inputs = list(map(names.word, words)) or model.space.inputs
    return [derivation.applied(recipe, inputs) for recipe in recipes]


def forms_of_one(model: Model, pattern: str, words: Sequence[str] = ()) -> Pattern:
    """The same for a name that must stand for just one pattern."""
    names = Lookup(model)
    return derivation.applied(names.recipe(pattern), list(map(names.word, words)) or model.space.inputs)


def words_gone_wrong(model: Model, pattern: Pattern, grammar: GivenGrammar) -> list[str]:
    """The words whose winners are not the pattern's, the commonest first."""
    best = winners(model, grammar)
    by_frequency = sorted(zip(model.words, model.frequencies, strict=True), key=lambda entry: -entry[1])
    return [word for word, _ in by_frequency if not competition.agrees(best[word], pattern.forms[word])]


def is_word(model: Model, text: str) -> bool:
    """Whether the text names a word, and not a pattern."""
    names = Lookup(model)
    try:
        names.word(text)
    except StressError:
        return False
    return text not in names.declared("pattern")
