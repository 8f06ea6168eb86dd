"""Resolves the classes that test a syllable's phones or its morpheme."""

from __future__ import annotations

from stressdsl import limits
from stressdsl.errors import blaming, suggest
from stressdsl.formats.words.natural_classes import natural_class, symbol_of
from stressdsl.language.resolve.values import Value
from stressdsl.prosody.phones import HEAVY_IF, PARTS, Part
from stressdsl.prosody.structure import MORPHEME, InKind, InMorpheme, PartHas, PartSize, Shaped
from stressdsl.prosody.syllables import MORPHEME_KINDS, Combined, StructureTest, SyllableClass

# A file's own classes and features come before these.
STRUCTURE_CLASSES = ("onset", "coda", *HEAVY_IF, *MORPHEME_KINDS)


def named_test(name: Value) -> StructureTest:
    """One of STRUCTURE_CLASSES. `onset` alone means that the syllable has one."""
    word = name.word().lower()
    if word in HEAVY_IF:
        return Shaped(word, name.span)
    if word in MORPHEME_KINDS:
        return InKind(name.choice(MORPHEME_KINDS), name.span)
    return PartSize(name.choice(PARTS), ">=", 1, name.span)


def relation(test: Value) -> SyllableClass:
    """From `onset >= 2`, `nucleus in {a, low}` or `morpheme = PL`."""
    subject, given = test.parts[0], test.parts[-1]
    sign = "in" if test.kind == "among" else test.parts[1].node.text
    if not subject.is_word(*PARTS, MORPHEME):
        hint = (
            suggest(subject.word(), [*PARTS, MORPHEME])
            or "To test a column, put `when` after the constraint."
        )
        raise subject.mismatch("`onset`, `nucleus`, `coda` or `morpheme`", hint)
    is_number = given.dereference().kind not in ("name", "reference", "list")
    if not subject.is_word(MORPHEME) and sign != "in" and (is_number or sign not in ("=", "!=")):
        size = given.integer("a number of phones", 0, limits.SEQUENCE_ITEMS)
        return PartSize(subject.choice(PARTS), sign, size, test.span)
    if sign not in ("in", "=", "!="):
        raise test.error("a morpheme has a name, which is tested with `=`, `!=` or `in`")
    if not given.items():
        raise given.error("this list is empty, so no syllable could be in the class")
    found: StructureTest
    if subject.is_word(MORPHEME):
        found = InMorpheme(frozenset(one.word("a morpheme's name") for one in given.items()), test.span)
    else:
        found = _phones(subject.choice(PARTS), given, test)
    return Combined("!", (found,)) if sign == "!=" else found


def _phones(part: Part, given: Value, test: Value) -> PartHas:
    listed: set[str] = set()
    symbols: set[str] = set()
    properties: set[frozenset[str]] = set()
    for item in given.items():
        name = item.word("a phone, or a kind of phone")
        if members := natural_class(name):
            listed.add(name.lower())
            symbols |= members.symbols
            properties |= members.properties
        else:
            with blaming(item.span):
                listed.add(symbol := symbol_of(name))
            symbols.add(symbol)
    return PartHas(part, frozenset(listed), frozenset(symbols), frozenset(properties), test.span)
