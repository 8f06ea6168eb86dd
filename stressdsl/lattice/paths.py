"""Single paths through one word's lattice: listing them, and finding the best."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from stressdsl.array_types import Array, Floats
from stressdsl.lattice.lattices import Labels, Lattices
from stressdsl.lattice.trellis import DECIMALS

ArcPath = tuple[int, ...]


def arcs_spelling(lattices: Lattices, word: int, form: Labels | None) -> list[int]:
    """In path order, the arcs on the paths with this overt form; all the word's arcs for None."""
    if form is None:
        return list(lattices.arcs_of(word))
    agreeing, reached = [], {lattices.start(word)}
    for label in form:
        leaving = (arc for state in sorted(reached) for arc in lattices.arcs_from(state))
        layer = [arc for arc in leaving if lattices.label[arc] == label]
        reached = set(lattices.target[layer].tolist())
        agreeing += layer
    alive, kept = {lattices.end(word)}, []
    for arc in reversed(agreeing):
        if lattices.target[arc] in alive:
            alive.add(int(lattices.source[arc]))
            kept.append(arc)
    return kept[::-1]


def _least_costs(lattices: Lattices, word: int, arcs: Sequence[int], costs: Array) -> dict[int, float]:
    """For each state, the cheapest way on to the end. `costs` are by kind."""
    least: dict[int, float] = {lattices.end(word): 0}
    for arc in reversed(arcs):
        source = int(lattices.source[arc])
        cost = costs.item(lattices.kind[arc]) + least[int(lattices.target[arc])]
        least[source] = min(cost, least.get(source, math.inf))
    return least


def cheapest_first(
    lattices: Lattices, word: int, weights: Floats, form: Labels | None = None
) -> Iterator[ArcPath]:
    """The word's candidates, or the parses of one form, from the most harmonic down, by A* search."""
    return _by_cost(lattices, word, lattices.vectors @ weights, form)


def best_ranked_first(
    lattices: Lattices, word: int, strata: Sequence[Floats], form: Labels | None = None
) -> Iterator[ArcPath]:
    """The same under a ranking. An arc's cost is one of Python's integers, with a digit for each stratum."""
    costs = np.zeros(len(lattices.vectors), object)
    for weights in strata:
        digits = np.rint(lattices.vectors @ weights * 10**DECIMALS).astype(np.int64)
        costs = costs * (int(digits.max()) * int(lattices.lengths[word]) + 1) + digits.astype(object)
    return _by_cost(lattices, word, costs, form)


def _by_cost(lattices: Lattices, word: int, costs: Array, form: Labels | None) -> Iterator[ArcPath]:
    arcs = arcs_spelling(lattices, word, form)
    least = _least_costs(lattices, word, arcs, costs)
    onward: dict[int, list[tuple[float, int, int]]] = {}
    for arc in arcs:
        source, target = int(lattices.source[arc]), int(lattices.target[arc])
        regret = costs.item(lattices.kind[arc]) + least[target] - least[source]
        onward.setdefault(source, []).append((regret, arc, target))
    # Longer paths go first among equals, or a flat grammar would be searched breadth first.
    queue: list[tuple[float, int, ArcPath, int]] = [(0, 0, (), lattices.start(word))] if arcs else []
    while queue:
        regret, depth, path, state = heapq.heappop(queue)
        if state not in onward:
            yield path
        for extra, arc, target in onward.get(state, ()):
            heapq.heappush(queue, (regret + extra, depth - 1, (*path, arc), target))


def log_mass(lattices: Lattices, word: int, weights: Floats, form: Labels | None = None) -> float:
    """Backward algorithm: the log of the summed exp(harmony) of the word's candidates or a form's parses."""
    costs = lattices.vectors @ weights
    ahead = {lattices.end(word): 0.0}
    for arc in reversed(arcs_spelling(lattices, word, form)):
        source = int(lattices.source[arc])
        through = ahead[int(lattices.target[arc])] - costs[lattices.kind[arc]]
        ahead[source] = float(np.logaddexp(ahead.get(source, -math.inf), through))
    return ahead.get(lattices.start(word), -math.inf) - float(lattices.offsets[word] @ weights)


def optimal_arcs(lattices: Lattices, strata: Iterable[Floats]) -> NDArray[np.bool_]:
    """For all words, the arcs of the optimal candidates under a ranking: a Viterbi pass for each stratum."""
    source, target = lattices.source, lattices.target
    layers = lattices.layers
    for weights in strata:
        costs = (lattices.vectors @ weights)[lattices.kind]
        least = np.full(len(lattices.position), np.inf)
        least[lattices.first_state[1:] - 1] = 0
        for arcs in reversed(layers):
            np.minimum.at(least, source[arcs], costs[arcs] + least[target[arcs]])
        layers = [arcs[costs[arcs] + least[target[arcs]] <= least[source[arcs]] + 1e-9] for arcs in layers]
    reached, optimal = lattices.position == 0, np.zeros(len(target), np.bool_)
    for arcs in layers:
        optimal[arcs] = reached[source[arcs]]
        reached[target[arcs[optimal[arcs]]]] = True
    return optimal


def forms_of(lattices: Lattices, word: int, arcs: Iterable[int]) -> Iterator[Labels]:
    """The distinct overt forms spelled by arcs that all lie on whole paths."""
    onward: dict[int, list[tuple[int, int]]] = {}
    for arc in arcs:
        onward.setdefault(int(lattices.source[arc]), []).append(
            (int(lattices.label[arc]), int(lattices.target[arc]))
        )
    waiting: list[tuple[Labels, set[int]]] = [((), {lattices.start(word)})] if onward else []
    while waiting:
        form, states = waiting.pop()
        by_label: dict[int, set[int]] = {}
        for state in states:
            for label, target in onward.get(state, ()):
                by_label.setdefault(label, set()).add(target)
        if not by_label:
            yield form
        waiting += [((*form, label), by_label[label]) for label in sorted(by_label, reverse=True)]


class BestPaths:
    """One word's cheapest paths under exact costs, by the Viterbi algorithm with ties kept."""

    def __init__(self, lattices: Lattices, word: int, costs: Sequence[int]):
        """`costs` are those of the word's arcs."""
        arcs, self._start = lattices.arcs_of(word), lattices.start(word)
        span = slice(arcs.start, arcs.stop)
        steps = zip(arcs, lattices.source[span].tolist(), lattices.target[span].tolist(), costs, strict=True)
        least, counts = {lattices.end(word): 0}, {lattices.end(word): 1}
        self._onward: dict[int, list[tuple[int, int]]] = {}
        for arc, source, target, cost in reversed(list(steps)):
            through = cost + least[target]
            if source not in least or through < least[source]:
                least[source], self._onward[source], counts[source] = through, [], 0
            if through == least[source]:
                self._onward[source].append((arc, target))
                counts[source] += counts[target]
        self.count = counts[self._start]
        self.arcs = [arc for moves in self._onward.values() for arc, _ in moves]

    def __iter__(self) -> Iterator[ArcPath]:
        return self._paths(self._start)

    def _paths(self, state: int) -> Iterator[ArcPath]:
        if state not in self._onward:
            yield ()
        for arc, target in reversed(self._onward.get(state, [])):
            yield from ((arc, *rest) for rest in self._paths(target))
