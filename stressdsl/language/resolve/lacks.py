"""The errors for a model that asks its words for what they do not have."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from itertools import chain

from stressdsl.errors import Problems, Span, StressError, suggest
from stressdsl.formats.words.table import WordTable
from stressdsl.language.resolve.distinctions import Distinctions
from stressdsl.language.resolve.values import Value
from stressdsl.prosody.constraints.combined_terms import ByColumns
from stressdsl.prosody.constraints.conditions import unknown_value
from stressdsl.prosody.constraints.terms import Constraint
from stressdsl.prosody.gen import Gen
from stressdsl.prosody.structure import MORPHEME, InKind, InMorpheme
from stressdsl.prosody.syllables import Morpheme
from stressdsl.prosody.underlying import morphemes_in
from stressdsl.prosody.word import Word


def _asking_for_phones(asked: Distinctions) -> tuple[str, Span | None]:
    for test in asked.tests:
        if test.reads == "segments":
            return f"`{test.name}`", test.span
    return next((f"`times {probe.times}`" for probe in asked.probes if probe.times), "`types`"), None


def lack_of_phones(asked: Distinctions, table: WordTable, types: Value | None) -> StressError:
    """For a table in which some word is not transcribed."""
    what, span = _asking_for_phones(asked)
    if any(table.segments.values):
        row = table.span(next(entry for entry in range(len(table)) if not table.transcription(entry)))
        return StressError(f"{what} needs each word's phones, and this row has no transcription", row)
    return StressError(
        f"{what} needs the words' phones, and no transcription is read from {table.summary.file}",
        span or (types.span if types else table.span(0)),
        'Add a column of transcriptions, and name it in the `table`, as in transcription = "ipa".',
    )


def refuse_lacks(
    asked: Distinctions,
    constraints: Sequence[Constraint],
    words: Collection[Word],
    morphemes: Iterable[Sequence[Morpheme]],
    *,
    has_roots: bool,
) -> None:
    """`asked` is what these constraints and any patterns ask. `morphemes` has those of each word or row."""
    if asked.needs_phones and (lettered := next((one for one in words if not one.is_transcribed), None)):
        what, span = _asking_for_phones(asked)
        gradient = (one.span for one in constraints if any(probe.times for probe in one.probes))
        raise StressError(
            f"{what} needs the words' phones, and `{lettered}` has only letters",
            span or next(gradient, None),
            'Use a table of transcriptions, or type them, as in words { list = {"/pa.tan/"} }.',
        )
    for term in (term for one in constraints for term in one.terms if isinstance(term, ByColumns)):
        term.factor(next(iter(words)).numbers)  # the compiler looks at the others
    named = [(test.names, test.span) for test in asked.tests if isinstance(test, InMorpheme)]
    named += [(one.values, one.span) for one in asked.morpheme_conditions]
    kinds = [test for test in asked.tests if isinstance(test, InKind)]
    if named or kinds:
        _refuse_lack_of_morphemes(named, kinds, list(morphemes), has_roots)


def _refuse_lack_of_morphemes(
    named: Sequence[tuple[frozenset[str], Span | None]],
    kinds: Sequence[InKind],
    morphemes: Sequence[Sequence[Morpheme]],
    has_roots: bool,
) -> None:
    known = {one.name for one in chain.from_iterable(morphemes)}
    if not known or (kinds and max(map(len, morphemes)) < 2):
        what, span = (kinds[0].kind, kinds[0].span) if kinds else (MORPHEME, named[0][1])
        raise StressError(
            f"`{what}` needs words that are divided into morphemes, and none of these is",
            span,
            'Put a hyphen at each boundary, in a transcription such as kat-a or in a word such as "LL-L".',
        )
    if kinds and not has_roots:
        raise StressError(
            f"`{kinds[0].kind}` needs to know which morpheme is the root, and the table does not say",
            kinds[0].span,
            "Add root = first or root = last to the `table`, or name the column of roots.",
        )
    with Problems() as problems:
        for names, span in named:
            for name in sorted(names - known):
                with problems.noted():
                    raise unknown_value(MORPHEME, name, known, span)


def refuse_misstated(gen: Gen, words: Collection[Word], span: Span | None) -> None:
    """The setting `underlying` must speak of the words' own morphemes, and only it may give its features."""
    lengths: dict[str, int] = {}
    for word in words:
        for name, _, length in morphemes_in(word):
            lengths[name] = max(length, lengths.get(name, 0))
        for feature in gen.underlying.places:
            if any(feature in syllable.features for syllable in word.syllables):
                hint = "Write it with L, and mark a heavy syllable in its form, as in 1+0."
                raise StressError(
                    f"`{feature}` is an underlying feature, so the word {word} cannot be written with a "
                    "syllable that has it",
                    span,
                    hint if feature == "heavy" else "Write the word without it.",
                )
    for stated in gen.underlying.places.values():
        for name, place in stated.items():
            if name not in lengths:
                raise StressError(
                    f"no word of the model has the morpheme `{name}`", span, suggest(name, lengths)
                )
            if place > lengths[name]:
                raise StressError(
                    f"the morpheme `{name}` is too short to have a syllable number {place}", span
                )
