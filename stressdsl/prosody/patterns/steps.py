"""The steps by which a pattern stresses a word."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from stressdsl.prosody.constraints.matching import stretches
from stressdsl.prosody.constraints.sequences import Sequence, Slot
from stressdsl.prosody.constraints.terms import Edge
from stressdsl.prosody.notation import parse_text
from stressdsl.prosody.syllables import (
    ANY,
    HEAVY,
    PRIMARY,
    SECONDARY,
    UNSTRESSED,
    Role,
    Syllable,
    SyllableClass,
    WordSyllable,
    weight_change,
)


@cache
def _role(stress: int, edges: tuple[int, int, int], moras: int) -> Role:
    return Role(stress, *edges, moras=moras)


@dataclass
class Draft:
    """A word partway through a derivation."""

    bases: tuple[WordSyllable, ...]
    stress: list[int]
    feet: list[range] = field(default_factory=list)
    # How many syllables are extrametrical.
    hidden: dict[Edge, int] = field(default_factory=lambda: {"left": 0, "right": 0})
    moras: dict[int, int] = field(default_factory=dict)  # by the place of a syllable that has changed weight

    def copy(self) -> Draft:
        return Draft(self.bases, list(self.stress), list(self.feet), dict(self.hidden), dict(self.moras))

    @property
    def state(self) -> Hashable:
        """The same for drafts that are alike, in whatever order their feet were built."""
        return tuple(self.stress), frozenset(self.feet), *self.hidden.values(), frozenset(self.moras.items())

    def visible(self, edge: Edge) -> list[int]:
        """The syllables that steps can see, from that edge inwards."""
        places = list(range(self.hidden["left"], len(self.stress) - self.hidden["right"]))
        return places if edge == "left" else places[::-1]

    def heads(self, edge: Edge) -> list[int]:
        """The stressed syllable of each visible foot, from that edge inwards."""
        return [place for place in self.visible(edge) if self.stress[place] and self.foot_of(place)]

    def foot_of(self, place: int) -> range | None:
        for foot in self.feet:
            if place in foot:
                return foot
        return None

    def syllable(self, place: int) -> Syllable:
        foot = self.foot_of(place)
        edges = (1, int(place == foot[0]), int(place == foot[-1])) if foot else (0, 0, 0)
        return Syllable(self.bases[place], _role(self.stress[place], edges, self.moras.get(place, 0)))

    def syllables(self) -> list[Syllable]:
        return list(map(self.syllable, range(len(self.stress))))

    def places_of(self, of: SyllableClass, contexts: Iterable[Sequence] = ()) -> list[int]:
        """The syllables of a class, visible or not: all of them, or those in one of the contexts."""
        syllables = self.syllables()
        places = [place for place, syllable in enumerate(syllables) if of.matches(syllable)]
        if not (places and contexts):
            return places
        target = Sequence((Slot(of),))
        return sorted({place for context in contexts for place, _ in stretches(target, syllables, context)})

    def make_primary(self, place: int) -> None:
        self.stress = [SECONDARY if level == PRIMARY else level for level in self.stress]
        self.stress[place] = PRIMARY

    def make_stressed(self, place: int) -> None:
        self.stress[place] = self.stress[place] or SECONDARY

    def __str__(self) -> str:
        """The parse so far, with extrametrical syllables in angle brackets."""
        parts = [parse_text([syllable.role]) for syllable in self.syllables()]
        left, right = self.hidden["left"], len(parts) - self.hidden["right"]
        start, middle, end = "".join(parts[:left]), "".join(parts[left:right]), "".join(parts[right:])
        return (start and f"<{start}>") + middle + (end and f"<{end}>")


class Step(ABC):
    """Something that a pattern does to a word."""

    @property
    def varies(self) -> bool:
        """Whether it can have several results."""
        return False

    @abstractmethod
    def results(self, draft: Draft) -> Iterator[Draft]:
        """Each way that the word may look afterwards. The draft that is passed in may be altered."""


class _Determinate(Step):
    def results(self, draft: Draft) -> Iterator[Draft]:
        self.apply(draft)
        yield draft

    @abstractmethod
    def apply(self, draft: Draft) -> None: ...


@dataclass(frozen=True)
class Counted:
    """The Kth syllable from an edge, or the head of the Kth foot."""

    count: int
    edge: Edge
    in_feet: bool = False

    def find(self, draft: Draft, or_farthest: bool) -> int | None:
        places = draft.heads(self.edge) if self.in_feet else draft.visible(self.edge)
        if len(places) >= self.count:
            return places[self.count - 1]
        return places[-1] if places and or_farthest else None


@dataclass(frozen=True)
class Sought:
    """The syllable of a class nearest to one side, in a window at an edge or in the whole word."""

    of: SyllableClass
    side: Edge
    edge: Edge
    window: int | None = None
    in_feet: bool = False

    def find(self, draft: Draft, or_farthest: bool) -> int | None:
        places = (draft.heads(self.edge) if self.in_feet else draft.visible(self.edge))[: self.window]
        in_order = places if self.side == self.edge else reversed(places)
        return next((place for place in in_order if self.of.matches(draft.syllable(place))), None)


@dataclass(frozen=True)
class Stress(_Determinate):
    """Stresses the first of the targets that the word has."""

    level: int
    targets: tuple[Counted | Sought, ...]

    def choice(self, draft: Draft) -> tuple[int | None, int | None]:
        """Which target is the first that the word has, and its place."""
        for number, target in enumerate(self.targets):
            place = target.find(draft, or_farthest=self.level == PRIMARY and target is self.targets[-1])
            if place is not None:
                return number, place
        return None, None

    def apply(self, draft: Draft) -> None:
        if (place := self.choice(draft)[1]) is not None:
            (draft.make_primary if self.level == PRIMARY else draft.make_stressed)(place)


@dataclass(frozen=True)
class StressEvery(_Determinate):
    """Gives secondary stress to the syllables of a class: all of them, or all at once those in a context."""

    of: SyllableClass
    contexts: tuple[Sequence, ...] = ()

    def apply(self, draft: Draft) -> None:
        for place in set(draft.places_of(self.of, self.contexts)).intersection(draft.visible("left")):
            draft.make_stressed(place)


@dataclass(frozen=True)
class StressAnywhere(Step):
    """Stresses any one syllable, so that the word has a result for each."""

    level: int

    @property
    def varies(self) -> bool:
        return True

    def results(self, draft: Draft) -> Iterator[Draft]:
        for place in draft.visible("left"):
            variant = draft.copy()
            (variant.make_primary if self.level == PRIMARY else variant.make_stressed)(place)
            yield variant


@dataclass(frozen=True)
class Footing(Step):
    """Builds a foot at an edge, or feet iteratively from it."""

    head: Literal["trochee", "iamb"]
    edge: Edge
    iterative: bool
    moraic: bool = False
    degenerate: bool = False
    skipping: range = range(1)  # how many syllables may be left after each foot
    skippable: SyllableClass = ANY

    @property
    def varies(self) -> bool:
        return len(self.skipping) > 1

    def results(self, draft: Draft) -> Iterator[Draft]:
        runs = list(_unfooted_runs(draft, self.edge))
        if not self.iterative:
            runs = [run for run in runs[:1] if run[0] == draft.visible(self.edge)[0]]
        return self._parse(draft, runs)

    def _parse(self, draft: Draft, runs: list[list[int]]) -> Iterator[Draft]:
        """Builds the first foot that these runs of syllables have room for, and then the rest."""
        for number, run in enumerate(runs):
            for at in range(len(run)):
                if not (foot := self._foot(draft, run[at : at + 2])):
                    continue
                draft.feet.append(range(foot[0], foot[-1] + 1))
                draft.make_stressed(foot[0] if self.head == "trochee" else foot[-1])
                if not self.iterative:
                    yield draft
                    return
                rest = run[at + len(foot) :]
                skips = self._skips(draft, rest)
                for skipped in skips:
                    variant = draft if skipped == skips[-1] else draft.copy()
                    yield from self._parse(variant, [rest[skipped:], *runs[number + 1 :]])
                return
        yield draft

    def _skips(self, draft: Draft, rest: list[int]) -> range:
        """How many of the syllables after a foot may be left out of the next one."""
        most = 0
        for syllable in map(draft.syllable, rest[: self.skipping[-1]]):
            if not self.skippable.matches(syllable) or (self.moraic and syllable.is_heavy):
                break
            most += 1
        return range(min(self.skipping[0], most), most + 1)

    def _foot(self, draft: Draft, ahead: list[int]) -> list[int]:
        """The foot that begins with the next syllable in the direction of parsing; empty if none can."""
        pair = sorted(ahead)
        heavy = [self.moraic and HEAVY.matches(draft.syllable(place)) for place in pair]
        # Hayes's (1995) inventory: moraic trochees are (LL) or (H); iambs are (LL), (LH) or (H).
        if len(pair) == 2 and not heavy[0] and not (heavy[1] and self.head == "trochee"):
            return pair
        if heavy[pair.index(ahead[0])] or (self.degenerate and len(pair) == 1):
            return ahead[:1]
        return []


def _unfooted_runs(draft: Draft, edge: Edge) -> Iterator[list[int]]:
    run: list[int] = []
    for place in draft.visible(edge):
        if draft.foot_of(place) is None:
            run.append(place)
        elif run:
            yield run
            run = []
    if run:
        yield run


@dataclass(frozen=True)
class Extrametrical(_Determinate):
    """Hides syllables or feet at an edge from later steps, unless that would hide the whole word."""

    count: int
    edge: Edge
    in_feet: bool = False
    of: SyllableClass | None = None

    def apply(self, draft: Draft) -> None:
        if not self.count:
            draft.hidden[self.edge] = 0
        for _ in range(min(self.count, len(draft.stress))):
            visible = draft.visible(self.edge)
            size = len(draft.foot_of(visible[0]) or ()) if self.in_feet else 1
            if size < len(visible) and (self.of is None or self.of.matches(draft.syllable(visible[0]))):
                draft.hidden[self.edge] += size


@dataclass(frozen=True)
class RemoveSecondaries(_Determinate):
    """Removes secondary stresses with their feet: all of them, or all at once those in a context."""

    of: SyllableClass = ANY
    contexts: tuple[Sequence, ...] = ()

    def apply(self, draft: Draft) -> None:
        for place in draft.places_of(self.of, self.contexts) if SECONDARY in draft.stress else ():
            if draft.stress[place] == SECONDARY:
                draft.stress[place] = UNSTRESSED
                draft.feet = [
                    foot for foot in draft.feet if place not in foot or any(draft.stress[p] for p in foot)
                ]


@dataclass(frozen=True)
class ChangeWeight(_Determinate):
    """Makes the syllables of a class heavy or light: all of them, or all at once those in a context."""

    heavy: bool
    of: SyllableClass
    contexts: tuple[Sequence, ...] = ()

    def apply(self, draft: Draft) -> None:
        for place in set(draft.places_of(self.of, self.contexts)).intersection(draft.visible("left")):
            if ("heavy" in draft.bases[place].features) != self.heavy:
                draft.moras[place] = weight_change(draft.bases[place].features)
            else:
                draft.moras.pop(place, None)


@dataclass(frozen=True)
class Unattested(Step):
    """Leaves the word with no form, because the language is not known to have such a word."""

    def results(self, draft: Draft) -> Iterator[Draft]:
        return iter(())


def flipped(form: str) -> str:
    """The form with main stress as many stresses from the other end."""
    stresses = [digit for digit in form if digit in "12"]
    return "".join(stresses.pop() if mark in "12" else mark for mark in form)
