"""The languages of a serial GEN."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, partial
from typing import Any

from stressdsl.analysis.frameworks import Framework
from stressdsl.analysis.serial.branching import Branching, Goal, goal_of
from stressdsl.analysis.typology.winners import PARSES_KEPT, Winner, check_language_count, check_tie_count
from stressdsl.prosody.derivations import outputs_of
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.stages import Stage


class SerialLanguages:
    """A language is a set of outputs for each word. It comes once for each way of deriving them."""

    def __init__(self, space: Space, framework: Framework[Any]):
        self._space, self.framework = space, framework
        self._search = Branching(space, framework)
        self.base = self._search.base
        self._winners: list[dict[frozenset[Stage], Winner]] = [{} for _ in space.words]
        self._goal = cache(partial(goal_of, self._search.gen, all_of_them=True))

    def contender_count(self, word: int) -> int:
        """How many different sets of outputs the word has had in the languages so far."""
        return len(self._winners[word])

    def languages(self, advance: Callable[[float], None]) -> Iterator[tuple[tuple[Winner, ...], Any]]:
        """Each language's winners by word, with grammars that give it. `advance` is told of 1 in all."""
        order = self._search.order
        goals, everything = dict.fromkeys(order, Goal()), self.framework.all_grammars()
        for count, branch in enumerate(
            self._search.branches(goals, everything, tick=self.framework.tick, advance=advance), 1
        ):
            check_language_count(count, self._space)
            courses = dict(zip(order, branch.courses, strict=True))
            winners = (self._winner(word, frozenset(outputs_of(courses[word]))) for word in sorted(courses))
            yield tuple(winners), branch.grammars

    def giving(self, forms: Mapping[int, Collection[str]], main_only: bool) -> Iterator[Any]:
        """Sets of grammars, with none in common, under which these words have exactly these overt forms."""
        goals = {
            word: self._goal(
                frozenset(self._space.encode(word, one) for one in forms[word]), main_only=main_only
            )
            for word in self._search.order
            if word in forms
        }
        branches = self._search.branches(goals, self.framework.all_grammars(), tick=self.framework.tick)
        for count, branch in enumerate(branches, 1):
            check_language_count(count, self._space)
            yield branch.grammars

    def _winner(self, word: int, outputs: frozenset[Stage]) -> Winner:
        if outputs not in self._winners[word]:
            stages, gen, listed = self._space.stages, self._search.gen, list(outputs)
            forms = [self._space.decode(word, form) for form in sorted(set(map(gen.form, listed)))]
            check_tie_count(len(forms), self._space.words[word])
            # In the order that a parallel GEN has them, so that a sweep of both pools their languages.
            in_order = sorted(zip(stages.paths(word, listed).T.tolist(), listed, strict=True))
            parses = tuple(gen.parse(stage) for _, stage in in_order[:PARSES_KEPT])
            self._winners[word][outputs] = Winner(tuple(forms), parses, len(outputs))
        return self._winners[word][outputs]
