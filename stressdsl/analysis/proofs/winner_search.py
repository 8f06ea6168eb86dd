"""Choosing winners for some words, such that one grammar of a subset of the constraints gives them all.

The search is depth first, and jumps back over the choices that a failure does not depend on.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from stressdsl.analysis.optimality.bit_sets import bits
from stressdsl.analysis.proofs.choices import Option
from stressdsl.analysis.proofs.comparisons import Comparisons, Satisfied
from stressdsl.analysis.proofs.words import WordTableaux

NO_WORD = -1


class Success(NamedTuple):
    found: Satisfied
    splitters: int  # the constraints that would break a tie between a word's variants


class Refutation(NamedTuple):
    place: int  # of the word whose earlier steps it depends on
    pairs: int = 0  # that it rests on, of those that were demanded before
    helpers: int = 0  # the constraints that could have avoided some dead end
    lacks_variant: bool = False  # at some dead end, a tie that was needed did not come about
    is_contradicted: bool = True  # some dead end was of another kind


class _Walk(NamedTuple):
    """How far the search has come through the derivations of one word."""

    place: int  # among the words
    waiting: tuple[Hashable, ...] = ()
    reached: frozenset[Hashable] = frozenset()
    forms: int = 0


class _GivenUp(Exception):
    pass


class WinnerSearch:
    def __init__(
        self,
        tableaux: WordTableaux,
        comparisons: Comparisons,
        words: Sequence[int],
        variants: Mapping[int, int],
        subset: int,
        allowed: int,
        thinly: bool,
    ):
        """`variants` has the forms that a word needs all of. So many dead ends are `allowed`.

        `thinly` tries fewer candidates, at the price of a failure that names more helpers.
        """
        self._tableaux, self._comparisons, self._words, self._variants = (
            tableaux,
            comparisons,
            words,
            variants,
        )
        self._subset, self._kept, self._allowed, self._thinly = subset, list(bits(subset)), allowed, thinly
        self._known: dict[tuple[int, Hashable], list[Option]] = {}
        self.dead_ends = Counter[int]()  # by word

    def run(self, start: Satisfied) -> Success | Refutation | None:
        """None if it meets too many dead ends."""
        with suppress(_GivenUp):
            return self._search(_Walk(NO_WORD), start)
        return None

    def _options(self, word: int, stage: Hashable) -> Iterable[Option]:
        if (word, stage) not in self._known:
            choices = self._tableaux.choices(word, stage)
            if self._tableaux.is_serial or word in self._variants:
                self._known[word, stage] = list(choices.by_ties(self._subset))
            elif self._thinly:
                self._known[word, stage] = choices.thinned(self._kept)
            else:
                return choices.singly()
        return self._known[word, stage]

    def _search(self, walk: _Walk, before: Satisfied) -> Success | Refutation:
        self._tableaux.tick()
        if not walk.waiting:
            if walk.place + 1 == len(self._words):
                return Success(before, 0)
            walk = _Walk(walk.place + 1, (self._tableaux.first(self._words[walk.place + 1]),))
        place, waiting, reached, forms = walk
        word = self._words[place]
        pairs, helpers, lacks_variant, is_contradicted = 0, 0, False, False
        for option in self._options(word, waiting[0]):
            further = waiting[1:] + tuple(stage for stage in option.stages if stage not in reached)
            if not further and self._variants.get(word, 0) & ~(forms | option.forms):
                lacks_variant = True
                continue
            own = option.pairs & ~before.pairs
            after = self._comparisons.adding(before, option.pairs, self._kept) if own else before
            if isinstance(after, Satisfied):
                onward = _Walk(place, further, reached.union(option.stages), forms | option.forms)
                outcome = self._search(onward, after)
            else:
                outcome = Refutation(NO_WORD, *after)
            if isinstance(outcome, Success):
                return Success(outcome.found, outcome.splitters | option.splitters * (word in self._variants))
            if outcome.place != place and not outcome.pairs & own:
                return outcome
            pairs |= outcome.pairs & ~own
            # With more constraints, only some of the tied candidates might win, and escape the failure.
            helpers |= outcome.helpers | option.splitters * outcome.is_contradicted
            lacks_variant |= outcome.lacks_variant
            is_contradicted |= outcome.is_contradicted
        self.dead_ends[word] += 1
        if self.dead_ends.total() > self._allowed:
            raise _GivenUp
        return Refutation(place, pairs, helpers, lacks_variant, is_contradicted or not lacks_variant)
