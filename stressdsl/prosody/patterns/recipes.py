"""Patterns: recipes that give each word its overt forms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np

from stressdsl.errors import Span, StressError
from stressdsl.lattice.paths import forms_of, optimal_arcs
from stressdsl.prosody.notation import MORA_MARKS, read_parse, split_form
from stressdsl.prosody.patterns.steps import Draft, Sought, Step, Stress, flipped
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.word import Word

Forms = Mapping[str, float]  # a word's overt forms with their probabilities, likeliest first
Outcomes = list[tuple[Draft | str, float]]
TIES_SHOWN = 6


@dataclass(frozen=True, eq=False)
class Listed:
    """Forms that are given outright, by the word's name."""

    forms: Mapping[str, Forms]
    spans: Mapping[str, Span] = field(default_factory=dict)
    counts: Mapping[str, float] | None = None  # how often each word was observed, if that is given with them


@dataclass(frozen=True, eq=False)
class WinnersOf:
    """What is best under the first weights, then among those under the next, and so on."""

    space: Space
    strata: tuple[tuple[float, ...], ...]

    @cached_property
    def _optimal(self) -> np.ndarray:
        return optimal_arcs(self.space.lattices, map(np.array, self.strata))

    def forms(self, word: Word) -> Iterator[str]:
        if not self.space.has(word):
            yield from WinnersOf(self.space.of_word(word), self.strata).forms(word)
            return
        number, lattices = self.space.numbers[word.name], self.space.lattices
        arcs = lattices.arcs_of(number)
        optimal = np.flatnonzero(self._optimal[arcs.start : arcs.stop]) + arcs.start
        yield from (self.space.decode(number, labels) for labels in forms_of(lattices, number, optimal))


@dataclass(frozen=True)
class Like:
    """The step that follows another pattern, perhaps with its feet flipped or the word reversed."""

    recipe: Recipe
    change: Literal["flip", "mirror"] | None = None


@dataclass(frozen=True)
class Instruction:
    """One step of a pattern, and the words that it applies to."""

    action: Step | Listed | WinnersOf | Like
    span: Span
    lengths: frozenset[int] | None = None


