"""A pattern at work: its forms for any words, and how it derives one of them step by step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from stressdsl.model import Pattern
from stressdsl.prosody.patterns.recipes import Forms, Like, Recipe
from stressdsl.prosody.word import Word
from stressdsl.result import Result, Tables


@dataclass(frozen=True)
class Stage:
    """A word's parses after one step of a pattern."""

    step: str  # as it is written in the pattern
    outcomes: Forms  # parses so far, with extrametrical syllables in angle brackets; empty if unattested
    depth: int = 0  # how many `like` steps it is inside


@dataclass(frozen=True)
class Derivation(Result):
    """How a pattern's steps give a word its stress."""

    pattern: str
    word: str
    stages: tuple[Stage, ...]
    forms: Forms

    def tables(self) -> Tables:
        return {
            "stages": lambda: (
                {"step": stage.step, "depth": stage.depth, "parse": parse, "probability": share}
                for stage in self.stages
                for parse, share in stage.outcomes.items()
            )
        }


def applied(recipe: Recipe, words: Iterable[Word]) -> Pattern:
    """The recipe's forms for these words, which need not be the model's. They are not checked against GEN."""
    return Pattern(recipe.name, {word.name: recipe.forms(word) for word in words}, recipe.span)


def derive(recipe: Recipe, word: Word) -> Derivation:
    """Each step that applies to the word, with what the word then looks like."""
    return Derivation(recipe.name, word.name, tuple(_stages(recipe, word, 0)), recipe.forms(word))


def _stages(recipe: Recipe, word: Word, depth: int) -> Iterator[Stage]:
    for instruction, outcomes in recipe.derivation(word):
        action, step = instruction.action, " ".join(instruction.span.text.split())
        if isinstance(action, Like):
            yield from _stages(
                action.recipe, word.backwards() if action.change == "mirror" else word, depth + 1
            )
            step = f"{action.change or 'like'} {action.recipe.name}"
        shares: dict[str, float] = {}
        for outcome, share in outcomes:
            if outcome is not None:
                shares[str(outcome)] = shares.get(str(outcome), 0.0) + share
        yield Stage(step, shares, depth)
