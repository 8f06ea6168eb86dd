"""Resolves `words`."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any

from stressdsl import limits
from stressdsl.errors import Problems, Span, StressError
from stressdsl.language.resolve.sequences import Sequences
from stressdsl.language.resolve.values import Value
from stressdsl.language.resolve.word_tables import WordTables
from stressdsl.prosody.constraints.matching import stretches
from stressdsl.prosody.constraints.sequences import Sequence
from stressdsl.prosody.structure import MORPHEME_SETS, morpheme_names
from stressdsl.prosody.syllables import Role, Syllable, SyllableTypes, features_of
from stressdsl.prosody.word import MORPHEMES, Word

DEFAULT_LENGTHS = range(2, 9)
Quotas = dict[str, tuple[int, int | None]]


def weighted_words(
    blocks: list[tuple[Mapping[str, Value], Span | None]],
    types: SyllableTypes,
    read: Sequences,
    tables: WordTables,
) -> dict[Word, float]:
    """The words of all the `words` blocks, with how often each is heard."""
    words: dict[Word, float] = {}
    with Problems() as problems:
        for settings, span in blocks:
            with problems.noted():
                if "list" in settings:
                    found = _listed(settings, tables)
                else:
                    found = _generated(settings, span, types, read)
                if not words:
                    words = dict(found)
                else:
                    for word, weight in found:
                        words[word] = words.get(word, 0.0) + weight
                if "list" not in settings and len(words) > limits.WORDS:
                    raise _too_many(span)
    if not 0 < sum(words.values()) < math.inf:
        raise StressError(
            "learners would hear nothing: there are no words, or their frequencies are all 0 or too large",
            blocks[0][1],
        )
    return words


def _too_many(span: Span | None) -> StressError:
    hint = "Use shorter words, or limit the heavy syllables, as in heavy = 0..1."
    return StressError(f"these settings make more than the limit of {limits.WORDS:,} words", span, hint)


def listed_weights(listing: Value) -> Iterator[tuple[Value, float]]:
    """Each word of `{LL: 4, LH: 2}` or `{LL, LH}`, with its weight."""
    for entry in listing.dereference().parts:
        word, _, weight = entry.parts
        yield word, weight.number("a word's weight") if weight else 1.0


def is_in_letters_alone(listing: Value) -> bool:
    """Whether the value is a list of words, of which none is transcribed."""
    return listing.dereference().kind == "list" and "/" not in listing.dereference().span.text


def values_in(listing: Value, name: str, tables: WordTables) -> list[str] | None:
    """The values that a tag has in a table or a list, or the names of some of its morphemes.

    None if the name is neither a tag's nor one of MORPHEME_SETS.
    """
    if listing.dereference().kind != "list":
        return tables.column_values(listing, name)
    words = [
        tables.word(named.word(), named.span, needs_morphemes=True) for named, _ in listed_weights(listing)
    ]
    if values := [tag.value for word in words for tag in word.tags if tag.name == name and name != MORPHEMES]:
        return values
    return (
        morpheme_names((one for word in words for one in word.morphemes), name)
        if name in MORPHEME_SETS
        else None
    )


def _listed(settings: Mapping[str, Value], tables: WordTables) -> Iterator[tuple[Word, float]]:
    is_table = settings["list"].dereference().kind != "list"
    for key, value in settings.items():
        if key not in ("list", "read_as") and not (key == "syllables" and is_table):
            raise value.error(
                f"a block with `list` cannot also set `{key}`",
                "Put it in a second `words` block. The words of all the blocks are used together.",
            )
    if is_table:
        lengths = None
        if "syllables" in settings:
            lengths = frozenset(
                settings["syllables"].integers("the number of syllables", 1, limits.SYLLABLES)
            )
        yield from tables.lexicon(settings["list"], lengths).totals.items()
        return
    seen = set()
    for named, weight in listed_weights(settings["list"]):
        word = tables.word(named.word("a word such as LLH"), named.span)
        if word in seen:
            raise named.error(f"the word {word} is listed twice")
        seen.add(word)
        yield word, weight


def _generated(
    settings: Mapping[str, Value], span: Span | None, types: SyllableTypes, read: Sequences
) -> Iterator[tuple[Word, float]]:
    frequency = _frequency_table(settings.get("frequency"))
    lengths = sorted(frequency or DEFAULT_LENGTHS)
    if "syllables" in settings:
        given = settings["syllables"].dereference()
        if given.kind == "range" and not given.parts[1]:
            raise settings["syllables"].error("this range needs an end", "For example: 2..8")
        lengths = settings["syllables"].integers("the number of syllables", 1, limits.SYLLABLES)
    quotas = {
        feature: settings[feature].bounds(f"the number of {feature} syllables", 0, limits.SYLLABLES)
        if feature in settings
        else (0, 0)
        for feature in features_of(types)
    }
    banned = [read.sequence(item) for item in settings["without"].items()] if "without" in settings else []
    room = limits.WORDS * (5 if banned else 1)
    by_length = {}
    for length in lengths:
        by_length[length] = list(islice(_spellings(length, types, quotas), room + 1))
        room -= len(by_length[length])
        if room < 0:
            raise _too_many(span)
    for length, spellings in by_length.items():
        words = [
            word for word in spellings if not any(_contains(word, sequence, types) for sequence in banned)
        ]
        if words and frequency and length not in frequency:
            raise settings["frequency"].error(f"this table has no frequency for words of {length} syllables")
        yield from _weighted(words, frequency.get(length, settings.get("frequency")), types)


def _frequency_table(frequency: Value | None) -> dict[int, Value]:
    """Empty if there is one expression for every length."""
    table: dict[int, Value] = {}
    if frequency and frequency.dereference().kind == "list":
        for length, value in frequency.entries("{ 2: 0.6, 3: 0.4 }"):
            syllables = length.integer("the number of syllables", 1, limits.SYLLABLES)
            if table.setdefault(syllables, value) is not value:
                raise length.error("this length is given twice")
    return table


def _weighted(
    words: list[str], frequency: Value | None, types: SyllableTypes
) -> Iterator[tuple[Word, float]]:
    """Words of one length. The frequency may mention how many syllables have each feature."""
    # A parameter of the same name comes first.
    features = [one for one in features_of(types) if frequency and one not in frequency.scope.param_names()]
    letters = {feature: [letter for letter in types if feature in types[letter]] for feature in features}

    @cache
    def weight(length: int, *counts: int) -> float:
        if frequency is None:
            return 2.0**-length
        known: dict[str, Any] = dict(zip(features, counts, strict=True)) | {"n": length, "count": len(words)}
        return frequency.number(f"the frequency at {length} syllables", **known)

    for word in words:
        counts = (sum(map(word.count, letters[feature])) for feature in features)
        yield Word.of_letters(word, types), weight(len(word), *counts) / len(words)


def _contains(word: str, sequence: Sequence, types: SyllableTypes) -> bool:
    return bool(
        stretches(sequence, [Syllable(one, Role()) for one in Word.of_letters(word, types).syllables])
    )


def _spellings(length: int, types: SyllableTypes, quotas: Quotas) -> Iterator[str]:
    """The words in which each feature occurs as often as its quota allows."""

    @cache
    def onward(left: int, counts: tuple[int, ...]) -> list[tuple[str, tuple[int, ...]]]:
        found = []
        for letter, features in types.items():
            after = Counter(dict(zip(quotas, counts, strict=True))) + Counter(features)
            if all(
                fewest - left < after[f] <= (length if most is None else most)
                for f, (fewest, most) in quotas.items()
            ):
                capped = tuple(
                    after[f] if most is not None else min(after[f], fewest)
                    for f, (fewest, most) in quotas.items()
                )
                if left == 1 or onward(left - 1, capped):
                    found.append((letter, capped))
        return found

    waiting = [("", (0,) * len(quotas))]
    while waiting:
        word, counts = waiting.pop()
        if len(word) == length:
            yield word
        else:
            waiting += [
                (word + letter, after) for letter, after in reversed(onward(length - len(word), counts))
            ]
