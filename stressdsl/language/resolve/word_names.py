"""Words that are typed: in letters, as `LL-L`, or transcribed, as `cats /kæt-s/`."""

from __future__ import annotations

from functools import cached_property

from stressdsl import limits
from stressdsl.errors import Span, StressError, blaming
from stressdsl.formats.tables.refusals import BadRow
from stressdsl.formats.words.pronunciation import Transcription
from stressdsl.formats.words.transcription import Transcriber
from stressdsl.model import WordCriteria
from stressdsl.prosody.syllables import SyllableTypes, WordSyllable
from stressdsl.prosody.word import (
    WEIGHTS,
    Tag,
    Word,
    in_morphemes,
    morpheme_tags,
    morphemes_of,
    read_word,
    tagged_morphemes,
    transcribed_name,
)

_HABITS = ["ˈpa.ta"]  # a typed transcription is read as a table that is written like this one


class WordReader:
    """Reads a word's name by the criteria of the model's lexicon."""

    def __init__(
        self, types: SyllableTypes, criteria: WordCriteria, hides_weight: bool, needs_morphemes: bool
    ):
        self._types, self._criteria = types, criteria
        self._hides_weight, self._needs_morphemes = hides_weight, needs_morphemes

    @cached_property
    def _transcriber(self) -> Transcriber:
        """Names are in IPA, whatever symbols the lexicon has."""
        return Transcriber(_HABITS, Transcriber([], self._criteria.phonotactics).stated)

    def read(self, text: str, span: Span | None = None) -> Word:
        """Raises StressError if the text is no word."""
        name = transcribed_name(text, span)
        if name is None:
            return read_word(text, self._types, span)
        try:
            read = self._transcriber.read(name.transcription).transcription
        except BadRow as fault:
            cause = fault.cause.replace("the form", f"the transcription /{name.transcription}/", 1)
            raise StressError(cause, span, fault.hint) from None
        if len(read.syllables) > limits.SYLLABLES:
            raise StressError(f"a word may have at most {limits.SYLLABLES} syllables", span)
        tags = name.tags
        with blaming(span):
            morphemes = tagged_morphemes(read.morphemes, read.morpheme_lengths, tags)
            syllables = self._syllables(read, tags)
        if self._needs_morphemes and not morphemes:
            morphemes = morphemes_of(read.morphemes, read.morpheme_lengths, 0)
            tags += morpheme_tags(morphemes, read.morphemes)
        written = read.text()
        return Word.transcribed(
            name.spelling, written, in_morphemes(syllables, morphemes), tags, morphemes, name.and_others
        )

    def _syllables(self, read: Transcription, tags: tuple[Tag, ...]) -> list[WordSyllable]:
        letters = "".join(map(self._criteria.letter_of, read.syllables))
        for stated in (tag.value for tag in tags if tag.name == WEIGHTS):
            letters = read_word(stated, self._types).shape
            if len(letters) != len(read.syllables):
                raise StressError(
                    f"this word has {len(read.syllables)} syllables, but `{WEIGHTS}` gives {len(letters)}"
                )
        if self._hides_weight:
            letters = letters.replace("H", "L")
        pairs = zip(letters, read.syllables, strict=True)
        return [WordSyllable(letter, self._types[letter], segments) for letter, segments in pairs]
