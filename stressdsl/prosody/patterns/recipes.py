"""Patterns: recipes that give each word its overt forms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Literal

from stressdsl.errors import Span, StressError
from stressdsl.prosody.notation import MORA_MARKS, read_parse, split_form
from stressdsl.prosody.optima import WinnersOf as WinnersOf
from stressdsl.prosody.patterns.restrictions import Matching
from stressdsl.prosody.patterns.steps import Draft, Sought, Step, Stress, Unattested, flipped
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.word import Word

Forms = Mapping[str, float]  # a word's overt forms with their probabilities, likeliest first
Outcome = Draft | str | None  # None where the language lacks the word
Outcomes = list[tuple[Outcome, float]]
Change = Literal["flip", "mirror", "complete"]
LACKING: Outcomes = [(None, 1.0)]
TIES_SHOWN = 6
MOST_VARIANTS = 5000  # of one word
WORDS_KEPT = 64  # by each recipe, since the patterns that follow it may ask for one word many times


@dataclass(frozen=True, eq=False)
class Listed:
    """Forms that are given outright, by the word's name."""

    forms: Mapping[str, Forms]
    spans: Mapping[str, Span] = field(default_factory=dict)
    counts: Mapping[str, float] | None = None  # how often each word was observed, if that is given with them
    lacked: frozenset[str] = frozenset()  # the words that are listed as having no form


@dataclass(frozen=True)
class Like:
    """The step that follows another pattern, perhaps flipped, reversed or completed."""

    recipe: Recipe
    change: Change | None = None


