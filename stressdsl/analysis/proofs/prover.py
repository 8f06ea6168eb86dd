"""Deciding whether a subset of the constraints gives a pattern, in a way that settles many other subsets.

The search chooses winners for the words that have gone wrong so far, and then tries the resulting grammar on
all the words. A success names the constraints that its grammar needs. A failure names the constraints that
could have helped at any of its dead ends, and so rules out every subset that has none of them.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import chain
from operator import or_
from typing import Any, NamedTuple

from stressdsl.analysis.frameworks import Framework, Ranked
from stressdsl.analysis.optimality.bit_sets import bits
from stressdsl.analysis.proofs.comparisons import RankedComparisons, Satisfied, WeightedComparisons
from stressdsl.analysis.proofs.winner_search import Refutation, WinnerSearch
from stressdsl.analysis.proofs.words import ParallelTableaux, SerialTableaux, Wanted
from stressdsl.analysis.solver.search import OutOfTime, rows_of
from stressdsl.prosody.spaces import Space

FIRST_RESTART = 30  # dead ends


class Proof(NamedTuple):
    """The answer for every subset that has all of some constraints and none of some others."""

    gives: bool
    present: int
    absent: int

    def settles(self, subset: int) -> bool:
        return subset & self.present == self.present and not subset & self.absent

    def added_to(self, others: Sequence[Proof]) -> list[Proof]:
        """Without those that it implies."""
        return [*(one for one in others if self.present & ~one.present or self.absent & ~one.absent), self]


class Prover:
    """For one pattern. A subset is a number with a bit for each of the space's constraints.

    A word with several wanted forms has to have them all, by a tie.
    """

    def __init__(self, space: Space, framework: Framework[Any], wanted: Wanted, main_only: bool = False):
        kind = RankedComparisons if isinstance(framework, Ranked) else WeightedComparisons
        self._comparisons = kind(framework.constraints)
        tableaux = SerialTableaux if space.is_serial else ParallelTableaux
        self._tableaux = tableaux(space, wanted, main_only, self._comparisons, framework.tick)
        pairs = framework.all_fixed
        rows = self._comparisons.add(rows_of(pairs, framework.constraints)) if pairs else []
        self._fixed = [(1 << one | 1 << other, row) for (one, other), row in zip(pairs, rows, strict=True)]
        self._everything = (1 << framework.constraints) - 1
        self._order = {word: place for place, word in enumerate(wanted)}
        self._variants = {word: (1 << len(own)) - 1 for word, own in wanted.items() if len(own) > 1}
        self._troublesome: list[int] = []  # the words that some grammar has got wrong
        self._dead_ends = Counter[int]()  # by word. After a restart, the worst words come first
        self.successes: list[Proof] = []
        self.failures: list[Proof] = []

    def known(self, subset: int) -> Proof | None:
        for proof in chain(reversed(self.successes), reversed(self.failures)):
            if not subset & proof.absent and subset & proof.present == proof.present:
                return proof
        return None

    def ask(self, subset: int) -> Proof:
        """A proof that settles this subset. Raises OutOfTime if the framework's `tick` does."""
        if proof := self.known(subset):
            return proof
        try:
            # A failure that does not depend on ties rules out far more subsets, so that is sought first.
            proof = self._decide(subset, with_ties=False)
            if not proof.gives and self._tableaux.is_serial:
                proof = self._strengthened(proof, subset)
            elif proof.gives and self._variants:
                proof = self._with_ties(subset)
        except RecursionError:
            raise OutOfTime from None
        if proof.gives:
            self.successes = proof.added_to(self.successes)
        else:
            self.failures = proof.added_to(self.failures)
        return proof

    def _strengthened(self, failure: Proof, subset: int) -> Proof:
        """Ties between steps make a failure name many helpers, most of which would not really help."""
        if self._fixed or self._variants:
            return failure
        for helper in bits(failure.absent):
            wider = self._everything & ~failure.absent | 1 << helper
            if failure.absent >> helper & 1 and not any(one.settles(wider) for one in self.successes):
                if (proof := self._decide(wider, with_ties=False)).gives:
                    self.successes = proof.added_to(self.successes)
                else:
                    failure = proof
        return failure

    def _with_ties(self, subset: int) -> Proof:
        """A failure is traced to the few constraints that break the tie."""
        proof = self._decide(subset, with_ties=True)
        for constraint in () if proof.gives else bits(proof.present):
            fewer = self._decide(proof.present & ~(1 << constraint), with_ties=True)
            if not fewer.gives and fewer.settles(subset):
                proof = fewer
        return proof

    def _decide(self, subset: int, with_ties: bool) -> Proof:
        kept, comparisons, tableaux = list(bits(subset)), self._comparisons, self._tableaux
        fixed = [(pair, row) for pair, row in self._fixed if pair & subset == pair]
        start = comparisons.adding(comparisons.start(kept), sum(row for _, row in fixed), kept)
        assert isinstance(start, Satisfied)  # fixed rankings have no circle
        variants = self._variants if with_ties else {}
        allowed = FIRST_RESTART
        while True:
            words = [*variants, *(word for word in self._troublesome if word not in variants)]
            words.sort(key=lambda word: -self._dead_ends[word])
            thinly = allowed > FIRST_RESTART
            search = WinnerSearch(tableaux, comparisons, words, variants, subset, allowed, thinly)
            if (outcome := search.run(start)) is None:
                allowed *= 2
                self._dead_ends += search.dead_ends
                continue
            if isinstance(outcome, Refutation):
                present = reduce(or_, (pair for pair, row in fixed if row & outcome.pairs), 0)
                return Proof(False, subset if outcome.lacks_variant else present, outcome.helpers)
            needed, weights = comparisons.weights(outcome.found, kept, tableaux.base)
            if not (wrong := tableaux.wrong(needed, weights, set(words))):
                bound = reduce(or_, (pair for pair, _ in self._fixed), 0) & ~subset
                return Proof(True, sum(1 << one for one in needed), outcome.splitters | bound)
            self._troublesome = sorted({*self._troublesome, *wrong}, key=self._urgency)

    def _urgency(self, word: int) -> tuple[bool, int]:
        """Words that leave no choice come first, and then the shorter."""
        return len(self._tableaux.choices(word, self._tableaux.first(word))) > 1, self._order[word]