@dataclass(frozen=True, eq=False)
class Recipe:
    """The steps that give any word its stress."""

    name: str
    instructions: tuple[Instruction, ...]
    space: Space
    span: Span
    _results: dict[Word, Outcomes] = field(default_factory=dict, repr=False)

    @cached_property
    def steps(self) -> Hashable | None:
        """If it has only steps, then with its space they decide its forms."""
        steps = tuple((one.action, one.lengths) for one in self.instructions)
        return steps if steps and all(isinstance(action, Step) for action, _ in steps) else None

    def derivation(self, word: Word) -> Iterator[tuple[Instruction, Outcomes]]:
        """Each instruction that applies to the word, and what the word then looks like."""
        outcomes: Outcomes = []
        length = word.length or len(word.name)
        for instruction in self.instructions:
            if instruction.lengths is None or length in instruction.lengths:
                outcomes = self._follow(instruction, word, outcomes)
                yield instruction, outcomes

    def outcomes(self, word: Word) -> Outcomes:
        """What the word looks like after the last instruction, with the probability of each outcome."""
        if word not in self._results:
            stages = [outcomes for _, outcomes in self.derivation(word)]
            self._results[word] = stages[-1] if stages else []
        return self._results[word]

    def forms(self, word: Word, *, as_heard: bool = True) -> Forms:
        """Empty if the recipe says nothing of the word."""
        shares: dict[str, float] = defaultdict(float)
        for outcome, share in self.outcomes(word):
            form = self._form(outcome)
            shares[self.space.heard(word, form) if as_heard else form] += share
        return dict(sorted(shares.items(), key=lambda entry: -entry[1]))

    @property
    def counts(self) -> Mapping[str, float] | None:
        """By word, those that its last listing with counts gives, or that of a pattern it starts from."""
        for instruction in reversed(self.instructions):
            action = instruction.action
            if isinstance(action, Listed) and action.counts is not None and instruction.lengths is None:
                return action.counts
            if isinstance(action, Like) and action.change != "mirror" and instruction.lengths is None:
                return action.recipe.counts
        return None

    def place_of(self, word: Word) -> Span:
        """Where to point when the word's form is at fault."""
        listings = [step.action for step in self.instructions if isinstance(step.action, Listed)]
        return next((listed.spans[word.name] for listed in listings if word.name in listed.spans), self.span)

    def _form(self, outcome: Draft | str) -> str:
        if isinstance(outcome, str):
            return outcome
        form = "".join(
            f"{level}{MORA_MARKS[outcome.moras.get(place, 0)]}" for place, level in enumerate(outcome.stress)
        )
        return form if self.space.with_syllables().gen.one_primary else form.replace("2", "1")

    def _follow(self, instruction: Instruction, word: Word, outcomes: Outcomes) -> Outcomes:
        action = instruction.action
        if isinstance(action, Listed):
            name = (
                word.name if word.name in action.forms else next(filter(action.forms.get, word.listed_as), "")
            )
            return list(action.forms[name].items()) if name in action.forms else outcomes
        if isinstance(action, WinnersOf):
            return [(self._sole_winner(action, word, instruction.span), 1.0)]
        if isinstance(action, Like):
            if action.change == "mirror":
                mirrored = action.recipe.forms(word.backwards(), as_heard=False)
                return [("".join(split_form(form)[::-1]), share) for form, share in mirrored.items()]
            if action.change == "flip":
                unflipped = action.recipe.forms(word, as_heard=False)
                return [(flipped(form), share) for form, share in unflipped.items()]
            return action.recipe.outcomes(word)
        drafts = self._drafts(word, outcomes)
        for draft, _ in drafts:
            action.apply(draft)
        return list(drafts)

    def _drafts(self, word: Word, outcomes: Outcomes) -> list[tuple[Draft, float]]:
        """Fresh copies of the outcomes so far, for the next step to work on."""
        so_far = outcomes or [("0" * word.length, 1.0)]
        return [(self._draft(word, outcome), share) for outcome, share in so_far]

    def _draft(self, word: Word, outcome: Draft | str) -> Draft:
        if isinstance(outcome, Draft):
            return outcome.copy()
        if outcome.isdigit():
            return Draft(word.syllables, list(map(int, outcome)))
        roles = read_parse(outcome)
        moras = {place: role.moras for place, role in enumerate(roles) if role.moras}
        return Draft(word.syllables, [role.stress for role in roles], moras=moras)

    def _sole_winner(self, winners: WinnersOf, word: Word, span: Span) -> str:
        forms = list(islice(winners.forms(word), TIES_SHOWN + 1))
        if len(forms) > 1:
            shown = ", ".join(forms[:TIES_SHOWN]) + (" and more" if len(forms) > TIES_SHOWN else "")
            raise StressError(
                f"in `{self.name}` the word {word} has no single winner: {shown} tie",
                span,
                "Add a constraint that tells them apart.",
            )
        return forms[0]

    @cached_property
    def idle_steps(self) -> tuple[set[int], set[int]]:
        """The places of steps that change no word, and of steps with an alternative that no word takes."""
        return self.space.remembered(self.steps and ("idle", self.steps), self._find_idle_steps)

    def _find_idle_steps(self) -> tuple[set[int], set[int]]:
        places = {id(one): place for place, one in enumerate(self.instructions)}
        idle = {place for place, one in enumerate(self.instructions) if isinstance(one.action, Step)}
        unused = {
            (place, choice)
            for place, one in enumerate(self.instructions)
            if isinstance(one.action, Stress)
            for choice, target in enumerate(one.action.targets[:-1])
            if isinstance(target, Sought)
        }
        for word in self.space.inputs:
            before: Outcomes = []
            for instruction, outcomes in self.derivation(word) if idle or unused else ():
                place = places[id(instruction)]
                if place in idle or unused:
                    drafts = self._drafts(word, before)
                    if drafts != outcomes:
                        idle.discard(place)
                    if isinstance(instruction.action, Stress):
                        unused -= {(place, instruction.action.choice(draft)[0]) for draft, _ in drafts}
                before = outcomes
        return idle, {place for place, _ in unused}
