"""What can be learned and what can teach: patterns, grammars, and the stand-ins for a teacher."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from stressdsl.errors import Diagnostic, Span
from stressdsl.prosody.patterns.recipes import Forms
from stressdsl.prosody.spaces import Space
from stressdsl.read_summary import ReadSummary


@dataclass(frozen=True)
class OutsideGen:
    """A word to which a pattern gives a form that is not a candidate; or any word, if it lacks them all."""

    word: str
    why: str
    errors: tuple[Diagnostic, ...]  # for the commands that need every form to be one


class Items(NamedTuple):
    """The rows of a lexicon, in columns. A row with variants has an entry for each."""

    names: Sequence[str] = ()  # none if the rows are not spelled
    words: Sequence[str] = ()
    forms: Sequence[str] = ()  # with secondary stresses, whether or not those are heard
    counts: Sequence[float] = ()
    shapes: Sequence[str] = ()  # each row's own letters, which a word of the model need not keep


@dataclass(frozen=True)
class Pattern:
    """A language: the overt forms of every word, with any data of its own."""

    name: str
    forms: Mapping[str, Forms]  # by word; empty if it `lacks` the word, or a tool's file has no frequencies
    span: Span | None = field(default=None, compare=False, repr=False)
    items: Items = field(default=Items(), compare=False, repr=False)  # if a table gives all its forms
    counts: Mapping[str, float] | None = None  # by word, where they are not the frequencies of `words`
    outside_gen: OutsideGen | None = field(default=None, compare=False, repr=False)
    lacks: frozenset[str] = frozenset()  # the words that are unattested in the language

    @property
    def is_categorical(self) -> bool:
        """Whether no word varies."""
        return all(len(forms) <= 1 for forms in self.forms.values())

    @cached_property
    def signature(self) -> Hashable:
        """The same for patterns that have the same forms."""
        return frozenset((word, frozenset(forms.items())) for word, forms in self.forms.items())


@dataclass(frozen=True)
class NewWords:
    """Held-out or wug words, whose forms a fitted grammar is to predict."""

    space: Space
    items: Mapping[str, str]  # the word of each
    counts: Mapping[tuple[str, str], float]  # by item and form, if their table gives forms
    summary: ReadSummary | None


@dataclass(frozen=True)
class Grammar:
    """Weights are one stratum. A ranking has several, in each of which violations are pooled."""

    name: str
    strata: tuple[tuple[float, ...], ...]  # by stratum and constraint
    ranked: bool = False
    ranking_values: tuple[float, ...] | None = field(default=None, compare=False)  # from another tool's file

    @property
    def weights(self) -> tuple[float, ...]:
        return self.strata[0]

    def as_ranking(self) -> Grammar:
        """With its numbers read as ranking values: the highest dominates."""
        places = range(len(self.weights))
        order = sorted(places, key=lambda place: -self.weights[place])
        strata = tuple(tuple(float(place == chosen) for place in places) for chosen in order)
        return Grammar(self.name, strata, ranked=True)


@dataclass(frozen=True)
class RandomForms:
    """A teacher that gives each word a form drawn at random."""

    name: str = "random"


@dataclass(frozen=True)
class Nobody:
    """In place of a teacher."""

    name: str = "none"


AnyTeacher = Pattern | Grammar | RandomForms | Nobody
