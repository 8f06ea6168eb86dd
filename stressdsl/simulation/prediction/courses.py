"""How the patterns' shares change over the generations: by powers of the matrix, or in direct chains.

A course is estimated from a sample of learners. Its `draws` are other courses that the sample makes
plausible.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.estimates import batch_sizes
from stressdsl.simulation.prediction.iterated import LAST_GENERATION, after
from stressdsl.simulation.prediction.surveys import Survey
from stressdsl.simulation.prediction.transitions import TransitionCounts, matrix_of
from stressdsl.simulation.tallies import Tally
from stressdsl.stopping import check_stop

_BLOCK, _EARLY_BLOCKS = math.isqrt(LAST_GENERATION), 3

Fitted = tuple[np.ndarray, Floats]  # by draw: the generation that fits best, and its shares by pattern


class Course(Protocol):
    """How the patterns' shares change over the generations."""

    @property
    def last(self) -> int:
        """The last generation that can be fitted."""

    @property
    def changes(self) -> bool:
        """Whether any learner left its teacher's pattern."""

    def at(self, generations: Sequence[int]) -> Floats:
        """The shares, by generation and pattern."""

    def draws_at(self, generation: int, draws: int, random: np.random.Generator) -> Floats: ...

    def fit(self, survey: Survey) -> Fitted:
        """The smallest generation with the least squared error, as a single draw."""

    def fit_draws(
        self, survey: Survey, draws: int, random: np.random.Generator, counts: Floats | None = None
    ) -> Fitted:
        """The same for each draw. `counts` has a row for each, in place of the observed ones."""


def _fit_stacks(
    stacks: Iterable[Floats], fit: Callable[[Floats, Floats | None], Fitted], counts: Floats | None
) -> Fitted:
    parts, done = [], 0
    for stack in stacks:
        check_stop()
        parts.append(fit(stack, None if counts is None else counts[done : done + len(stack)]))
        done += len(stack)
    generations, shares = zip(*parts, strict=True)
    return np.concatenate(generations), np.concatenate(shares)


@dataclass(frozen=True, eq=False)
class MatrixCourse:
    """A course found by applying the transition matrix again and again."""

    start: Floats
    transitions: TransitionCounts
    last = LAST_GENERATION

    @property
    def changes(self) -> bool:
        counts = self.transitions.counts
        return bool((counts - np.diag(np.diag(counts))).any())

    def at(self, generations: Sequence[int]) -> Floats:
        return after(self.start, self.transitions.matrix[None], generations)[0]

    def draws_at(self, generation: int, draws: int, random: np.random.Generator) -> Floats:
        stacks = self.transitions.draw_matrices(draws, random)
        return np.concatenate([after(self.start, stack, [generation])[:, 0] for stack in stacks])

    def fit(self, survey: Survey) -> Fitted:
        return self.fit_matrices(survey, self.transitions.matrix[None], exhaustive=True)

    def fit_draws(
        self, survey: Survey, draws: int, random: np.random.Generator, counts: Floats | None = None
    ) -> Fitted:
        stacks = self.transitions.draw_matrices(draws, random, _BLOCK * survey.groups.size)
        return _fit_stacks(stacks, partial(self.fit_matrices, survey), counts)

    def fit_matrices(
        self, survey: Survey, matrices: Floats, counts: Floats | None = None, exhaustive: bool = False
    ) -> Fitted:
        """Searches the generations in blocks of 100.

        After the first few blocks, shares move too slowly to hide a minimum inside one, so unless
        `exhaustive` only the two around the best block's start are searched.
        """
        # Generation 100a + b + 1 is (start M^100a)(M^(b+1) groups): one product of two short tables.
        leap = np.linalg.matrix_power(matrices, _BLOCK)
        leaps, steps = [np.tile(self.start, (len(matrices), 1, 1))], [matrices @ survey.groups]
        for _ in range(_BLOCK - 1):
            leaps.append(leaps[-1] @ leap)
            steps.append(matrices @ steps[-1])
        early, late = np.concatenate(leaps, axis=1), np.concatenate(steps, axis=2)
        each = np.arange(len(matrices))
        blocks = np.tile(np.arange(_BLOCK if exhaustive else _EARLY_BLOCKS), (len(matrices), 1))
        if not exhaustive:
            near = np.maximum(survey.closest(early @ steps[0], counts), _EARLY_BLOCKS)
            blocks = np.column_stack([blocks, near - 1, near])
        block, step = np.divmod(survey.closest(early[each[:, None], blocks] @ late, counts), _BLOCK)
        shares, power, bits = early[each, blocks[each, block]][:, None], matrices, step + 1
        while bits.any():
            shares = np.where(bits[:, None, None] % 2, shares @ power, shares)
            bits, power = bits // 2, power @ power
        return blocks[each, block] * _BLOCK + step + 1, shares[:, 0]


@dataclass(frozen=True, eq=False)
class ChainCourse:
    """A course found by running chains of learners."""

    start: Floats
    counts: Floats  # generation, the pattern that began the chain, the pattern that it is nearest

    @classmethod
    def of(cls, start: Floats, tallies: Iterable[Tally], otherwise: bool = False) -> ChainCourse:
        return cls(
            start, np.stack([one.nearest_otherwise if otherwise else one.nearest for one in tallies], axis=1)
        )

    @property
    def last(self) -> int:
        return len(self.counts)

    @property
    def changes(self) -> bool:
        return bool((self.counts * (1 - np.eye(len(self.start)))).any())

    def at(self, generations: Sequence[int]) -> Floats:
        return self.start @ matrix_of(self.counts[np.array(generations) - 1])

    def draws_at(self, generation: int, draws: int, random: np.random.Generator) -> Floats:
        transitions = TransitionCounts.counted(self.counts[generation - 1])
        return MatrixCourse(self.start, transitions).draws_at(1, draws, random)

    def _stacks(self, draws: int, random: np.random.Generator) -> Iterator[Floats]:
        """Dirichlet draws, by the Wilson-Hilferty transform of normal ones.

        Every generation has the same normal draws, since the same chains make them all. Independent noise
        would let the fit pick whichever generation it happened to favour.
        """
        shape = self.counts + 1 / len(self.start)
        for size in batch_sizes(draws, self.counts.size):
            normals = random.normal(size=(size, 1, *shape.shape[1:]))
            gammas = shape * np.maximum(1 - 1 / (9 * shape) + normals / (3 * np.sqrt(shape)), 1e-3) ** 3
            yield self.start @ matrix_of(gammas)

    def _fit(self, survey: Survey, shares: Floats, counts: Floats | None = None) -> Fitted:
        best = survey.closest(shares @ survey.groups, counts)
        return best + 1, shares[np.arange(len(shares)), best]

    def fit(self, survey: Survey) -> Fitted:
        return self._fit(survey, self.at(range(1, self.last + 1))[None])

    def fit_draws(
        self, survey: Survey, draws: int, random: np.random.Generator, counts: Floats | None = None
    ) -> Fitted:
        return _fit_stacks(self._stacks(draws, random), partial(self._fit, survey), counts)