@dataclass(frozen=True)
class Instruction:
    """One step of a pattern, and the words that it applies to."""

    action: Step | Listed | WinnersOf | Like
    span: Span
    lengths: frozenset[int] | None = None
    matching: tuple[Matching, ...] = ()
    manner: Literal["optionally", "repeatedly"] | None = None

    @property
    def always_applies(self) -> bool:
        return self.lengths is None and not self.matching and self.manner != "optionally"

    def fits(self, draft: Draft) -> bool:
        return all(one.holds(draft) for one in self.matching)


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

        def spelled_out(action: Hashable) -> Hashable:
            return (action.recipe.steps, action.change) if isinstance(action, Like) else action

        if not (self.instructions and self.has_only_steps):
            return None
        return tuple(
            (spelled_out(one.action), one.lengths, one.matching, one.manner) for one in self.instructions
        )

    @cached_property
    def has_only_steps(self) -> bool:
        """Whether it and the patterns that it follows go by a word's syllables alone, and not by its name."""
        return all(
            one.action.recipe.has_only_steps if isinstance(one.action, Like) else isinstance(one.action, Step)
            for one in self.instructions
        )

    @cached_property
    def completed(self) -> Recipe:
        """Without its `unattested` steps, so that the others also stress the words that it lacks."""
        kept = []
        for one in self.instructions:
            if isinstance(one.action, Like):
                kept.append(replace(one, action=replace(one.action, recipe=one.action.recipe.completed)))
            elif not isinstance(one.action, Unattested):
                kept.append(one)
        return (
            self if tuple(kept) == self.instructions else Recipe(self.name, (*kept,), self.space, self.span)
        )

    @cached_property
    def _varies_freely(self) -> bool:
        """Whether its steps give variants. These are equally likely, however many ways lead to each."""
        return any(
            one.manner == "optionally"
            or (isinstance(one.action, Step) and one.action.varies)
            or (isinstance(one.action, Like) and one.action.recipe._varies_freely)
            for one in self.instructions
        )

    def derivation(self, word: Word) -> Iterator[tuple[Instruction, Outcomes]]:
        """Each instruction that applies to the word, and what the word then looks like."""
        outcomes: Outcomes = []
        for instruction in self.instructions:
            if (after := self._follow(instruction, word, outcomes)) is not None:
                outcomes = after
                yield instruction, outcomes

    def outcomes(self, word: Word) -> Outcomes:
        """What the word looks like after the last instruction, with the probability of each outcome."""
        if word not in self._results:
            stages = [outcomes for _, outcomes in self.derivation(word)]
            if len(self._results) >= WORDS_KEPT:
                self._results.clear()
            self._results[word] = stages[-1] if stages else []
        return self._results[word]

    def lacks(self, word: Word) -> bool:
        """Whether it says that the language has no such word."""
        return self.outcomes(word) == LACKING

    def forms(self, word: Word, *, as_heard: bool = True) -> Forms:
        """Empty if the language lacks the word, or if the recipe says nothing of it."""
        shares: dict[str, float] = defaultdict(float)
        for outcome, share in self.outcomes(word):
            if outcome is not None:
                form = self._form(outcome)
                shares[self.space.heard(word, form) if as_heard else form] += share
        return dict(sorted(shares.items(), key=lambda entry: -entry[1]))

    @property
    def counts(self) -> Mapping[str, float] | None:
        """By word, those that its last listing with counts gives, or that of a pattern it starts from."""
        for instruction in reversed(self.instructions):
            action = instruction.action
            if isinstance(action, Listed) and action.counts is not None and instruction.always_applies:
                return action.counts
            if isinstance(action, Like) and action.change != "mirror" and instruction.always_applies:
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

    def _follow(self, instruction: Instruction, word: Word, outcomes: Outcomes) -> Outcomes | None:
        """What the word looks like after the instruction, or None if that does not apply to it."""
        if instruction.lengths is not None and (word.length or len(word.name)) not in instruction.lengths:
            return None
        if not (instruction.matching or instruction.manner or isinstance(instruction.action, Step)):
            found = self._replacement(instruction, word)
            return found if found or isinstance(instruction.action, Like) else outcomes
        after: Outcomes = []
        applied = False
        for outcome, share in outcomes or [("0" * word.length, 1.0)]:
            if outcome is None or not instruction.fits(draft := self._draft(word, outcome)):
                after.append((outcome, share))
                continue
            applied = True
            results = self._results_of(instruction, word, draft) or LACKING
            if instruction.manner == "optionally":
                results = _distinct([(self._draft(word, outcome), 1.0), *results])
            total = sum(weight for _, weight in results)
            after += [(result, share * weight / total) for result, weight in results]
            if len(after) > MOST_VARIANTS:
                raise StressError(
                    f"in `{self.name}` this step gives the word {word} more than {MOST_VARIANTS:,} variants",
                    instruction.span,
                    "Use shorter words.",
                )
        if not applied:
            return None
        after = _merged(_attested(after))
        if len(after) > 1 and self._varies_freely and len({share for _, share in outcomes}) <= 1:
            return [(outcome, 1 / len(after)) for outcome, _ in after]
        return after

    def _results_of(self, instruction: Instruction, word: Word, draft: Draft) -> Outcomes:
        """With weights that need not add up to 1."""
        action = instruction.action
        if not isinstance(action, Step):
            return self._replacement(instruction, word) or [(draft, 1.0)]
        if instruction.manner == "repeatedly":
            return [(self._settled(action, instruction, word, draft), 1.0)]
        results: Outcomes = [(result, 1.0) for result in islice(action.results(draft), MOST_VARIANTS + 1)]
        return results if len(results) > MOST_VARIANTS else _distinct(results)

    def _settled(self, step: Step, instruction: Instruction, word: Word, draft: Draft) -> Draft:
        """Applies the step for as long as it fits the word and changes it."""
        states = [draft.state]
        while instruction.fits(draft):
            (draft,) = step.results(draft)
            if draft.state == states[-1]:
                break
            if draft.state in states:
                raise StressError(
                    f"in `{self.name}` this step never finishes with the word {word}: it undoes its own work",
                    instruction.span,
                    "Leave out `repeatedly`, or say when to stop with `unless`.",
                )
            states.append(draft.state)
        return draft

    def _replacement(self, instruction: Instruction, word: Word) -> Outcomes:
        """The outcomes of an instruction that starts afresh. Empty if it says nothing of the word."""
        action = instruction.action
        if isinstance(action, Listed):
            name = word.name
            if name not in action.forms:
                name = next((one for one in word.listed_as if one in action.forms), name)
            return LACKING if name in action.lacked else list(action.forms.get(name, {}).items())
        if isinstance(action, WinnersOf):
            return [(self._sole_winner(action, word, instruction.span), 1.0)]
        assert isinstance(action, Like)
        seen = word.backwards() if action.change == "mirror" else word
        if action.change not in ("mirror", "flip") or action.recipe.lacks(seen):
            return action.recipe.outcomes(seen)
        forms = action.recipe.forms(seen, as_heard=False).items()
        if action.change == "mirror":
            return [("".join(split_form(form)[::-1]), share) for form, share in forms]
        return [(flipped(form), share) for form, share in forms]

    def _drafts(self, word: Word, outcomes: Outcomes) -> list[tuple[Draft, float]]:
        """Fresh copies of the outcomes so far."""
        so_far = outcomes or [("0" * word.length, 1.0)]
        return [(self._draft(word, outcome), share) for outcome, share in so_far if outcome is not None]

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
                f"in `{self.name}` the word {word} has no single winner, because {shown} tie",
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
                    if drafts != outcomes and before != LACKING:
                        idle.discard(place)
                    if isinstance(instruction.action, Stress):
                        unused -= {(place, instruction.action.choice(draft)[0]) for draft, _ in drafts}
                before = outcomes
        return idle, {place for place, _ in unused}


def _state_of(outcome: Outcome) -> Hashable:
    return outcome.state if isinstance(outcome, Draft) else outcome


def _distinct(outcomes: Outcomes) -> Outcomes:
    """Each outcome once, however many ways lead to it."""
    if len(outcomes) == 1:
        return outcomes
    return list({_state_of(outcome): (outcome, weight) for outcome, weight in outcomes}.values())


def _attested(outcomes: Outcomes) -> Outcomes:
    """Where only some variants are unattested, the others share their probability."""
    kept: Outcomes = [(outcome, share) for outcome, share in outcomes if outcome is not None]
    if len(kept) == len(outcomes):
        return outcomes
    total = sum(share for _, share in kept)
    return [(outcome, share / total) for outcome, share in kept] or LACKING


def _merged(outcomes: Outcomes) -> Outcomes:
    """Each outcome once, with the sum of its shares."""
    if len(outcomes) == 1:
        return outcomes
    merged: dict[Hashable, tuple[Outcome, float]] = {}
    for outcome, share in outcomes:
        _, so_far = merged.get(state := _state_of(outcome), (None, 0.0))
        merged[state] = outcome, so_far + share
    return list(merged.values())
