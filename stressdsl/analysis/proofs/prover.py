"""Deciding whether a subset of the constraints gives a pattern, in a way that settles many other subsets.

The search chooses winners for the words that have gone wrong so far, and then tries the resulting grammar on
all the words. A success names the constraints that its grammar needs. A failure names the constraints that
could have helped at any of its dead ends, and so rules out every subset that has none of them.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from itertools import chain
from typing import Any, NamedTuple

from stressdsl.analysis.frameworks import Framework, Ranked
from stressdsl.analysis.optimality.bit_sets import bits
from stressdsl.analysis.proofs.comparisons import RankedComparisons, Satisfied, WeightedComparisons
from stressdsl.analysis.proofs.words import ParallelTableaux, SerialTableaux, Wanted
from stressdsl.analysis.solver.search import OutOfTime, rows_of
from stressdsl.prosody.spaces import Space


class Finding(NamedTuple):
    """The answer for every subset that has all of some constraints and none of some others."""

    gives: bool
    present: int
    absent: int

    def settles(self, subset: int) -> bool:
        return subset & self.present == self.present and not subset & self.absent

    def added_to(self, others: Sequence[Finding]) -> list[Finding]:
        """Without those that it implies."""
        return [*(one for one in others if self.present & ~one.present or self.absent & ~one.absent), self]


class _Walk(NamedTuple):
    """How far the search has come through the derivations of one word."""

    place: int  # among the words
    waiting: tuple[Hashable, ...]
    reached: frozenset[Hashable]
    forms: int


class _Success(NamedTuple):
    found: Satisfied
    splitters: int  # the constraints that would break a tie between a word's variants


class _Failure(NamedTuple):
    place: int  # of the word whose earlier steps it depends on, or -1
    pairs: int = 0  # that it rests on, of those that were demanded before
    helpers: int = 0
    lacks_variant: bool = False  # at some dead end, a tie that was needed did not come about
    is_contradicted: bool = True  # some dead end was of another kind


class Prover:
    """For one pattern. A subset is a number with a bit for each of the space's constraints.

    A word with several wanted forms has to have them all, by a tie.
    """

    def __init__(self, space: Space, framework: Framework[Any], wanted: Wanted, main_only: bool = False):
        kind = RankedComparisons if isinstance(framework, Ranked) else WeightedComparisons
        self._comparisons, self._tick = kind(framework.constraints), framework.tick
        self._is_serial = space.is_serial
        tableaux = SerialTableaux if space.is_serial else ParallelTableaux
        self._tableaux = tableaux(space, wanted, main_only, self._comparisons, self._tick)
        pairs = framework.all_fixed
        rows = self._comparisons.add(rows_of(pairs, framework.constraints)) if pairs else []
        self._fixed = [(1 << one | 1 << other, row) for (one, other), row in zip(pairs, rows, strict=True)]
        self._order = {word: place for place, word in enumerate(wanted)}
        self._variants = {word: (1 << len(own)) - 1 for word, own in wanted.items() if len(own) > 1}
        self._troublesome: list[int] = []  # the words that some grammar has got wrong
        self.successes: list[Finding] = []
        self.failures: list[Finding] = []

    def known(self, subset: int) -> Finding | None:
        for finding in chain(reversed(self.successes), reversed(self.failures)):
            if not subset & finding.absent and subset & finding.present == finding.present:
                return finding
        return None

    def ask(self, subset: int) -> Finding:
        """A finding that settles this subset. Raises OutOfTime if the framework's `tick` does."""
        if finding := self.known(subset):
            return finding
        try:
            # A failure that does not depend on ties rules out far more subsets, so that is sought first.
            finding = self._decide(subset, with_ties=False)
            if finding.gives and self._variants:
                finding = self._with_ties(subset)
        except RecursionError:
            raise OutOfTime from None
        if finding.gives:
            self.successes = finding.added_to(self.successes)
        else:
            self.failures = finding.added_to(self.failures)
        return finding

    def _with_ties(self, subset: int) -> Finding:
        """A failure is traced to the few constraints that break the tie."""
        finding = self._decide(subset, with_ties=True)
        for constraint in () if finding.gives else bits(finding.present):
            fewer = self._decide(finding.present & ~(1 << constraint), with_ties=True)
            if not fewer.gives and fewer.settles(subset):
                finding = fewer
        return finding

    def _decide(self, subset: int, with_ties: bool) -> Finding:
        kept, comparisons, tableaux = list(bits(subset)), self._comparisons, self._tableaux
        fixed = [(pair, row) for pair, row in self._fixed if pair & subset == pair]
        start = comparisons.adding(comparisons.start(kept), sum(row for _, row in fixed), kept)
        assert isinstance(start, Satisfied)  # fixed rankings have no circle
        variants = self._variants if with_ties else {}
        while True:
            words = [*variants, *(word for word in self._troublesome if word not in variants)]
            outcome = self._searcher(words, variants, subset, kept)(_Walk(-1, (), frozenset(), 0), start)
            if isinstance(outcome, _Failure):
                present = _union([pair for pair, row in fixed if row & outcome.pairs])
                return Finding(False, subset if outcome.lacks_variant else present, outcome.helpers)
            needed, weights = comparisons.weights(outcome.found, kept, tableaux.base)
            if not (wrong := tableaux.wrong(needed, weights, set(words))):
                bound = _union([pair for pair, _ in self._fixed]) & ~subset
                return Finding(True, sum(1 << one for one in needed), outcome.splitters | bound)
            self._troublesome = sorted({*self._troublesome, *wrong}, key=self._urgency)

    def _urgency(self, word: int) -> tuple[bool, int]:
        """Words that leave no choice come first, and then the shorter."""
        return len(self._tableaux.choices(word, self._tableaux.first(word))) > 1, self._order[word]

    def _searcher(
        self, words: Sequence[int], variants: dict[int, int], subset: int, kept: Sequence[int]
    ) -> Callable[[_Walk, Satisfied], _Success | _Failure]:
        """A depth-first search, which jumps back over the choices that a failure does not depend on."""
        tableaux, adding, tick = self._tableaux, self._comparisons.adding, self._tick

        def search(walk: _Walk, before: Satisfied) -> _Success | _Failure:
            tick()
            place, waiting, reached, forms = walk
            if not waiting:
                if (place := place + 1) == len(words):
                    return _Success(before, 0)
                waiting, reached, forms = (tableaux.first(words[place]),), frozenset(), 0
            choices, needed = tableaux.choices(words[place], waiting[0]), variants.get(words[place], 0)
            pairs, helpers, lacks_variant, is_contradicted = 0, 0, False, not len(choices)
            for option in choices.by_ties(subset) if needed or self._is_serial else choices.singly():
                further = waiting[1:] + tuple(stage for stage in option.stages if stage not in reached)
                if not further and needed & ~(forms | option.forms):
                    lacks_variant = True
                    continue
                own = option.pairs & ~before.pairs
                after = adding(before, own, kept) if own else before
                if isinstance(after, Satisfied):
                    onward = _Walk(place, further, reached.union(option.stages), forms | option.forms)
                    outcome = search(onward, after)
                else:
                    outcome = _Failure(-1, *after)
                if isinstance(outcome, _Success):
                    return _Success(outcome.found, outcome.splitters | (option.splitters if needed else 0))
                if outcome.place != place and not outcome.pairs & own:
                    return outcome
                pairs |= outcome.pairs & ~own
                # With more constraints, only some of the tied candidates might win, and escape the failure.
                helpers |= outcome.helpers | (option.splitters if outcome.is_contradicted else 0)
                lacks_variant |= outcome.lacks_variant
                is_contradicted |= outcome.is_contradicted
            return _Failure(place, pairs, helpers, lacks_variant, is_contradicted)

        return search


def _union(sets: Sequence[int]) -> int:
    members = 0
    for one in sets:
        members |= one
    return members
