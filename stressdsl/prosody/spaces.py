"""Candidate spaces: the words, their candidates and the violations, whether generated or listed.

A space is the only thing that translates between a user's names and the engine's numbers.
"""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np

from stressdsl.engine.kernels.layout import STRESS_LEVELS
from stressdsl.errors import Span, StressError, suggest
from stressdsl.lattice.builder import LatticeBuilder, Moves
from stressdsl.lattice.lattices import Labels, Lattices
from stressdsl.prosody.constraints.terms import Constraint
from stressdsl.prosody.directional import compile_by_place
from stressdsl.prosody.gen import Gen
from stressdsl.prosody.notation import form_text, parse_text, read_parse, roles_of, split_form, stresses_of
from stressdsl.prosody.probes import SyllableColumns
from stressdsl.prosody.stages import Stages, compile_stages
from stressdsl.prosody.syllables import Role, Syllable, SyllableTypes, weight_change
from stressdsl.prosody.tableaux import Candidate, Tableau, Tableaux
from stressdsl.prosody.underlying import Underlying
from stressdsl.prosody.word import Word, read_word

T = TypeVar("T")


@lru_cache(10_000)
def _levels(form: str) -> Labels:
    return tuple(map(int, form))


class Space(ABC):
    """Words with their candidates and violations. Methods that take a number mean the word at that place."""

    inputs: tuple[Word, ...]
    types: SyllableTypes  # none where candidates are listed
    constraints: tuple[Constraint, ...]  # those that have definitions, which listed ones do not

    @property
    @abstractmethod
    def constraint_names(self) -> tuple[str, ...]: ...

    @abstractmethod
    def _compile(self, advance: Callable[[int], None]) -> Lattices: ...

    @abstractmethod
    def encode(self, word: int, form: str) -> Labels:
        """An overt form as the labels of its arcs."""

    @abstractmethod
    def decode(self, word: int, labels: Labels) -> str:
        """The overt form that these labels spell."""

    @abstractmethod
    def parse(self, word: int, path: Sequence[int]) -> str:
        """The full structure of the candidate on this path."""

    @abstractmethod
    def why_invalid(self, word: int, form: str) -> str | None:
        """Why no candidate of the word has this overt form, or None if one does."""

    @abstractmethod
    def read_word(self, text: str, span: Span | None = None) -> Word:
        """Any word that the space could have. Raises StressError if there can be no such word."""

    @abstractmethod
    def overt_and_parse(self, word: int, text: str) -> tuple[str, str | None]:
        """Of a form or a parse as it is typed. A bare form has no parse."""

    @abstractmethod
    def with_words(self, words: Sequence[Word]) -> Space:
        """The same GEN and constraints, for these words."""

    @abstractmethod
    def _narrowed(self, kept: Sequence[int]) -> Space: ...

    def with_constraints(self, kept: Sequence[int]) -> Space:
        """The same words and candidates, with only the constraints at these places. Nothing is recompiled."""
        narrowed = self._narrowed(kept)
        vars(narrowed)["_lattices"] = self.compile().with_constraints(kept)
        return narrowed

    @abstractmethod
    def comparable_parts(self) -> tuple[object, frozenset[object]]:
        """What decides its candidates, and its constraints in full, for telling whether models are nested."""

    @property
    def has_syllables(self) -> bool:
        """Otherwise its words and candidates are only names."""
        return bool(self.types)

    @property
    def is_serial(self) -> bool:
        """Whether its forms are built step by step. Then it has `stages`, and no `lattices`."""
        return False

    @property
    def is_directional(self) -> bool:
        """Whether some constraint is evaluated from an edge."""
        return any(constraint.direction for constraint in self.constraints)

    @property
    def parallel(self) -> Space:
        """The same space with a parallel GEN, whose candidates are the forms that a derivation can end in."""
        return self

    @property
    def stages(self) -> Stages:
        """The steps that a serial GEN can take."""
        raise StressError("only a serial gen has derivations", hint="Add gen { serial = yes }.")

    def with_syllables(self, purpose: str = "to stress", hint: str | None = None) -> StressSpace:
        """This space, for work that needs GEN. Raises StressError if its candidates are listed."""
        raise StressError(f"listed candidates have no syllables {purpose}", hint=hint)

    @property
    def hidden_underlying(self) -> Mapping[tuple[str, str], int]:
        """Each morpheme and underlying feature whose place is not stated, with its number of syllables."""
        return {}

    def refuse_if_underlying_is_hidden(self, needed_by: str) -> None:
        """Raises StressError unless every underlying form is known."""
        if hidden := self.hidden_underlying:
            morpheme, feature = next(iter(hidden))
            raise StressError(
                f"{needed_by} needs the underlying forms, but the file does not say which syllable of "
                f"`{morpheme}` is {feature}, if any",
                hint="Only `fit` learns underlying forms. Run it with --out, and then use the file "
                "fitted.stress that it writes, which states them.",
            )

    def of_word(self, word: Word) -> Space:
        """The space of that word alone."""
        return self.with_words([word])

    def word(self, name: str) -> Word:
        """One of its own words, by name."""
        return self.inputs[self.numbers[name]]

    def has(self, word: Word) -> bool:
        return word.name in self.numbers and self.word(word.name) == word

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The names of the inputs."""
        return tuple(word.name for word in self.inputs)

    def __getstate__(self) -> dict[str, Any]:
        """What has been worked out for it is left behind, and is worked out again when it is needed."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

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
        """Of candidates that all compete at once. A serial GEN refuses, and is never taken for parallel."""
        if self.is_serial:
            raise StressError(
                "this needs one tableau for each word, but a serial gen has one for each step",
                hint="Set serial = no.",
            )
        return self.compile()

    @property
    def candidate_count(self) -> int:
        """Over all words. Under a serial GEN, these are the forms that a derivation can pass through."""
        return sum(self.compile().candidate_counts)

    def heard(self, word: Word, form: str) -> str:
        """The overt form of a candidate with these stresses and changes of weight."""
        return form

    def surface_weights(self, word: Word, parse: str) -> str | None:
        """L or H for each syllable of a parse; None if candidates do not differ in that."""
        return None


