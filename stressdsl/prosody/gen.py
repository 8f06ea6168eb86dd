"""GEN: the candidates of a word, as an automaton that gives each syllable a role."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

from stressdsl.array_types import Array
from stressdsl.engine.kernels.layout import STRESS_LEVELS
from stressdsl.prosody.syllables import (
    PRIMARY,
    SECONDARY,
    UNSTRESSED,
    Named,
    Role,
    Syllable,
    WordSyllable,
    weight_change,
)
from stressdsl.prosody.underlying import Underlying

Unit = tuple[Role, ...]  # a whole foot, or one syllable outside any


def without_secondary(labels: Array) -> Array:
    """The labels of what is heard, with secondary stress heard as none."""
    return labels - (labels % STRESS_LEVELS == SECONDARY).astype(labels.dtype) * SECONDARY


class GenState(NamedTuple):
    """What GEN has to remember of the syllables so far."""

    stresses: int = 0
    has_primary: bool = False
    begun: Unit = ()


@dataclass(frozen=True)
class Gen:
    """The settings of `gen`, and the candidates that follow from them."""

    feet: bool = True
    foot_sizes: tuple[int, ...] = (1, 2)
    recursion: bool = False
    stresses: tuple[int, int | None] = (1, None)  # the fewest and the most
    one_primary: bool = True
    secondaries_heard: bool = True
    stressless_feet: bool = False
    lengthening: bool = False
    shortening: bool = False
    hidden_weight: str | None = None  # the class of syllables that may count as light or as heavy, unheard
    underlying: Underlying = field(default_factory=Underlying)
    serial: bool = False  # whether a form is built one step at a time; see `stages.py`

    @property
    def fewest_stresses(self) -> int:
        return self.stresses[0]

    @property
    def most_stresses(self) -> int | None:
        return self.stresses[1]

    def heard_level(self, stress: int) -> int:
        return UNSTRESSED if stress == SECONDARY and not self.secondaries_heard else stress

    def heard(self, form: str) -> str:
        """The overt form of a candidate with these stresses."""
        return form if self.secondaries_heard else form.replace("2", "0")

    @property
    def changes_weight(self) -> bool:
        return self.lengthening or self.shortening or self.hidden_weight is not None

    def hides_weight(self, base: WordSyllable) -> bool:
        """Whether such a syllable may count as light or as heavy without that being heard."""
        return self.hidden_weight is not None and Named(self.hidden_weight).matches(Syllable(base, Role()))

    def moras(self, base: WordSyllable) -> tuple[int, ...]:
        """What may happen to the weight of such a syllable."""
        may_change = self.shortening if "heavy" in base.features else self.lengthening
        return (0, weight_change(base.features)) if may_change or self.hides_weight(base) else (0,)

    @property
    def start(self) -> GenState:
        return GenState()

    def choices(self, state: GenState, base: WordSyllable) -> Iterator[tuple[Syllable, GenState]]:
        """Each thing that a candidate can make of the next syllable, with the state that follows."""
        for (role, onward), moras in product(self.moves(state), self.moras(base)):
            if role in self.roles:
                yield Syllable(base, role._replace(moras=moras)), onward

    def label(self, syllable: Syllable) -> int:
        """What is heard of it: its stress, plus STRESS_LEVELS if its weight has audibly changed."""
        is_changed = syllable.role.moras != 0 and not self.hides_weight(syllable.base)
        return self.heard_level(syllable.role.stress) + STRESS_LEVELS * is_changed

    def units(self) -> Iterator[Unit]:
        """A syllable outside any foot, and then each foot that a candidate may have."""
        yield (Role(),)
        head_levels = [PRIMARY]
        if self.one_primary:
            head_levels.append(SECONDARY)
        if self.stressless_feet:
            head_levels.append(UNSTRESSED)
        for level in head_levels:
            if not self.feet:
                yield (Role(level),)
                continue
            for size in self.foot_sizes:
                for head in range(size if level else 1):
                    levels = [level if place == head else UNSTRESSED for place in range(size)]
                    foot = tuple(
                        Role(one, 1, int(n == 0), int(n == size - 1)) for n, one in enumerate(levels)
                    )
                    yield foot
                    if self.recursion:
                        yield from _with_adjunct(foot)

    @cached_property
    def _continuations(self) -> dict[Unit, dict[Role, Unit]]:
        """For each beginning of a unit, the roles that can follow and what is then left unfinished."""
        table: dict[Unit, dict[Role, Unit]] = {}
        for unit in self.units():
            for place, role in enumerate(unit):
                table.setdefault(unit[:place], {})[role] = unit[: place + 1] if place + 1 < len(unit) else ()
        return table

    @cached_property
    def roles(self) -> frozenset[Role]:
        """Every role that a syllable has in some candidate."""
        changes = (0, 1, -1) if self.changes_weight else (0,)
        possible = {role._replace(moras=moras) for unit in self.units() for role in unit for moras in changes}
        return frozenset(role for role in possible if role.stress != SECONDARY or self.most_stresses != 1)

    def moves(self, state: GenState) -> Iterator[tuple[Role, GenState]]:
        for role, begun in self._continuations[state.begun].items():
            stresses = state.stresses + (role.stress != UNSTRESSED)
            primary = self.one_primary and role.stress == PRIMARY
            if self.most_stresses is None:
                stresses = min(stresses, self.fewest_stresses)
            elif stresses > self.most_stresses:
                continue
            if not (primary and state.has_primary):
                yield role, GenState(stresses, primary or state.has_primary, begun)

    def accepts(self, state: GenState) -> bool:
        enough = state.stresses >= self.fewest_stresses
        return enough and not state.begun and state.has_primary == self.one_primary

    def why_no_parse(self, roles: Sequence[Role]) -> str | None:
        """Why these stresses and feet are no candidate's, or None if they are one's."""
        stresses, state = "".join(str(role.stress) for role in roles), GenState()
        if why := replace(self, secondaries_heard=True).why_invalid(stresses):
            return why
        for place, role in enumerate(roles, 1):
            following = dict(self.moves(state)).get(role._replace(moras=0))
            if following is None and role.depth:
                return f"gen does not allow the foot that has syllable {place} in it"
            if following is None:
                return f"syllable {place} is stressed, but is not in a foot"
            state = following
        return None

    def why_invalid(self, form: str) -> str | None:
        """Why no candidate has these overt stresses, or None if one does."""
        stresses = len(form) - form.count("0")
        if self.one_primary and form.count("1") != 1:
            return f"it has {form.count('1') or 'no'} primary stresses, but every candidate has exactly one"
        if not self.one_primary and "2" in form:
            return "it has a secondary stress, and with `primary = none` every stress is written 1"
        if form != self.heard(form):
            return "it has a secondary stress, and with `heard = primary` those are written 0"
        has = f"it has {stresses} {'stress' if stresses == 1 else 'stresses'}"
        if stresses < self.fewest_stresses and self.secondaries_heard:
            return f"{has}, but gen requires at least {self.fewest_stresses}"
        if self.most_stresses is not None and stresses > self.most_stresses:
            return f"{has}, but gen allows at most {self.most_stresses}"
        states = {GenState()}
        for digit in map(int, form):
            moves = (move for state in states for move in self.moves(state))
            states = {after for role, after in moves if self.heard_level(role.stress) == digit}
        if not any(map(self.accepts, states)):
            if stresses < self.fewest_stresses:
                return f"it has no room for the {self.fewest_stresses} stresses that gen requires"
            return f"it cannot be divided into feet of {' or '.join(map(str, self.foot_sizes))} syllables"
        return None


def _with_adjunct(foot: Unit) -> Iterator[Unit]:
    inner = [role._replace(depth=2) for role in foot]
    yield (Role(UNSTRESSED, 1, 1, 0, True), *inner[:-1], inner[-1]._replace(closes=2))
    yield (inner[0]._replace(opens=2), *inner[1:], Role(UNSTRESSED, 1, 0, 1, True))
