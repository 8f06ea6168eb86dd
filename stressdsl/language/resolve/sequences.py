"""Resolves classes of syllables, and sequences of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import zip_longest

from stressdsl import limits
from stressdsl.errors import Problems, StressError, suggest
from stressdsl.language.resolve.scopes import Declared
from stressdsl.language.resolve.structure import STRUCTURE_CLASSES, named_test, relation
from stressdsl.language.resolve.values import Value
from stressdsl.prosody.constraints.sequences import Bracket, FootKind, Item, Sequence, Slot
from stressdsl.prosody.syllables import (
    ANY,
    BUILT_IN_CLASSES,
    WEIGHT_CLASSES,
    Combined,
    Named,
    SyllableClass,
    SyllableTypes,
    features_of,
    tests_in,
)

FOOT_KINDS: tuple[FootKind, ...] = ("minimal", "maximal", "nonminimal", "unary")
_SLIPS = {
    "H": "The letters L and H only spell words. Here, write `heavy`.",
    "L": "The letters L and H only spell words. Here, write `light`.",
    "main": "Main stress is called `primary`.",
    "and": "For a syllable that is in two classes, write `&`, as in heavy&unstressed.",
    "or": "For a syllable that is in either of two classes, write `|`, as in heavy|stressed.",
    "not": "For a syllable that is not in a class, write `!`, as in !heavy.",
}


class Sequences:
    def __init__(self, types: SyllableTypes, hidden: Callable[[], Iterable[str]] = tuple):
        """`hidden` gives the underlying features, which no letter needs to have."""
        self._types, self._hidden = types, hidden
        self._classes: dict[Declared, SyllableClass] = {}
        self.has_tested_structure = False  # whether any class so far looks at phones or morphemes

    @cached_property
    def class_names(self) -> list[str]:
        """Those that a file cannot declare again."""
        features = dict.fromkeys([*features_of(self._types), *self._hidden()])
        return [*BUILT_IN_CLASSES, *(one for one in features if one not in WEIGHT_CLASSES)]

    def is_class(self, value: Value) -> bool:
        meant = value.dereference()
        named = meant.kind in ("name", "reference") and not meant.parts
        return named and (
            meant.is_word(*self.class_names, *STRUCTURE_CLASSES)
            or bool(meant.scope.find("class", meant.node.text))
        )

    def syllable_class(self, value: Value, depth: int = 0) -> SyllableClass:
        value = value.dereference()
        if depth > limits.NESTING:
            raise value.error("this class is defined in terms of itself, or nested too deeply")
        if value.kind in ("either", "both", "not"):
            operands = tuple(self.syllable_class(part, depth + 1) for part in value.parts)
            combined = Combined(
                "|" if value.kind == "either" else "&" if value.kind == "both" else "!", operands
            )
            if any(count >= limits.TERMS for count, _ in enumerate(tests_in(combined))):
                raise value.error(
                    "once the classes that it names are expanded, this class has more than "
                    f"{limits.TERMS:,} parts"
                )
            return combined
        if value.kind in ("among", "compared"):
            self.has_tested_structure = True
            return relation(value)
        name = value.word("a syllable class")
        if declared := value.scope.find("class", name, value.span):
            return self.declared_class(declared, depth + 1)
        if name.lower() in self.class_names:
            return Named(name.lower())
        if name.lower() in STRUCTURE_CLASSES:
            self.has_tested_structure = True
            return named_test(value)
        known = [*self.class_names, *STRUCTURE_CLASSES]
        hint = _SLIPS.get(name) or suggest(name, [*known, *value.scope.names("class"), *value.variables])
        raise value.error(
            f"there is no syllable class `{name}`", hint or f"The classes are {', '.join(known)}."
        )

    def declared_class(self, declared: Declared, depth: int = 0) -> SyllableClass:
        if declared.name in self.class_names and declared.name not in WEIGHT_CLASSES:
            raise StressError(f"`{declared.name}` is already a class", declared.span)
        if declared not in self._classes:
            self._classes[declared] = self.syllable_class(declared.body, depth)
        return self._classes[declared]

    def sequence(self, value: Value, context: bool = False) -> Sequence:
        """A context has one `_`, for the stretch that it surrounds."""
        if value.dereference().kind != "sequence":
            raise value.mismatch("a sequence such as [stressed #]")
        value = value.dereference()
        parts = value.parts
        at_start = len(parts) > 1 and parts[0].kind == "word_edge"
        at_end = len(parts) > 1 and parts[-1].kind == "word_edge"
        items: list[Item] = []
        with Problems() as problems:
            inner = parts[at_start : len(parts) - at_end]
            kind: FootKind = ""
            for part, following in zip_longest(inner, inner[1:]):
                with problems.noted():
                    if named := self._foot_kind(part):
                        if not (following and following.kind in ("foot_start", "foot_end", "whole_foot")):
                            raise part.error(
                                f"`{named}` is a kind of foot, so `foot`, `(` or `)` must follow it"
                            )
                    else:
                        items += self._items(part, context, kind)
                    kind = named
                if len(items) > limits.SEQUENCE_ITEMS:
                    raise value.error(
                        "once its repeats are expanded, this sequence has more than "
                        f"{limits.SEQUENCE_ITEMS} items"
                    )
        if context and items.count("_") != 1:
            raise value.error(
                "a context needs exactly one `_`, to show the position that it is the context of",
                "For example: [primary _]",
            )
        if all(isinstance(item, Slot) and item.optional for item in items) and not (
            items and at_start and at_end
        ):
            raise value.error(
                "everything in this sequence is optional, so it would match even where there is no syllable",
                "Require at least one syllable or foot edge.",
            )
        return Sequence(tuple(items), at_start, at_end)

    def _foot_kind(self, part: Value) -> FootKind:
        """The kind of foot that this item names, unless the file has a class of that name."""
        if part.kind != "slot" or part.parts[1] or self.is_class(part.parts[0]):
            return ""
        return next((kind for kind in FOOT_KINDS if part.parts[0].is_word(kind)), "")

    def _items(self, part: Value, context: bool, kind: FootKind) -> list[Item]:
        if part.kind == "word_edge":
            raise part.error(
                "`#` is the edge of the word, so it must come first or last in a sequence, and cannot be "
                "alone"
            )
        if part.kind == "whole_foot" and (own := part.scope.find("class", "foot")):
            return [Slot(self.declared_class(own))]
        if part.kind == "whole_foot":
            return [Bracket("(", kind), Slot(ANY, optional=True, repeats=True), Bracket(")")]
        if part.kind != "slot":
            return [Bracket("(" if part.kind == "foot_start" else ")", kind)]
        described, repeat = part.parts
        if described.is_word("_"):
            if not context or repeat:
                raise part.error(
                    "`_` can be used only in a context, such as after `in` or `unless`, and cannot be "
                    "repeated",
                    "Any syllable is written `any`.",
                )
            return ["_"]
        of = self.syllable_class(described)
        if not repeat:
            return [Slot(of)]
        if repeat.kind == "star":
            return [Slot(of, optional=True, repeats=True)]
        fewest = repeat.parts[0].integer("a number of repeats", 0, limits.SEQUENCE_ITEMS)
        most = (repeat.parts[1] or repeat.parts[0]).integer(
            "the largest number of repeats", fewest, limits.SEQUENCE_ITEMS
        )
        return [Slot(of, optional=place >= fewest) for place in range(most)]
