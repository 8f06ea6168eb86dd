"""Syllables, stress and weight from a transcription: `ˌa.la.ˈbaː.ma`, `ˌalaˈbaːma` or `B AA1 M AH0`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from stressdsl.formats.phones import (
    ACUTE,
    APOSTROPHES,
    ARPABET_VOWELS,
    BREAK,
    NOTATIONS,
    PRIMARY,
    TIES,
    VOWELS,
    Phone,
    digit_token,
    has_digit_phones,
    ipa_tokens,
    is_spaced,
)
from stressdsl.formats.refusals import BadRow

HEAVY_IF = ("long", "diphthong", "closed")
LONG, DIPHTHONG, CLOSED = 1, 2, 4  # the bits of a syllable's shape, in that order
ALL, DOUBLED = "all", "doubled"  # in a list of diphthongs
_SAMPLE = 2_000
_EJECTIVE = re.compile(rf"(?<=[^\W\d_{VOWELS}ːˈˌ])[{APOSTROPHES}]")
_TWO_NUCLEI = re.compile(rf"[{VOWELS}][^{VOWELS}]*?(?:[. ·-]|[^\Wː{VOWELS}])[^{VOWELS}]*[{VOWELS}]")


class Syllables(NamedTuple):
    form: str  # a digit for each
    shapes: tuple[int, ...]  # for each, what could make it heavy
    in_digits: bool


class VowelSequence(BadRow):
    """Vowels that could be one nucleus or two."""

    def __init__(self, vowels: str):
        super().__init__(
            "the form has vowels that could be one syllable or two",
            "Set diphthongs, or put a dot between them.",
        )
        self.vowels = vowels


@dataclass(frozen=True)
class Phonotactics:
    """What the user states of the language."""

    diphthongs: frozenset[str] | None = None  # vowel sequences that are one nucleus; None if not stated
    onsets: frozenset[str] = frozenset()  # clusters that begin a syllable
    glides: frozenset[str] = frozenset()  # letters that are non-syllabic vowels
    long: frozenset[str] = frozenset()  # vowels that are long without a mark


def bare(cell: str) -> str:
    """Decomposed, and without what encloses it."""
    return unicodedata.normalize("NFD", cell).strip("/[]# ")


def has_stress_marks(text: str) -> bool:
    """Whether the text is surely a transcription, and not a gloss with an accent or an apostrophe."""
    text = unicodedata.normalize("NFD", text)
    if re.search("[ˈˌσ]", text) or (" " in text and has_digit_phones(text)):
        return True
    if " " in text.replace("/, /", "").replace(" ~ ", ""):
        return False
    return bool(re.match(r"[/\[]?['`][^\W\d]|[/\[].*['\u0301]", text)) or (
        "." in text[:-1] and bool(re.search("['’\u0301]", text))
    )


def is_transcription(text: str) -> bool:
    """Whether the text is in a notation that spelling does not use, with stress or without."""
    if has_stress_marks(text) or re.fullmatch(r"/.+/|\[\D+\]", text):
        return True
    return bool(re.search("[\u0250-\u02b8ː]", text)) or (is_spaced(bare(text)) and not re.search(r"\d", text))


class Transcriber:
    """Reads the cells of one column, whose habits settle what a single cell leaves open."""

    def __init__(self, cells: Sequence[str], language: Phonotactics, stress: str | None = None):
        self._language, self._stress = language, stress if stress in ("accents", "marks") else None
        self._text = unicodedata.normalize("NFD", "\n".join(cells))
        self._sample = [bare(cell) for cell in cells[:: max(1, len(cells) // _SAMPLE)]]
        self.uses_onset_rule = False
        # Once phones have only what matters, a lexicon has few distinct words.
        self._essence, self._syllables = cache(self._essence_of), cache(self._syllables_of)
        self._digit_essence = cache(lambda piece: self._essence_of(digit_token(piece, self._zeros_written)))

    @cached_property
    def has_digits(self) -> bool:
        return 2 * sum(map(has_digit_phones, self._sample)) >= max(1, len(self._sample))

    @cached_property
    def is_arpabet(self) -> bool:
        return any(re.search(f"({'|'.join(ARPABET_VOWELS)})[012]", cell) for cell in self._sample)

    @cached_property
    def _zeros_written(self) -> bool:
        return "0" in self._text

    @cached_property
    def _has_ipa_marks(self) -> bool:
        return PRIMARY in self._text

    @cached_property
    def _accents_are_stress(self) -> bool:
        if self._stress:
            return self._stress == "accents"
        return not re.search(f'[{PRIMARY}{APOSTROPHES}"]', self._text)

    @cached_property
    def marks_are_in_doubt(self) -> bool:
        """Whether accents could be the stress, and every apostrophe an ejective."""
        if self._stress or self._has_ipa_marks or self._accents_are_stress or ACUTE not in self._text:
            return False
        return not re.search(f'[{APOSTROPHES}"]', _EJECTIVE.sub("", self._text))

    @cached_property
    def is_divided(self) -> bool:
        """Whether the column writes its syllable breaks, as most of its longer words then show."""
        longer = [cell for cell in self._sample if _TWO_NUCLEI.search(cell.lower())]
        divided = sum(bool(re.search("[.·]" if is_spaced(cell) else "[.· -]", cell)) for cell in longer)
        return 2 * divided > len(longer)

    @cached_property
    def joins_diphthongs(self) -> bool:
        """Whether the column writes a diphthong as one phone, so that other vowels in a row are two."""
        spaced = " ".join(cell for cell in self._sample if is_spaced(cell))
        return bool(re.search(f"[{VOWELS}]ː?[{TIES}][{VOWELS}]", self._text)) or bool(
            re.search(f"[{VOWELS}]{{2}}", spaced)
        )

    @cached_property
    def _marks_begin_syllables(self) -> bool:
        """Or else they stand before the vowel, as eSpeak has them."""
        following = re.findall(f"[{PRIMARY}ˌ{APOSTROPHES}](.)", "\n".join(self._sample).lower())
        return self.is_divided or 2 * sum(letter not in VOWELS for letter in following) >= len(following)

    def read(self, cell: str) -> Syllables:
        text = bare(cell)
        if self.has_digits:
            return self._syllables(tuple(map(self._digit_essence, text.split())))
        return self._syllables(tuple(map(self._essence, ipa_tokens(self._plain_ipa(text)))))

    def _syllables_of(self, tokens: tuple[Phone | str, ...]) -> Syllables:
        stresses: list[str] = []
        shapes: list[int] = []
        has_breaks = BREAK in tokens
        for phones in self._stretches(tokens):
            self._add_syllables(phones, stresses, shapes, has_breaks=has_breaks)
        return Syllables("".join(stresses), tuple(shapes), self.has_digits)

    def _plain_ipa(self, text: str) -> str:
        if not self.is_divided and not text.isupper() and text[1:] != text[1:].lower():
            raise BadRow("the form has capitals, as SAMPA does, so its vowels cannot be counted", NOTATIONS)
        text = text.lower()
        if self._has_ipa_marks or self._accents_are_stress:
            text = _EJECTIVE.sub("ʼ", text)
        if "(" in text or ")" in text:
            if re.search(rf"\([^().ˈˌ'`,\u0300\u0301]*[{VOWELS}][^().ˈˌ'`,\u0300\u0301]*\)", text):
                raise BadRow("the form has an optional vowel", "Write both variants, as in `a ~ b`.")
            text = re.sub(rf"\(([^(){VOWELS}]*)\)", r"\1", text)
            text = re.sub(r"\.?[()]+\.?", ".", text).strip(".")  # the edges of feet
        return re.sub(r" *\. *", " . " if is_spaced(text) else ".", text) if " " in text else text

    def _essence_of(self, token: Phone | str) -> Phone | str:
        """The phone as the user describes it, and without its name where no setting could ask for that."""
        if isinstance(token, str):
            return token
        if token.name in self._language.glides:
            token = token._replace(vowel=False, glide=True)
        elif token.name in self._language.long:
            token = token._replace(long=True)
        is_named = not token.alone if token.vowel else self._language.onsets
        return token if is_named else token._replace(name="")

    def _stretches(self, tokens: Sequence[Phone | str]) -> list[list[Phone]]:
        """The phones between written breaks, with each stress mark moved to its vowel."""
        stretches: list[list[Phone]] = [[]]
        accents = self.has_digits or self._accents_are_stress
        mark, has_vowel = "", False
        for place, token in enumerate(tokens):
            if not isinstance(token, str):
                if token.vowel:
                    if mark or (token.stress and not accents):
                        token = token._replace(stress=mark)
                    mark, has_vowel = "", True
                stretches[-1].append(token)
                continue
            if mark and token != BREAK:
                raise BadRow("the form has two stress marks on one syllable", NOTATIONS)
            if token == BREAK or (has_vowel and self._mark_divides(tokens, place)):
                stretches.append([])
                has_vowel = False
            if token != BREAK:
                mark = "1" if token == PRIMARY else "2"
        if mark:
            raise BadRow("the form has a stress mark with no vowel after it", NOTATIONS)
        return stretches

    def _mark_divides(self, tokens: Sequence[Phone | str], place: int) -> bool:
        """Between a consonant and a vowel, a mark may only be standing before its vowel."""
        around = [isinstance(token, Phone) and token.vowel for token in tokens[place - 1 : place + 2]]
        return around != [False, False, True] or self._marks_begin_syllables

    def _add_syllables(
        self, phones: Sequence[Phone], stresses: list[str], shapes: list[int], *, has_breaks: bool
    ) -> None:
        nuclei = self._nuclei(phones, has_breaks)
        for number, (start, end) in enumerate(nuclei, 1):
            first = phones[start]
            stress, shape = first.stress, _shape(first)
            for before, phone in pairwise(phones[start:end]) if end - start > 1 else ():
                stress = stress or phone.stress
                shape |= _shape(phone) | (LONG if phone.name == before.name else DIPHTHONG)
            coda = phones[end:] if number == len(nuclei) else self._coda(phones[end : nuclei[number][0]])
            for phone in coda:
                shape |= DIPHTHONG if phone.glide and not shape & CLOSED else CLOSED
            stresses.append(stress or "0")
            shapes.append(shape)

    def _nuclei(self, phones: Sequence[Phone], has_breaks: bool) -> list[tuple[int, int]]:
        """Where each starts and ends."""
        runs: list[tuple[int, int]] = []
        for place, phone in enumerate(phones):
            if not phone.vowel:
                continue
            if runs and runs[-1][1] == place and not (phone.alone or phones[place - 1].alone):
                runs[-1] = runs[-1][0], place + 1
            else:
                runs.append((place, place + 1))
        if not runs:
            raise BadRow("the form has a syllable with no vowel or syllabic consonant", NOTATIONS)
        if self.is_divided and len(runs) == 1:
            return runs
        if self.is_divided and has_breaks:
            raise BadRow(
                "the form has two nuclei with no syllable break between them", "Put a dot between syllables."
            )
        if all(end - start == 1 for start, end in runs):
            return runs
        return [nucleus for start, end in runs for nucleus in self._split_run(phones, start, end)]

    def _split_run(self, phones: Sequence[Phone], start: int, end: int) -> list[tuple[int, int]]:
        """Takes the longest diphthong first, from the left."""
        listed = self._language.diphthongs
        if listed is None and end - start > 1 and not self.joins_diphthongs:
            raise VowelSequence(phones[start].name + phones[start + 1].name)
        nuclei = []
        while start < end:
            stop = end
            while stop > start + 1 and not _is_listed([p.name for p in phones[start:stop]], listed):
                stop -= 1
            nuclei.append((start, stop))
            start = stop
        return nuclei

    def _coda(self, cluster: Sequence[Phone]) -> Sequence[Phone]:
        """Of the consonants between two nuclei, the last is an onset, or else the longest listed cluster."""
        if not cluster or cluster[-1].long:  # a geminate also closes the syllable before it
            return cluster
        self.uses_onset_rule |= len(cluster) > 1
        for start in range(len(cluster) - 1) if self._language.onsets else ():
            if "".join(phone.name for phone in cluster[start:]) in self._language.onsets:
                return cluster[:start]
        return cluster[:-1]


def _shape(vowel: Phone) -> int:
    return (LONG if vowel.long else 0) | (DIPHTHONG if vowel.diphthong else 0)


def _is_listed(vowels: Sequence[str], diphthongs: frozenset[str] | None) -> bool:
    if not diphthongs:
        return False
    is_doubled = len(vowels) == 2 and vowels[0] == vowels[1]
    return ALL in diphthongs or "".join(vowels) in diphthongs or (is_doubled and DOUBLED in diphthongs)
