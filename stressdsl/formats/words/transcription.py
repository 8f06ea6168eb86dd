"""Syllables, stress and weight from a transcription: `ˌa.la.ˈbaː.ma`, `ˌalaˈbaːma` or `B AA1 M AH0`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import pairwise
from operator import attrgetter
from typing import Any

from stressdsl.formats.tables.refusals import BadRow
from stressdsl.formats.words.inventory import Respelling, alphabet, simple_phone, vowel_letters
from stressdsl.formats.words.pronunciation import Piece, Stretch, Transcription
from stressdsl.formats.words.syllabification import Syllabification, Syllabifier
from stressdsl.formats.words.tokens import (
    ACUTE,
    APOSTROPHES,
    BOUNDARY,
    BREAK,
    GRAVE,
    MACRON,
    NOTATIONS,
    PRIMARY,
    SYLLABIC,
    TIES,
    Sound,
    Token,
    chunks,
    has_digit_phones,
    ipa_tokens,
    is_arpabet_vowel,
    is_spaced,
    spaced_tokens,
)
from stressdsl.prosody.phones import ALL, DOUBLED, Phone, Phonotactics

_SAMPLE = 2_000  # cells that show a column's habits
_FORM, _SHAPES = attrgetter("form"), attrgetter("shapes")
_NO_PHONE = Phone("", frozenset())
_DIGIT_PIECE = re.compile(r"(\.?)(.*?)([0-9]*)(\.?)")


def bare(cell: str) -> str:
    """Decomposed, and without what encloses it."""
    return unicodedata.normalize("NFD", cell).strip("/[]# ")


def has_stress_marks(text: str) -> bool:
    """Whether the text is surely a transcription, and not a gloss with an accent or an apostrophe."""
    text = unicodedata.normalize("NFD", text)
    if re.search("[ˈˌσ]", text) or (" " in text and has_digit_phones(text)):
        return True
    if " " in text.replace("/, /", "").replace(" ~ ", ""):
        return bool(re.search(f'(^| )[{APOSTROPHES}"]', text)) and is_spaced(bare(text))
    return bool(re.match(r"[/\[]?['`][^\W\d]|[/\[].*['\u0301]", text)) or (
        "." in text[:-1] and bool(re.search("['’\u0301]", text))
    )


def is_transcription(text: str) -> bool:
    """Whether the text is in a notation that spelling does not use, with stress or without."""
    if has_stress_marks(text) or re.fullmatch(r"/.+/|\[\D+\]", text) or _is_arpabet(text):
        return True
    return bool(re.search("[\u0250-\u02b8ː]", text)) or (is_spaced(bare(text)) and not re.search(r"\d", text))


def _is_arpabet(text: str) -> bool:
    """In small letters it counts only with a 0, since `p aa1 t ey2` could as well be IPA."""
    names = [piece.strip(".012") for piece in (text.upper() if "0" in text else text).split()]
    known = sum(name in alphabet("arpabet") or name in ("", "-", "+") for name in names)
    has_stress_or_spaces = len(names) > 1 or text[-1:].isdigit()
    return has_stress_or_spaces and any(map(is_arpabet_vowel, names)) and known >= 0.75 * len(names)


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in cells) >= max(1, len(cells))


class Transcriber:
    """Reads the cells of one column, whose habits settle what a single cell leaves open."""

    def __init__(self, cells: Sequence[str], language: Phonotactics, stress: str | None = None):
        self._language, self._stress = language, stress if stress in ("accents", "marks") else None
        self._written = [bare(cell) for cell in cells[:: max(1, len(cells) // _SAMPLE)]]
        self.is_arpabet = "arpabet" in language.phones or _mostly(_is_arpabet, self._written)
        self._respelled = Respelling.of([*(["arpabet"] if self.is_arpabet else []), *language.phones])
        self._text = unicodedata.normalize("NFD", "\n".join(cells))
        self.has_digits = "xsampa" not in language.phones and _mostly(has_digit_phones, self._written)
        self._is_by_pieces = self.has_digits or self.is_arpabet
        if not self._is_by_pieces:
            self._text = self._respelled(self._text)
        self._sample = self._written if self._is_by_pieces else list(map(self._respelled, self._written))
        self._kinds: list[Token] = []  # by their codes
        self._codes: dict[Token, str] = {}
        self._vowels: set[str] = set()
        self.uses_onset_rule = self.has_boundaries = False
        self._division, self._lone_syllable = cache(self._divide), cache(self._read_alone)
        self._chunk = cache(lambda text: self._piece(ipa_tokens(text), is_chunk=True))
        self._spaced = cache(lambda text: self._piece(spaced_tokens(text)))
        self._numbered = cache(lambda text: self._piece(self._numbered_tokens(text)))

    def read(self, cell: str) -> Transcription:
        """Raises BadRow."""
        text = bare(cell)
        if self._is_by_pieces:
            pieces = tuple(map(self._numbered, text.split()))
        elif " " in (text := self._plain_ipa(text)) and is_spaced(text):
            pieces = tuple(map(self._spaced, text.split()))
        elif self.is_divided and all(stretches := list(map(self._lone_syllable, text.split(".")))):
            return Transcription(stretches, "".join(map(_FORM, stretches)), sum(map(_SHAPES, stretches), ()))
        else:
            pieces = tuple(map(self._chunk, chunks(text)))
        whole = self._stretch(pieces)
        self.uses_onset_rule |= whole.division.uses_onset_rule
        self.has_boundaries |= bool(whole.division.boundaries)
        return Transcription((whole,), whole.form, whole.shapes)

    def _stretch(self, pieces: Sequence[Piece]) -> Stretch:
        return Stretch(pieces, self._division("".join([piece.kinds for piece in pieces])))

    def _read_alone(self, text: str) -> Any:
        """What stands between two dots, as a `Stretch`, if it is one syllable whatever its neighbours are."""
        try:
            pieces = tuple(map(self._chunk, chunks(text)))
            stretch = self._stretch(pieces)
        except BadRow:
            return None
        first = stretch.sounds[0]
        has_marks = any(token in (BREAK, BOUNDARY) for piece in pieces for token in piece.tokens)
        may_close_another = first.long and not first.vowel
        return None if len(stretch.form) > 1 or has_marks or may_close_another else stretch

    @property
    def vowels(self) -> list[str]:
        """The vowels and syllabic consonants that have been read."""
        return sorted(self._vowels)

    # What the whole column shows

    @cached_property
    def _apostrophes_are_stress(self) -> bool:
        """Or else one after a consonant is an ejective. A table may mark some rows with ˈ and some with '."""
        if self._stress:
            return self._stress == "marks"
        if PRIMARY not in self._text:
            return bool(re.search(f'[{APOSTROPHES}"]', self._text))
        with_apostrophe = [cell for cell in self._sample if re.search(f"[{APOSTROPHES}]", cell)]
        without_mark = [
            cell for cell in with_apostrophe if PRIMARY not in cell and self._has_two_nuclei(cell)
        ]
        return len(without_mark) > 10 * sum(PRIMARY in cell for cell in with_apostrophe) + 10

    @cached_property
    def _accents_are_stress(self) -> bool:
        if self._stress:
            return self._stress == "accents"
        return not re.search(f'[{PRIMARY}{APOSTROPHES}"]', self._text)

    @cached_property
    def _has_ejectives(self) -> bool:
        return not self._apostrophes_are_stress and any(mark in self._text for mark in APOSTROPHES)

    @cached_property
    def _ejective(self) -> re.Pattern[str]:
        return re.compile(rf"(?<=[^\W\d_{vowel_letters()}ːˈˌ¹²])[{APOSTROPHES}]")

    @cached_property
    def marks_are_in_doubt(self) -> bool:
        """Whether accents could be the stress, and every apostrophe an ejective."""
        if self._stress or PRIMARY in self._text or self._accents_are_stress or ACUTE not in self._text:
            return False
        return not re.search(f'[{APOSTROPHES}"]', self._ejective.sub("", self._text))

    @cached_property
    def _has_tones(self) -> bool:
        return not self._accents_are_stress and (ACUTE in self._text or GRAVE in self._text)

    @cached_property
    def doubtful_macrons(self) -> list[str]:
        """The vowels with a macron, if it could be length or a mid tone: beside tones, and with no ː."""
        if not self._has_tones or "ː" in self._text or ":" in self._text:
            return []
        return sorted(set(re.findall(f"(.){MACRON}", self._text)))

    @cached_property
    def _ignores_case(self) -> bool:
        """A capital straight after a small letter is a symbol of its own, as in SAMPA."""
        return self._text != self._text.lower() and not re.search("[a-z][A-Z]", self._text)

    def _has_two_nuclei(self, cell: str) -> bool:
        vowels = vowel_letters()
        return bool(
            re.search(rf"[{vowels}][^{vowels}]*?(?:[. ·]|[^\Wː{vowels}])[^{vowels}]*[{vowels}]", cell)
        )

    @cached_property
    def is_divided(self) -> bool:
        """Whether the column writes its syllable breaks, as most of its longer words then show."""
        longer = [cell for cell in self._sample if self._has_two_nuclei(cell.lower())]
        if self._is_by_pieces:
            longer = [" ".join(map(self._respelled, cell.split())) for cell in longer]
        divided = sum(
            bool(re.search("[.·]" if self._is_by_pieces or is_spaced(cell) else "[.· ]", cell))
            for cell in longer
        )
        return 2 * divided > len(longer)

    @cached_property
    def joins_diphthongs(self) -> bool:
        """Whether the column writes a diphthong as one phone, so that other vowels in a row are two."""
        vowels = vowel_letters()
        spaced = " ".join(cell for cell in self._sample if is_spaced(cell))
        is_tied = re.search(f"[{vowels}]ː?[{TIES}][{vowels}]", self._text)
        return bool(is_tied or re.search(f"[{vowels}][{vowels}jw]", spaced))

    @cached_property
    def _marks_begin_syllables(self) -> bool:
        """Or else they stand before the vowel. A table with dots shows that only by a mark after an onset."""
        vowels, text = vowel_letters(), "\n".join(self._sample).lower()
        marks = f"[{PRIMARY}ˌ{APOSTROPHES}]"
        following = re.findall(f"{marks} ?(.)", text)
        if 2 * sum(letter not in vowels for letter in following) >= len(following):
            return True
        return self.is_divided and not re.search(rf"(?m)(?:^|\.)[^{vowels}.\n]+{marks}[{vowels}]", text)

    @cached_property
    def _consonants_bear_digits(self) -> bool:
        """Whether every phone of a syllable has its digit. Otherwise a consonant with one is syllabic."""

        def has_numbered_onset_or_coda(cell: str) -> bool:
            neighbours = pairwise(cell.split())
            return any(
                first[-1] == second[-1] != "0" and has_digit_phones(first) != has_digit_phones(second)
                for first, second in neighbours
                if first[-1].isdigit()
            )

        return _mostly(has_numbered_onset_or_coda, self._sample)

    def hyphens_are_in_doubt(self) -> bool:
        """Whether hyphens part every syllable, and would give other syllables as morpheme boundaries."""
        if self.is_divided or "-" not in self._text or "-" in self._respelled.symbols:
            return False
        as_breaks = Transcriber(
            self._written, replace(self._language, phones=(*self._language.phones, ("-", ".")))
        )
        fully_divided, longest, differ = 0, 0, False
        for cell in self._written:
            other = as_breaks._shapes(cell)
            if other and len(other) == cell.count("-") + 1:
                fully_divided, longest = fully_divided + 1, max(longest, len(other))
                differ |= other != self._shapes(cell)
        return differ and longest > 2 and fully_divided >= 0.9 * len(self._written)

    def _shapes(self, cell: str) -> tuple[int, ...] | None:
        try:
            return self.read(cell).shapes
        except BadRow:
            return None

    # From a cell to its tokens

    @cached_property
    def _is_plain_ipa(self) -> bool:
        """Whether no cell of a lexicon needs rewriting."""
        has_habits = self._respelled.symbols or self._ignores_case or self._has_tones or self._has_ejectives
        return len(self._written) > 1 and not has_habits and not any(mark in self._text for mark in "() ")

    def _plain_ipa(self, text: str) -> str:
        if self._is_plain_ipa:
            return text
        text = self._respelled(text)
        if self._ignores_case:
            text = text.lower()
        if self._has_tones:
            text = text.replace(MACRON, "")
        if self._has_ejectives:
            text = self._ejective.sub("ʼ", text)
        if "(" in text or ")" in text:
            vowels = vowel_letters()
            if re.search(rf"\([^().ˈˌ'`,\u0300\u0301]*[{vowels}][^().ˈˌ'`,\u0300\u0301]*\)", text):
                raise BadRow("the form has an optional vowel", "Write both variants, as in `a ~ b`.")
            text = re.sub(rf"\(([^(){vowels}]*)\)", r"\1", text)
            text = re.sub(r"\.?[()]+\.?", ".", text).strip(".")  # the edges of feet
        if " " in text and "." in text:
            spread = re.sub(r" *\. *", " . ", text)
            return spread if is_spaced(spread) else spread.replace(" . ", ".")
        return text

    def _numbered_tokens(self, piece: str) -> tuple[Token, ...]:
        """One phone with any stress digit, and any dot before or after it."""
        parts = _DIGIT_PIECE.fullmatch(piece)
        assert parts  # every part of the pattern is optional
        dot_before, name, digit, dot_after = parts.groups()
        if digit not in ("", "0", "1", "2") or (digit and not name):
            raise BadRow(
                "the form has a digit other than 0, 1 and 2, or one that follows no vowel", NOTATIONS
            )
        tokens = [self._numbered_sound(token, digit) for token in spaced_tokens(self._ipa_of_name(name))]
        return (*([BREAK] if dot_before else []), *tokens, *([BREAK] if dot_after else []))

    def _ipa_of_name(self, name: str) -> str:
        symbols = self._respelled.symbols
        if not self.is_arpabet or name in symbols or not name.strip("-+="):
            ipa = self._respelled(name)
            return ipa.lower() if self._ignores_case else ipa
        if name.upper() not in symbols:
            hint = f'Give its IPA in the table\'s settings, as in phones = {{ "{name}": ə }}.'
            raise BadRow(f"the form has the phone `{name}`, which is not in ARPAbet", hint)
        return symbols[name.upper()]

    def _numbered_sound(self, token: Token, digit: str) -> Token:
        if not isinstance(token, Sound):
            return token
        if not token.vowel and (not digit or self._consonants_bear_digits):
            return token
        if not token.vowel and not token.glide:
            token = token._replace(
                phone=simple_phone(unicodedata.normalize("NFD", token.phone.symbol) + SYLLABIC)
            )
        is_whole = self.is_arpabet or (bool(digit) and not self._consonants_bear_digits)
        return token._replace(vowel=True, glide=False, alone=token.alone or is_whole, stress=digit)

    # From tokens to syllables

    def _names(self, listed: Iterable[str]) -> frozenset[str]:
        """A setting's phones as sounds are named. They may be in IPA, ARPAbet or the table's symbols."""
        names = set()
        for text in (unicodedata.normalize("NFD", one) for one in listed):
            if text in (ALL, DOUBLED):
                names.add(text)
                continue
            ipa = self._respelled(text.upper() if self.is_arpabet and text.isascii() else text)
            if ipa.isascii() and ipa.isupper():
                ipa = Respelling(alphabet("arpabet"))(ipa)
            names.add("".join(one.name for one in ipa_tokens(ipa.lower()) if isinstance(one, Sound)))
        return frozenset(names)

    @cached_property
    def stated(self) -> Phonotactics:
        """The user's lists of phones, by their names in IPA. Raises BadRow if one has an unknown symbol."""
        language = self._language
        return Phonotactics(
            None if language.diphthongs is None else self._names(language.diphthongs),
            self._names(language.onsets),
            self._names(language.glides),
            self._names(language.long),
        )

    def _piece(self, tokens: Iterable[Token], *, is_chunk: bool = False) -> Piece:
        described = tuple(map(self._as_stated, tokens))
        vowels = [one.phone.symbol for one in described if isinstance(one, Sound) and one.vowel]
        self._vowels.update(vowels)
        vowels_may_meet = len(vowels) > 1 or not is_chunk
        return Piece(described, "".join(self._code(token, vowels_may_meet) for token in described))

    def _as_stated(self, token: Token) -> Token:
        if not isinstance(token, Sound):
            return token
        symbol, properties = token.phone
        if token.name in self.stated.glides:
            return token._replace(phone=Phone(symbol, properties | {"non-syllabic"}), vowel=False, glide=True)
        if token.name in self.stated.long:
            return token._replace(phone=Phone(symbol, properties | {"long"}), long=True)
        return token

    def _code(self, token: Token, vowels_may_meet: bool) -> str:
        """A sound's kind leaves out its phone, and its name too where no setting could ask for that."""
        if isinstance(token, Sound):
            is_named = vowels_may_meet and not token.alone if token.vowel else bool(self.stated.onsets)
            token = token._replace(phone=_NO_PHONE, name=token.name if is_named else "")
        if token not in self._codes:
            self._codes[token] = chr(len(self._kinds))
            self._kinds.append(token)
        return self._codes[token]

    @cached_property
    def _syllabifier(self) -> Syllabifier:
        return Syllabifier(
            self.is_divided,
            self._marks_begin_syllables,
            self._is_by_pieces or self._accents_are_stress,
            self.joins_diphthongs,
            self.stated.diphthongs,
            self.stated.onsets,
        )

    def _divide(self, kinds: str) -> Syllabification:
        return self._syllabifier.divide([self._kinds[ord(code)] for code in kinds])
