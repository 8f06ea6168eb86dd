"""The subsets of a pool that cover most languages, by branch and bound.

A subset is credited with every pattern that no proof has ruled out for it. The one with most credit is put
to the provers, whose failures lower the credit of many others. So few subsets are ever tried.
"""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import comb
from typing import NamedTuple

import numpy as np

from stressdsl.analysis.optimality.bit_sets import bits
from stressdsl.analysis.proofs.prover import Proof, Prover
from stressdsl.analysis.solver.search import OutOfTime
from stressdsl.analysis.solver.timer import Timer
from stressdsl.analysis.subsets.blocks import block_of, every_choice, settled_by, subset_at
from stressdsl.array_types import Array

BLOCK = 200_000  # subsets that are held at once
FEW = 2_000_000  # subsets of one size, which are gone through before any time is spent on guesses
NEIGHBOURS = 20_000  # subsets in one guess
PATIENCE = 30  # rounds of guesses without a gain, after which the time goes to proofs
GRACE = 2.0  # seconds after the limit, to give every size a subset
SMALL = 1e-9


class Aim(NamedTuple):
    """A pattern to cover."""

    prover: Prover
    languages: float


class Incumbent(NamedTuple):
    """The best subset of its size so far, with the places of the aims that it is known to cover."""

    subset: int
    languages: float
    covered: frozenset[int]


