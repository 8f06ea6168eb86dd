"""Candidate spaces: the words, their candidates and the violations, whether generated or listed.

A space is the only thing that translates between a user's names and the engine's numbers.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from stressdsl import limits
from stressdsl.engine.kernels.layout import STRESS_LEVELS
from stressdsl.errors import Span, StressError, suggest
from stressdsl.lattice.builder import LatticeBuilder
from stressdsl.lattice.lattices import Labels, Lattices
from stressdsl.prosody.compiler import Compiler
from stressdsl.prosody.constraints import Constraint
from stressdsl.prosody.gen import Gen
from stressdsl.prosody.notation import form_text, parse_text, read_parse, split_form, stresses_of
from stressdsl.prosody.syllables import Role, Syllable, SyllableTypes, weight_change
from stressdsl.prosody.tableaux import Tableaux
from stressdsl.prosody.tags import ITEM, has_readable_tags, shape_of, tags_of, unknown_value

T = TypeVar("T")


class Space(ABC):
    words: tuple[str, ...]

    @property
    @abstractmethod
    def constraint_names(self) -> tuple[str, ...]: ...

    @abstractmethod
    def _compile(self, advance: Callable[[int], None]) -> Lattices: ...

    @abstractmethod
    def encode(self, word: int, form: str) -> Labels: ...

    @abstractmethod
    def decode(self, word: int, labels: Labels) -> str: ...

    @abstractmethod
    def parse(self, word: int, path: Sequence[int]) -> str:
        """The full structure of the candidate on this path."""

    @abstractmethod
    def why_invalid(self, word: int, form: str) -> str | None:
        """Why no candidate of the word has this overt form, or None if one does."""

    @abstractmethod
    def of_word(self, word: str) -> Space:
        """The space of that word alone. Raises StressError if there can be no such word."""

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def _remembered(self) -> dict[Hashable, Any]:
        return {}

    def remembered(self, key: Hashable | None, make: Callable[[], T]) -> T:
        """Work that depends on only this space and the key, done once. A key of None is never kept."""
        if key is None:
            return make()
        if key not in self._remembered:
            self._remembered[key] = make()
        return self._remembered[key]

    def compile(self, advance: Callable[[int], None] = lambda words: None) -> Lattices:
        """The lattices, compiled on first use; `advance` is told of each word done."""
        if "_lattices" not in vars(self):
            vars(self)["_lattices"] = self._compile(advance)
        return vars(self)["_lattices"]

    @property
    def lattices(self) -> Lattices:
        return self.compile()

    def heard(self, word: str, form: str) -> str:
        """The overt form of a candidate with these stresses and changes of weight."""
        return form

    def surface_weights(self, word: str, parse: str) -> str | None:
        """L or H for each syllable of a parse; None if candidates do not differ in that."""
        return None


@dataclass(frozen=True)
class StressSpace(Space):
    words: tuple[str, ...]
    types: SyllableTypes
    gen: Gen
    constraints: tuple[Constraint, ...]
    where: Span | None = field(default=None, compare=False, repr=False)
    # By spelling, the words of a lexicon's items. Few commands need them, so they are gathered on request.
    items: Callable[[], Mapping[str, Sequence[str]]] = field(default=dict, compare=False, repr=False)
    tag_values: Mapping[str, frozenset[str]] = field(default_factory=dict, compare=False, repr=False)

    @property
    def constraint_names(self) -> tuple[str, ...]:
        return tuple(constraint.name for constraint in self.constraints)

    @cached_property
    def _roles(self) -> list[Role]:
        return sorted(self.gen.roles)

    def _compile(self, advance: Callable[[int], None]) -> Lattices:
        return Compiler(self.gen, self.constraints, self.types, self.where).compile(self.words, advance)

    def encode(self, word: int, form: str) -> Labels:
        if form.isdigit():
            return tuple(map(int, form))
        return tuple(map(self.gen.label, self.syllables(self.words[word], read_parse(form))))

    def decode(self, word: int, labels: Labels) -> str:
        if not self.gen.changes_weight:
            return "".join(map(str, labels))
        changes = (weight_change(self.types[letter]) for letter in shape_of(self.words[word]))
        pairs = zip(labels, changes, strict=True)
        return form_text([Role(n % STRESS_LEVELS, moras=n // STRESS_LEVELS * change) for n, change in pairs])

    def heard(self, word: str, form: str) -> str:
        if self.gen.hidden_weight:
            pairs = zip(split_form(form), shape_of(word), strict=False)
            form = "".join(
                one[0] if self.gen.hides_weight(self.types[letter]) else one for one, letter in pairs
            )
        return self.gen.heard(form)

    def parse(self, word: int, path: Sequence[int]) -> str:
        return parse_text([self._roles[symbol] for symbol in self.lattices.symbol[list(path)]])

    def why_invalid(self, word: int, form: str) -> str | None:
        if not re.fullmatch("([012][+-]?)*", form):
            return "a form has only the digits 1 (primary), 2 (secondary) and 0 (unstressed)"
        stresses, shape = stresses_of(form), shape_of(self.words[word])
        if len(stresses) != len(shape):
            return f"it has {len(stresses)} syllables, and the word has {len(shape)}"
        if stresses != form and (why := self._why_no_weights(shape, read_parse(form))):
            return why
        if self.gen.hidden_weight and self.heard(shape, form) != self.gen.heard(form):
            return f"it shows the weight of a `{self.gen.hidden_weight}` syllable, which is not heard"
        if stresses not in self._invalid_forms:
            self._invalid_forms[stresses] = self.gen.why_invalid(stresses)
        return self._invalid_forms[stresses]

    def why_no_candidate(self, word: str, roles: Sequence[Role]) -> str | None:
        """Why this parse is not among the word's, or None if it is."""
        return self._why_no_weights(shape_of(word), roles) or self.gen.why_no_parse(roles)

    def _why_no_weights(self, shape: str, roles: Sequence[Role]) -> str | None:
        for place, (letter, role) in enumerate(zip(shape, roles, strict=True), 1):
            if role.moras not in self.gen.moras(self.types[letter]):
                change = "lengthening" if role.moras > 0 else "shortening"
                if role.moras == weight_change(self.types[letter]):
                    return f"syllable {place} changes its weight, which needs `{change} = yes` in gen"
                return f"syllable {place} is {'heavy' if role.moras > 0 else 'light'} already"
        return None

    def surface_weights(self, word: str, parse: str) -> str | None:
        if not self.gen.changes_weight:
            return None
        return "".join("LH"[one.is_heavy] for one in self.syllables(word, read_parse(parse)))

    @cached_property
    def _invalid_forms(self) -> dict[str, str | None]:
        return {}

    def of_word(self, word: str) -> Space:
        return StressSpace((self.word_named(word),), self.types, self.gen, self.constraints)

    def word_named(self, text: str) -> str:
        """From its letters and tags, or from the spelling of an item."""
        of_item = self.items().get(text, ()) if set(shape_of(text)) - set(self.types) else ()
        if len(of_item) > 1:
            raise StressError(f"`{text}` is more than one word", hint=f"Write {' or '.join(of_item)}.")
        word = of_item[0] if of_item else spelled(text, self.types)
        for tag, value in tags_of(word).items():
            known = self.items() if tag == ITEM else self.tag_values.get(tag)
            if known and value not in known:
                raise unknown_value(tag, value, known)
        return word

    def syllables(self, word: str, roles: Sequence[Role]) -> list[Syllable]:
        pairs = zip(shape_of(word), roles, strict=True)
        return [Syllable(self.types[letter], role) for letter, role in pairs]


