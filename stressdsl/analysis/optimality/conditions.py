"""Optimality Theory on bit sets: which candidates can win, on what conditions, under how many rankings."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate, chain

import numpy as np

from stressdsl.analysis.optimality.bit_sets import WIDEST, CompiledWhenBusy, bit_sets, packed
from stressdsl.array_types import Array

COUNTING_STEPS = 300_000
MOST_COUNTED = 1_000  # constraints: Python will not print much longer factorials
EFFECTS_KEPT = 20_000
# Their product is above the factorial of WIDEST.
_PRIMES = tuple(2**31 - gap for gap in (1, 19, 61, 69, 85, 99, 105, 151, 159, 171))
Erc = tuple[int, int]  # the constraints that prefer the winner and the loser: one of the first tops the rest


class Ercs:
    """Elementary ranking conditions. Any subset of them is one integer, with a bit for each."""

    def __init__(self, ercs: Iterable[Erc], constraints: int):
        self.constraints, self._given = constraints, ercs

    @cached_property
    def listed(self) -> list[Erc]:
        """They are read only now, since few of a large typology's conditions are ever looked at."""
        return [erc for erc in dict.fromkeys(self._given) if erc[1]]

    @cached_property
    def flat(self) -> list[int]:
        """Each condition's winners, and then its losers."""
        return list(chain(*self.listed))

    @property
    def all(self) -> int:
        return (1 << len(self.listed)) - 1

    @property
    def _width(self) -> int:
        return max(self.constraints, len(self.listed))

    @cached_property
    def by_constraint(self) -> tuple[list[int], list[int]]:
        """The conditions that each constraint satisfies, and those that it breaks, if it comes first."""
        return _transposed(self._width, self.flat, self.constraints)

    @classmethod
    def of_pairs(cls, pairs: Iterable[tuple[int, int]], constraints: int) -> Ercs:
        """That the first constraint of each pair dominates the second."""
        return cls(((1 << higher, 1 << lower) for higher, lower in pairs), constraints)

    @classmethod
    def of_winner(cls, vectors: Array, winner: int) -> Ercs:
        """A basis, reduced a few conditions at a time, strongest first, so that the sets stay narrow."""
        better, worse = vectors > vectors[winner], vectors < vectors[winner]
        order = np.argsort(better.sum(axis=1), kind="stable")
        ercs = list(zip(bit_sets(better[order]), bit_sets(worse[order]), strict=True))
        found = cls((), vectors.shape[1])
        for first in range(0, len(ercs), WIDEST // 2):
            found = found.basis(cls(ercs[first : first + WIDEST // 2], vectors.shape[1]))
            found = cls(found.listed, found.constraints)  # now, or the reductions would nest too deeply
        return found

    def strata(self) -> list[list[int]]:
        """Recursive constraint demotion, for a consistent set."""
        satisfied_by, broken_by = self.by_constraint
        strata, unranked, members = [], list(range(self.constraints)), self.all
        while unranked:
            strata.append([c for c in unranked if not broken_by[c] & members])
            unranked = [c for c in unranked if broken_by[c] & members]
            for constraint in strata[-1]:
                members &= ~satisfied_by[constraint]
        return strata

    def basis(self, others: Ercs | None = None) -> Ercs:
        """A small set that is equivalent to this one, together with any others."""
        return Ercs(_Reduced(self, others), self.constraints)

    def ranking_count(self) -> int | None:
        """How many total orders meet the conditions; None if counting them takes too many steps."""
        constraints = self.constraints
        if constraints > MOST_COUNTED:
            return None
        # The count is put together from its remainders, since compiled code has only small integers.
        orders, count, product = math.factorial(constraints), 0, 1
        moduli = (
            _PRIMES[: orders.bit_length() // 30 + 1]
            if _share_of_orders.compiles(self._width)
            else (orders + 1,)
        )
        width, inverses = max(self._width, 2 * moduli[0].bit_length()), _inverses(constraints, moduli)
        shares = _share_of_orders(width, *self.by_constraint, self.all, moduli, inverses)
        for share, modulus in zip(shares, moduli, strict=False):
            count += product * ((share * orders - count) * pow(product, -1, modulus) % modulus)
            product *= modulus
        return count if shares else None


class _Reduced:
    """The basis of one or two sets of conditions, which is worked out when it is read."""

    def __init__(self, first: Ercs, second: Ercs | None):
        self._first, self._second = first, second

    def __iter__(self) -> Iterator[Erc]:
        both = [*self._first.listed, *(self._second.listed if self._second else ())]
        width = max(len(both), self._first.constraints)
        by_constraint = _transposed(width, list(chain(*both)), self._first.constraints)
        return iter(_fusions(width, *by_constraint, (1 << len(both)) - 1))


@CompiledWhenBusy
def _transposed(ercs: Sequence[int], constraints: int) -> tuple[list[int], list[int]]:
    """Conditions are listed flat, as winners and then losers."""
    satisfied_by, broken_by = [0] * constraints, [0] * constraints
    for number in range(len(ercs) // 2):
        winners, losers, member = ercs[2 * number], ercs[2 * number + 1], 1 << number
        for constraint in range(constraints):
            if winners >> constraint & 1:
                satisfied_by[constraint] |= member
            elif losers >> constraint & 1:
                broken_by[constraint] |= member
    return satisfied_by, broken_by


@CompiledWhenBusy
def _fusions(satisfied_by: Sequence[int], broken_by: Sequence[int], everything: int) -> list[Erc]:
    """Fusional reduction (Brasoveanu & Prince 2011).

    A set is equivalent to its fusion together with what remains once each constraint that can come first has
    done so. Losers that the remainders already dominate are dropped from the fusion.
    """
    found = []
    waiting, seen, done = [everything], {0, everything}, 0
    while done < len(waiting):
        members, winners, losers, remaining = waiting[done], 0, 0, 0
        for constraint, satisfied in enumerate(satisfied_by):
            if satisfied & members and not broken_by[constraint] & members:
                rest = members & ~satisfied
                winners, remaining = winners | 1 << constraint, remaining | rest
                if rest not in seen:
                    seen.add(rest)
                    waiting.append(rest)
        for constraint, broken in enumerate(broken_by):
            if broken & members and not broken & remaining:
                losers |= 1 << constraint
        if losers:
            found.append((winners, losers))
        done += 1
    return found


@cache
def _inverses(constraints: int, moduli: tuple[int, ...]) -> Sequence[int]:
    return packed([pow(number, -1, modulus) for number in range(1, constraints + 1) for modulus in moduli])


@CompiledWhenBusy
def _share_of_orders(
    satisfied_by: Sequence[int],
    broken_by: Sequence[int],
    everything: int,
    moduli: Sequence[int],
    inverses: Sequence[int],
) -> list[int]:
    """The fraction of all orders that meet the conditions, under each modulus; empty if it takes too long.

    Sets with no constraint in common are independent. In any other, each constraint that is mentioned comes
    first equally often.
    """
    shares, waiting = [1] * len(moduli), [everything]
    known = {0: 0}  # where a set's shares begin
    while waiting and len(known) <= COUNTING_STEPS:
        members = waiting[-1]
        if members in known:
            waiting.pop()
            continue
        touched = [
            (met | broken_by[c]) & members
            for c, met in enumerate(satisfied_by)
            if (met | broken_by[c]) & members
        ]
        linked, before = members & -members, 0
        while linked != before:
            before = linked
            for ercs in touched:
                linked |= ercs if ercs & linked else 0
        parts = [linked, members ^ linked]
        if linked == members:
            parts = [
                members & ~met
                for c, met in enumerate(satisfied_by)
                if met & members and not broken_by[c] & members
            ]
        places = [known.get(part, -1) for part in parts]
        waiting.extend([part for number, part in enumerate(parts) if places[number] < 0])
        if waiting[-1] != members:
            continue
        known[members] = len(shares)
        for number, modulus in enumerate(moduli):
            if linked == members:
                total = sum([shares[place + number] for place in places]) % modulus
                shares.append(total * inverses[(len(touched) - 1) * len(moduli) + number] % modulus)
            else:
                shares.append(shares[places[0] + number] * shares[places[1] + number] % modulus)
    return shares[:0] if waiting else shares[known[everything] : known[everything] + len(moduli)]


@CompiledWhenBusy
def consistent_pairs(
    ours: Sequence[int], our_firsts: Sequence[int], theirs: Sequence[int], their_firsts: Sequence[int]
) -> list[tuple[int, int]]:
    """Which of our sets of conditions some ranking meets along with which of theirs, by constraint demotion.

    The sets of each side are as `end_to_end` gives them.
    """
    found = []
    for one in range(len(our_firsts) - 1):
        for other in range(len(their_firsts) - 1):
            unranked, before = -1, 0
            while unranked and unranked != before:
                before, unranked = unranked, 0
                for place in range(our_firsts[one], our_firsts[one + 1], 2):
                    unranked |= 0 if ours[place] & ~before else ours[place + 1]
                for place in range(their_firsts[other], their_firsts[other + 1], 2):
                    unranked |= 0 if theirs[place] & ~before else theirs[place + 1]
            if not unranked:
                found.append((one, other))
    return found


def end_to_end(sets: Sequence[Ercs]) -> tuple[Sequence[int], Sequence[int]]:
    """All their conditions, listed flat, and the places where each set begins and the last ends."""
    each = [one.flat for one in sets]
    return packed(list(chain(*each))), packed([0, *accumulate(map(len, each))])


class BitTableau:
    """One word's candidates as bit sets, sorted into levels by each constraint."""

    def __init__(self, vectors: Array):
        self._all = (1 << len(vectors)) - 1
        self._levels = [bit_sets(column == np.unique(column)[:, None]) for column in vectors.T]
        self._effects = lru_cache(EFFECTS_KEPT)(self._effects_on)

    def _effects_on(self, alive: int) -> tuple[int, list[tuple[int, int]]]:
        """The constraints that remove none of these candidates, and each other one with what it leaves."""
        best = [next(left for level in levels if (left := level & alive)) for levels in self._levels]
        idle = sum(1 << constraint for constraint, left in enumerate(best) if left == alive)
        return idle, [(1 << constraint, left) for constraint, left in enumerate(best) if left != alive]

    def winners(self, ercs: Ercs, tick: Callable[[], None]) -> list[int]:
        """The candidates that win under some ranking that meets these conditions."""
        winners, seen, waiting = [], {self._all}, [(self._all, ercs.listed, 0)]
        while waiting:
            tick()
            alive, unmet, ranked = waiting.pop()
            if not alive & (alive - 1):
                winners.append(alive.bit_length() - 1)
                continue
            idle, active = self._effects(alive)
            # Ranking a constraint that removes no candidate closes no possibility, so those go first.
            while True:
                dominated, still_unmet = 0, []
                for erc in unmet:
                    if not erc[0] & ranked:
                        dominated |= erc[1]
                        still_unmet.append(erc)
                unmet, free = still_unmet, idle & ~(dominated | ranked)
                if not free or not unmet:
                    break
                ranked |= free
            for constraint, left in active:
                if not constraint & dominated and left not in seen:
                    seen.add(left)
                    waiting.append((left, unmet, ranked | constraint))
        return sorted(winners)