class SubsetSearch:
    def __init__(self, aims: Sequence[Aim], pool: int, timer: Timer, seconds: float):
        """The provers have to tick the `timer`."""
        self._aims, self._pool, self._timer, self._seconds = aims, pool, timer, seconds
        self._order = sorted(range(len(aims)), key=lambda place: -aims[place].languages)
        self._random, self._has_guessed = random.Random(0), False
        self.best: dict[int, Incumbent] = {}
        self.exact: set[int] = set()

    def run(self, sizes: Sequence[int], advance: Callable[[float], None] = lambda share: None) -> None:
        """Fills in `best` for these sizes, and the `exact` ones. `advance` is told of 1 in all."""
        self._sizes, self._advance, self._reported = sizes, advance, 0.0
        self._timer.allow(self._seconds)
        with suppress(OutOfTime):
            self._drop_the_impossible()
            for size in range(1, max(sizes) + 1):
                self._climb(size, self.best[size - 1].subset if size > 1 else 0)
            easiest_first = sorted(sizes, key=lambda size: (comb(self._pool, size) > FEW, size))
            for size in easiest_first:
                if comb(self._pool, size) > FEW:
                    self._guess_until_stuck()
                self._prove(size)
        self._timer.allow(GRACE)
        for size in range(1, max(sizes) + 1):
            self._inherit(size)
        self.exact.update(filter(self._covers_all, sizes))
        advance(1 - self._reported)

    def _report(self) -> None:
        """Whichever is further on: the sizes that are settled, or the time."""
        done = max(len(self.exact) / len(self._sizes), self._timer.share_used)
        if done > self._reported + 0.001:
            self._advance(done - self._reported)
            self._reported = done

    def _drop_the_impossible(self) -> None:
        for place in list(self._order):
            proof = self._aims[place].prover.ask((1 << self._pool) - 1)
            if not (proof.gives or proof.present or proof.absent):
                self._order.remove(place)
            self._report()

    def _to_beat(self, size: int) -> float:
        return self.best[size].languages + SMALL if size in self.best else -1

    def _covers_all(self, size: int) -> bool:
        return sum(self._aims[place].languages for place in self._order) < self._to_beat(size)

    def _consider(self, block: Array, size: int) -> bool:
        """Makes the best of these subsets the incumbent, if it is better. Says whether it was."""
        before = self.best.get(size)
        credit = np.full(block.shape[1], sum(self._aims[place].languages for place in self._order), float)
        for place in self._order:
            kept = credit > self._to_beat(size)
            block, credit = block[:, kept], credit[kept]
            if not len(credit):
                return False
            credit -= self._aims[place].languages * self._ruled_out(self._aims[place].prover.failures, block)
        while (kept := credit > self._to_beat(size)).any():
            self._report()
            if not kept.all():
                block, credit = block[:, kept], credit[kept]
            top = int(credit.argmax())
            subset, covered = subset_at(block, top), []
            for place in self._order:
                prover, languages = self._aims[place]
                earlier, is_new = prover.failures, not prover.known(subset)
                if not (proof := prover.ask(subset)).gives and is_new:
                    # Only the subsets that no earlier failure had ruled out lose credit now.
                    settled = np.flatnonzero(settled_by(proof, block))
                    credit[settled[~self._ruled_out(earlier, block[:, settled])]] -= languages
                    if credit[top] <= self._to_beat(size):
                        break
                covered += [place] * proof.gives
            else:
                self._accept(subset, covered)
        return self.best.get(size) is not before

    def _ruled_out(self, failures: Sequence[Proof], block: Array) -> Array:
        self._timer.tick()
        found = np.zeros(block.shape[1], bool)
        some, every = (
            subset_at(combine.reduce(block, axis=1, keepdims=True), 0)
            for combine in (np.bitwise_or, np.bitwise_and)
        )
        for failure in failures:
            if not (failure.absent & every or failure.present & ~some):
                found |= settled_by(failure, block)
        return found

    def _accept(self, subset: int, covered: Sequence[int]) -> None:
        languages = sum(self._aims[place].languages for place in covered)
        if languages > self._to_beat(size := subset.bit_count()):
            self.best[size] = Incumbent(subset, languages, frozenset(covered))

    def _others(self, subset: int) -> list[int]:
        return [one for one in range(self._pool) if not subset >> one & 1]

    def _climb(self, size: int, smaller: int) -> None:
        """Adds the best constraint to a subset, and then exchanges one at a time while that helps."""
        self._consider(every_choice(smaller, self._others(smaller), 1, self._pool), size)
        while size > 1 and size < self._pool:
            subset = self.best[size].subset
            others = self._others(subset)
            swaps = [subset ^ (1 << old | 1 << new) for old in bits(subset) for new in others]
            if not self._consider(block_of(swaps, self._pool), size):
                break

    def _guess_until_stuck(self) -> None:
        """Searches small parts of the pool in full: a good subset, and what some missed patterns need."""
        idle = 0
        while idle < PATIENCE and not self._has_guessed:
            idle += 1
            for size in self._sizes:
                if size not in self.exact and not self._covers_all(size) and self._guess(size):
                    idle = 0
                    for larger in range(size + 1, max(self._sizes) + 1):
                        self._climb(larger, self.best[larger - 1].subset)
        self._has_guessed = True

    def _guess(self, size: int) -> bool:
        choose, own = self._random.choice, self.best[size]
        near = self.best[choose([one for one in (size - 1, size, size + 1, size + 2) if one in self.best])]
        free = list(bits(near.subset))
        self._random.shuffle(free)
        # In a large subset only a few members are open to exchange, or too few newcomers would fit.
        base, free = sum(1 << one for one in free[: max(0, size - 6)]), free[max(0, size - 6) :]
        wanted = size - base.bit_count()
        missed = [self._aims[place] for place in self._order if place not in own.covered]
        for _ in range(20):
            prover = self._random.choices(missed, [one.languages for one in missed])[0].prover
            needs = sorted((one.present & ~near.subset for one in prover.successes), key=int.bit_count)[:5]
            for one in (*bits(choose(needs or [0])), self._random.randrange(self._pool)):
                if one not in free and not base >> one & 1 and comb(len(free) + 1, wanted) <= NEIGHBOURS:
                    free.append(one)
        return wanted <= len(free) and self._consider(every_choice(base, free, wanted, self._pool), size)

    def _prove(self, size: int) -> None:
        """Goes through all the subsets of this size. It branches on the most useful constraints first."""
        uses = Counter(one for own in self.best.values() for one in bits(own.subset))
        waiting = [(0, sorted(range(self._pool), key=lambda one: uses[one]))]
        while waiting:
            base, free = waiting.pop()
            wanted = size - base.bit_count()
            if self._bound(base, free) <= self._to_beat(size):
                continue
            if comb(len(free), wanted) <= BLOCK:
                self._consider(every_choice(base, free, wanted, self._pool), size)
            else:
                waiting += [(base, free[:-1]), (base | 1 << free[-1], free[:-1])]
            self._report()
        self.exact.add(size)

    def _bound(self, base: int, free: Sequence[int]) -> float:
        """The most that a subset can cover if it has the `base` and only some of the `free` constraints."""
        self._timer.tick()
        widest = base | sum(1 << one for one in free)
        return sum(
            languages
            for prover, languages in map(self._aims.__getitem__, self._order)
            if not any(
                one.present & base == one.present and not one.absent & widest for one in prover.failures
            )
        )

    def _inherit(self, size: int) -> None:
        """If time ran out, a size may have no subset, or a worse one than the size before."""
        smaller = self.best.get(size - 1, Incumbent(0, 0, frozenset()))
        if size in self.exact or self._to_beat(size) > smaller.languages:
            return
        subset, covered = smaller.subset | 1 << self._others(smaller.subset)[0], []
        for place in self._order:
            with suppress(OutOfTime):
                covered += [place] * self._aims[place].prover.ask(subset).gives
        self._accept(subset, covered)
