"""Serial GEN: the stages that a derivation passes through, and the steps between them.

A derivation starts from the bare word. A step builds one foot on unfooted syllables, or changes nothing,
which ends it. Main stress is assigned along with a foot, and may move to any foot at each step that builds
one (Pruitt 2022). So what can follow a stage depends only on its *footing*: its feet, whichever is the main.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from stressdsl.array_types import Array
from stressdsl.errors import Span, StressError
from stressdsl.lattice.lattices import Labels, Lattices
from stressdsl.prosody.constraints.terms import Constraint
from stressdsl.prosody.directional import compile_by_place
from stressdsl.prosody.gen import Gen, GenState, without_secondary
from stressdsl.prosody.notation import parse_text
from stressdsl.prosody.probes import SyllableColumns
from stressdsl.prosody.syllables import PRIMARY, SECONDARY, Role
from stressdsl.prosody.word import Word

Stage = bytes  # the number of each syllable's role. An unfooted syllable's is 0
Footing = bytes  # a stage with every foot's head at the same level
Aim = tuple[frozenset[int], ...]  # for each syllable, the roles that it may end with


class _AnyStage(Gen):
    """A parallel GEN that has the bare word too."""

    def accepts(self, state: GenState) -> bool:
        return state == self.start or super().accepts(state)


def compile_stages(
    gen: Gen,
    constraints: Sequence[Constraint],
    words: Sequence[Word],
    syllables: SyllableColumns,
    where: Span | None,
    advance: Callable[[int], None],
) -> Lattices:
    """Lattices with a path for each stage, finished or not, from which its violations can be read."""
    steps = serial_gen(gen)
    for word in {word.length: word for word in reversed(words)}.values():
        if not steps.can_reach(bytes(word.length), steps.any_end(word.length)):
            hint = "Leave the word out, or allow smaller feet or fewer stresses."
            raise StressError(f"gen has no candidate for the word {word}", where, hint)
    settings = {name: getattr(gen, name) for name in Gen.__dataclass_fields__}
    every_stage = replace(_AnyStage(**settings), stresses=(1, gen.most_stresses))
    return compile_by_place(every_stage, constraints, words, syllables, where, advance)


class SerialGen:
    """The steps that a GEN allows. They are the same for all words of one length."""

    def __init__(self, gen: Gen):
        self._gen, self._roles = gen, sorted(gen.roles)
        self._numbers = numbers = {role: number for number, role in enumerate(self._roles)}
        level = SECONDARY if any(role.stress == SECONDARY for role in self._roles) else PRIMARY

        def at(stress: int) -> bytes:
            changed = (numbers[role._replace(stress=stress)] if role.stress else 0 for role in self._roles)
            return bytes(head or number for number, head in enumerate(changed)).ljust(256, b"\0")

        self._levelled, self._promoted = at(level), at(PRIMARY)  # tables for `bytes.translate`
        self._heads = bytes(number for role, number in numbers.items() if role.stress)
        self._feet = [
            bytes(numbers[role] for role in unit)
            for unit in gen.units()
            if any(role.stress == level for role in unit) and gen.most_stresses != 0
        ]
        self.labels = np.array([gen.heard_level(role.stress) for role in self._roles], np.uint8)  # by role
        self._onward = cache(self._states_after)

    def footing(self, stage: Stage) -> Footing:
        return stage.translate(self._levelled)

    def foot_count(self, stage: Stage) -> int:
        return len(stage) - len(stage.translate(None, self._heads))

    def can_end(self, stage: Stage) -> bool:
        """Whether the stage is a form that GEN allows, so that changing nothing is a candidate."""
        return self.foot_count(stage) >= max(self._gen.fewest_stresses, self._gen.one_primary)

    def following(self, footing: Footing) -> list[Footing]:
        """With one more foot, as long as the word can still get the number of stresses that GEN requires."""
        feet = self.foot_count(footing)
        if feet == self._gen.most_stresses:
            return []
        built = [
            footing[:start] + foot + footing[start + len(foot) :]
            for start in range(len(footing))
            if not footing[start]
            for foot in self._feet
            if footing.startswith(bytes(len(foot)), start)
        ]
        if feet + 1 >= self._gen.fewest_stresses:
            return built
        return [one for one in built if self.can_reach(one, self.any_end(len(footing)))]

    def stages_of(self, footing: Footing) -> list[Stage]:
        """One for each foot that can have the main stress."""
        if not (self._gen.one_primary and any(footing)):
            return [footing]
        promoted = footing.translate(self._promoted)
        return [
            footing[:place] + promoted[place : place + 1] + footing[place + 1 :]
            for place, role in enumerate(footing)
            if role in self._heads
        ]

    def candidates(self, stage: Stage) -> list[Stage]:
        """Of the step from this stage. If the stage itself is one, it comes first."""
        built = self.following(self.footing(stage))
        if self._gen.one_primary:
            built = [one for footing in built for one in self.stages_of(footing)]
        return [stage, *built] if self.can_end(stage) else built

    def any_end(self, length: int) -> Aim:
        return (frozenset(range(len(self._roles))),) * length

    def aim_at_form(self, form: Labels, main_only: bool = False) -> Aim:
        labels = without_secondary(self.labels) if main_only else self.labels
        return tuple(frozenset(np.flatnonzero(labels == label).tolist()) for label in form)

    def aim_at_parse(self, roles: Iterable[Role]) -> Aim:
        return tuple(frozenset([self._numbers[role]]) for role in roles)

    def is_at(self, stage: Stage, aim: Aim) -> bool:
        return all(map(frozenset.__contains__, aim, stage))

    def can_reach(self, footing: Footing, aim: Aim) -> bool:
        """Whether some form that meets the aim has all of these feet."""
        states = frozenset([self._gen.start])
        for built, allowed in zip(footing, aim, strict=True):
            if not (states := self._onward(states, built, allowed)):
                return False
        return any(map(self._gen.accepts, states))

    def step_can_reach(self, stage: Stage, candidate: Stage, aim: Aim) -> bool:
        """Whether a derivation that takes this step can meet the aim."""
        if self.is_at(candidate, aim) and self.can_end(candidate):
            return True
        # Main stress moves only when another foot is built.
        further = () if candidate == stage else self.following(self.footing(candidate))
        return any(self.can_reach(footing, aim) for footing in further)

    def _states_after(
        self, states: frozenset[GenState], built: int, allowed: frozenset[int]
    ) -> frozenset[GenState]:
        return frozenset(
            onward
            for state in states
            for role, onward in self._gen.moves(state)
            if (number := self._numbers.get(role)) in allowed and built in (0, self._levelled[number])
        )

    def form(self, stage: Stage, main_only: bool = False) -> Labels:
        labels = self.labels[list(stage)]
        return tuple((without_secondary(labels) if main_only else labels).tolist())

    def parse(self, stage: Stage) -> str:
        return parse_text([self._roles[number] for number in stage])


serial_gen = lru_cache(16)(SerialGen)


class Stages:
    """A serial GEN, with the violations of every stage of every word."""

    def __init__(self, gen: Gen, lattices: Lattices):
        self.gen, self.lattices = serial_gen(gen), lattices
        self._role_count = len(gen.roles)
        self._arcs_by_role = lru_cache(64)(self._table_of)

    def bare(self, word: int) -> Stage:
        return bytes(int(self.lattices.lengths[word]))

    def _table_of(self, word: int) -> Array:
        """By state and role, the arc. States are counted from the word's first."""
        lattices, start, arcs = self.lattices, self.lattices.start(word), self.lattices.arcs_of(word)
        table = np.zeros((lattices.end(word) - start, self._role_count), np.intp)
        span = slice(arcs.start, arcs.stop)
        table[lattices.source[span] - start, lattices.symbol[span]] = arcs
        return table

    def paths(self, word: int, stages: Sequence[Stage] | Array) -> Array:
        """By syllable and stage, its arc. The stages may also be the rows of an array."""
        roles = stages if isinstance(stages, np.ndarray) else as_rows(stages)
        table, start = self._arcs_by_role(word), self.lattices.start(word)
        paths = np.empty(roles.T.shape, np.intp)
        states: Array | int = 0
        for place, column in enumerate(roles.T):
            paths[place] = arcs = table[states, column]
            states = self.lattices.target[arcs] - start
        return paths

    def violations(self, word: int, stages: Sequence[Stage] | Array, vectors: Array) -> Array:
        """By stage, the sum of these vectors over its arcs' kinds. That leaves out the word's offset."""
        first, *rest = self.lattices.kind[self.paths(word, stages)]
        totals = vectors[first]
        for kinds in rest:
            totals += vectors[kinds]
        return totals


def as_rows(stages: Sequence[Stage]) -> Array:
    """By stage and syllable, the number of its role."""
    return np.frombuffer(b"".join(stages), np.uint8).reshape(len(stages), -1)