def spelled(word: str, types: SyllableTypes, span: Span | None = None) -> str:
    """The word in declared letters, whatever case it was typed in, with any tags."""
    if not has_readable_tags(word):
        raise StressError(f"the tags of `{word}` cannot be read", span, "For example: LLH[pos=N,suffix=ic]")
    shape = shape_of(word)
    letters = "".join(letter if letter in types else letter.swapcase() for letter in shape.replace(" ", ""))
    if not letters or set(letters) - set(types):
        raise StressError(
            f"`{word}` is not a word: a word has one letter per syllable, out of {', '.join(types)}",
            span,
            "For example, LLH. Declare other letters with `syllable`.",
        )
    if len(letters) > limits.SYLLABLES:
        raise StressError(f"a word may have at most {limits.SYLLABLES} syllables, not {len(letters):,}", span)
    return letters + word.removeprefix(shape)


@dataclass(frozen=True)
class ListedSpace(Space):
    """Each word's lattice is a single step, with an arc for each candidate."""

    listing: Tableaux
    words: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "words", tuple(tableau.input for tableau in self.listing.tableaux))

    @property
    def constraint_names(self) -> tuple[str, ...]:
        return self.listing.constraints

    @cached_property
    def _forms(self) -> list[list[str]]:
        return [
            list(dict.fromkeys(row.overt for row in tableau.candidates)) for tableau in self.listing.tableaux
        ]

    @cached_property
    def _labels(self) -> list[dict[str, int]]:
        return [{form: label for label, form in enumerate(forms)} for forms in self._forms]

    def _compile(self, advance: Callable[[int], None]) -> Lattices:
        builder = LatticeBuilder(len(self.listing.constraints))
        starts = []
        for tableau, labels in zip(self.listing.tableaux, self._labels, strict=True):
            rows = enumerate(tableau.candidates)
            start = builder.node(
                (labels[row.overt], n, builder.vector(row.violations), builder.end) for n, row in rows
            )
            if start is None:
                raise StressError(f"the tableau of `{tableau.input}` has no candidates")
            starts.append(start)
            advance(1)
        return builder.finish(starts)

    def encode(self, word: int, form: str) -> Labels:
        return (self._labels[word][form],)

    def decode(self, word: int, labels: Labels) -> str:
        return self._forms[word][labels[0]]

    def parse(self, word: int, path: Sequence[int]) -> str:
        return self.listing.tableaux[word].candidates[self.lattices.symbol[path[0]]].parse

    def why_invalid(self, word: int, form: str) -> str | None:
        return None if form in self._labels[word] else "its tableau has no such output"

    def of_word(self, word: str) -> Space:
        if word not in self.numbers:
            raise StressError(f"there is no tableau for `{word}`", hint=suggest(word, self.words))
        return ListedSpace(Tableaux(self.listing.constraints, (self.listing.tableaux[self.numbers[word]],)))