@dataclass(frozen=True)
class StressSpace(Space):
    """Candidates that GEN makes, with the violations that the constraints' definitions give."""

    inputs: tuple[Word, ...]
    types: SyllableTypes
    gen: Gen
    constraints: tuple[Constraint, ...]
    where: Span | None = field(default=None, compare=False, repr=False)

    def __hash__(self) -> int:
        return hash((self.words, self.gen, self.constraint_names))

    @property
    def constraint_names(self) -> tuple[str, ...]:
        return tuple(constraint.name for constraint in self.constraints)

    @cached_property
    def _roles(self) -> list[Role]:
        return sorted(self.gen.roles)

    @property
    def hidden_underlying(self) -> Mapping[tuple[str, str], int]:
        return self.remembered("hidden", lambda: self.gen.underlying.unknown(self.inputs))

    @property
    def syllable_columns(self) -> SyllableColumns:
        return self.remembered("syllables", lambda: SyllableColumns.of(self.inputs))

    def _compile(self, advance: Callable[[int], None]) -> Lattices:
        compile_words = compile_stages if self.gen.serial else compile_by_place
        return compile_words(
            self.gen, self.constraints, self.inputs, self.syllable_columns, self.where, advance
        )

    @property
    def is_serial(self) -> bool:
        return self.gen.serial

    @property
    def parallel(self) -> StressSpace:
        if not self.gen.serial:
            return self
        return self.remembered("parallel", lambda: replace(self, gen=replace(self.gen, serial=False)))

    @property
    def stages(self) -> Stages:
        if not self.gen.serial:
            return super().stages
        return self.remembered("stages", lambda: Stages(self.gen, self.compile()))

    def _narrowed(self, kept: Sequence[int]) -> StressSpace:
        return replace(self, constraints=tuple(self.constraints[place] for place in kept))

    def encode(self, word: int, form: str) -> Labels:
        if form.isdigit():
            return _levels(form)
        return tuple(map(self.gen.label, self.syllables(self.inputs[word], read_parse(form))))

    def decode(self, word: int, labels: Labels) -> str:
        if not self.gen.changes_weight:
            return "".join(map(str, labels))
        changes = (weight_change(base.features) for base in self.inputs[word].syllables)
        pairs = zip(labels, changes, strict=True)
        return form_text([Role(n % STRESS_LEVELS, moras=n // STRESS_LEVELS * change) for n, change in pairs])

    def heard(self, word: Word, form: str) -> str:
        if self.gen.hidden_weight:
            pairs = zip(split_form(form), word.syllables, strict=False)
            form = "".join(one[0] if self.gen.hides_weight(base) else one for one, base in pairs)
        return self.gen.heard(form)

    def parse(self, word: int, path: Sequence[int]) -> str:
        return parse_text([self._roles[symbol] for symbol in self.lattices.symbol[list(path)]])

    def why_invalid(self, word: int, form: str) -> str | None:
        if why := self.why_no_syllables(word, form):
            return why
        if (stresses := stresses_of(form)) not in self._invalid_forms:
            self._invalid_forms[stresses] = self.gen.why_invalid(stresses)
        return self._invalid_forms[stresses]

    def why_no_syllables(self, word: int, form: str) -> str | None:
        """Why the form does not fit the word's syllables and their weights, or None if it does."""
        if not re.fullmatch("([012][+-]?)*", form):
            return "a form has only the digits 1 (primary), 2 (secondary) and 0 (unstressed)"
        stresses, own = stresses_of(form), self.inputs[word]
        if len(stresses) != own.length:
            return f"it has {len(stresses)} syllables, but the word has {own.length}"
        if stresses != form and (why := self._why_no_weights(own, read_parse(form))):
            return why
        if self.gen.hidden_weight and self.heard(own, form) != self.gen.heard(form):
            return f"it shows the weight of a `{self.gen.hidden_weight}` syllable, which is not heard"
        return None

    def why_no_candidate(self, word: Word, roles: Sequence[Role]) -> str | None:
        """Why this parse is not among the word's, or None if it is."""
        return self._why_no_weights(word, roles) or self.gen.why_no_parse(roles)

    def _why_no_weights(self, word: Word, roles: Sequence[Role]) -> str | None:
        for place, (base, role) in enumerate(zip(word.syllables, roles, strict=True), 1):
            if role.moras not in self.gen.moras(base):
                change = "lengthening" if role.moras > 0 else "shortening"
                if role.moras == weight_change(base.features):
                    return f"syllable {place} changes its weight, which needs `{change} = yes` in gen"
                return f"syllable {place} is {'heavy' if role.moras > 0 else 'light'} already"
        return None

    def surface_weights(self, word: Word, parse: str) -> str | None:
        if not self.gen.changes_weight:
            return None
        return "".join("LH"[one.is_heavy] for one in self.syllables(word, read_parse(parse)))

    @cached_property
    def _invalid_forms(self) -> dict[str, str | None]:
        return {}

    def read_word(self, text: str, span: Span | None = None) -> Word:
        return (
            self.word(text)
            if text in self.numbers
            else self.gen.underlying.word(read_word(text, self.types, span))
        )

    def overt_and_parse(self, word: int, text: str) -> tuple[str, str | None]:
        roles = roles_of(text)
        stresses = form_text(roles)
        overt = self.heard(self.inputs[word], stresses)
        return overt, parse_text(roles) if "(" in text or overt != stresses else None

    def with_words(self, words: Sequence[Word]) -> StressSpace:
        return replace(self, inputs=tuple(words), where=None)

    def comparable_parts(self) -> tuple[object, frozenset[object]]:
        features = Underlying.of({feature: {} for feature in self.gen.underlying.places})
        return (replace(self.gen, underlying=features), self.types), frozenset(self.constraints)

    def with_underlying(self, places: Mapping[str, Mapping[str, int]]) -> StressSpace:
        """With these places stated too, by feature and morpheme."""
        stated = self.gen.underlying.places
        underlying = Underlying.of(
            {feature: {**own, **places.get(feature, {})} for feature, own in stated.items()}
        )
        words = tuple(map(underlying.word, self.inputs))
        return replace(self, inputs=words, gen=replace(self.gen, underlying=underlying))

    def with_syllables(self, purpose: str = "to stress", hint: str | None = None) -> StressSpace:
        return self

    def syllables(self, word: Word, roles: Sequence[Role]) -> list[Syllable]:
        """The word's syllables as they stand in the candidate with these roles."""
        numbers = word.numbers
        return [Syllable(base, role, numbers) for base, role in zip(word.syllables, roles, strict=True)]


@dataclass(frozen=True)
class ListedSpace(Space):
    """Candidates that are listed outright. Each word's lattice is one step, with an arc for each of them."""

    listing: Tableaux

    def __post_init__(self) -> None:
        inputs = tuple(Word(tableau.input) for tableau in self.listing.tableaux)
        vars(self).update(inputs=inputs, types={}, constraints=())

    @classmethod
    def of(cls, tableaux: Tableaux, inputs: Sequence[str], constraints: Sequence[str]) -> ListedSpace:
        """With only these of the tableaux and these of their constraints, and without their frequencies."""
        columns = [tableaux.constraints.index(name) for name in constraints]
        by_input = {tableau.input: tableau.candidates for tableau in tableaux.tableaux}

        def narrowed(row: Candidate) -> Candidate:
            return replace(row, violations=tuple(row.violations[column] for column in columns))

        kept = tuple(Tableau(name, tuple(map(narrowed, by_input[name]))) for name in inputs)
        return cls(Tableaux(tuple(constraints), kept))

    def __hash__(self) -> int:
        return hash((self.words, self.constraint_names))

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
        vectors = {(0.0,) * len(self.listing.constraints): 0}
        by_tableau = []
        for tableau, labels in zip(self.listing.tableaux, self._labels, strict=True):
            if not tableau.candidates:
                raise StressError(f"the tableau of `{tableau.input}` has no candidates")
            moves = [
                (labels[row.overt], number, vectors.setdefault(row.violations, len(vectors)), 0)
                for number, row in enumerate(tableau.candidates)
            ]
            by_tableau.append([moves])
            advance(1)
        builder = LatticeBuilder(np.array(list(vectors), float), math.inf, math.inf, are_met_first=False)
        words = np.arange(len(by_tableau))
        builder.add([Moves.of(by_tableau)], [0], words[:, None])
        return builder.finish(words)

    def encode(self, word: int, form: str) -> Labels:
        return (self._labels[word][form],)

    def decode(self, word: int, labels: Labels) -> str:
        return self._forms[word][labels[0]]

    def parse(self, word: int, path: Sequence[int]) -> str:
        return self.listing.tableaux[word].candidates[self.lattices.symbol[path[0]]].parse

    def why_invalid(self, word: int, form: str) -> str | None:
        return None if form in self._labels[word] else "its tableau has no such output"

    def read_word(self, text: str, span: Span | None = None) -> Word:
        if text not in self.numbers:
            raise StressError(f"there is no tableau for `{text}`", span, suggest(text, self.words))
        return self.word(text)

    def overt_and_parse(self, word: int, text: str) -> tuple[str, str | None]:
        overt_of = {row.parse: row.overt for row in self.listing.tableaux[word].candidates}
        is_parse = text in overt_of and text not in overt_of.values()
        return (overt_of[text], text) if is_parse else (text, None)

    def with_words(self, words: Sequence[Word]) -> ListedSpace:
        kept = tuple(self.listing.tableaux[self.numbers[word.name]] for word in words)
        return ListedSpace(replace(self.listing, tableaux=kept))

    def _narrowed(self, kept: Sequence[int]) -> ListedSpace:
        return ListedSpace.of(self.listing, self.words, [self.constraint_names[place] for place in kept])

    def comparable_parts(self) -> tuple[object, frozenset[object]]:
        rows = [(tableau.input, row) for tableau in self.listing.tableaux for row in tableau.candidates]
        columns = zip(*(row.violations for _, row in rows), strict=True)
        named = frozenset(zip(self.constraint_names, columns, strict=True))
        return [(word, row.parse, row.overt) for word, row in rows], named
