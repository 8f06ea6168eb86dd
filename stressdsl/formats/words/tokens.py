"""A stretch of transcription as sounds and marks, whether it is IPA (`ˌpaːˈtai̯`) or has digits (`AA2`)."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from stressdsl.formats.tables.refusals import BadRow
from stressdsl.formats.words.inventory import (
    PLACEHOLDER,
    alphabet,
    joined_phone,
    simple_phone,
    unknown_symbol,
    vowel_letters,
)
from stressdsl.prosody.phones import Phone

APOSTROPHES = "'’‘"
ACUTE, GRAVE, MACRON = "\u0301", "\u0300", "\u0304"
SYLLABIC = "\u0329"
TIES = "\u0361\u035c\u200d"
PRIMARY, SECONDARY, BREAK, BOUNDARY = "ˈ", "ˌ", ".", "+"  # a break parts syllables, a boundary morphemes
NOTATIONS = "Write stress as `102`, `L1 H L2`, `ˈpa.ta.ˌka` or `P AA1 T AH0`."

_TONES = f"{ACUTE}{GRAVE}\u0302\u030b\u030c\u030f\u1dc4-\u1dc9˥-˩⁰¹²³⁴-⁹₀-₉ꜛꜜ↗↘"
_MODIFIERS = (
    rf"\u02b0-\u02c7\u02c9-\u02cb\u02cd-\u035b\u035d-\u0360\u0362-\u036f\u1d2c-\u1d6a\u1d9b-\u1dff:ⁿⁱ{_TONES}"
)
_TONE = re.compile(f"[{_TONES}]")
_GLOTTAL_LETTERS = "ʻʼ"  # the ʻokina and its like, where no consonant is before them
_SEMIVOWELS = "jwɥɰ"
_MARKS = {
    **dict.fromkeys(PRIMARY + APOSTROPHES + '"', PRIMARY),
    **dict.fromkeys(SECONDARY + "`,%", SECONDARY),
    **dict.fromkeys(".· ", BREAK),
    **dict.fromkeys("-+=", BOUNDARY),
}


class Sound(NamedTuple):
    """A phone as it stands in a transcription, with what the division into syllables needs to know."""

    phone: Phone
    name: str  # as a setting lists it: its letters, and `ː` if it is long
    vowel: bool = False  # or a syllabic consonant
    long: bool = False
    diphthong: bool = False
    glide: bool = False  # a vowel that is not syllabic
    alone: bool = False  # the notation says that it is a whole nucleus
    stress: str = ""  # the digit that it bears, or that its accent stands for


Token = Sound | str


class _Patterns(NamedTuple):
    token: re.Pattern[str]
    letter: re.Pattern[str]  # with its diacritics
    chunk: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    vowels = vowel_letters()
    consonant = rf"(?![{vowels}ˈˌ{_MODIFIERS}])[^\W\d_]"
    before_consonant = rf"[ⁿᵐᵑᶮᶯᶬʰˀ](?={consonant})"  # as in ⁿd
    vowel = rf"[{vowels}](?:(?!{before_consonant}|[{_GLOTTAL_LETTERS}])[{_MODIFIERS}])*+"
    letter = rf"{vowel}|(?:{before_consonant})?{consonant}[{_MODIFIERS}]*+"
    tied = rf"(?:[{TIES}](?:{letter}))*+"
    return _Patterns(
        token=re.compile(rf"(?:{letter}){tied}|[^{TIES}‿]"),
        letter=re.compile(letter),
        chunk=re.compile(rf"[^{vowels}]*+(?:[-+=‿]*{vowel}{tied})++|.+"),
    )


def chunks(text: str) -> list[str]:
    """The text, cut after each run of vowels. A lexicon has few distinct chunks, and each is read once."""
    return _patterns().chunk.findall(text)


@lru_cache(maxsize=50_000)
def ipa_tokens(text: str) -> tuple[Token, ...]:
    """The sounds and marks of decomposed IPA. Tones are dropped. Raises BadRow for an unknown symbol."""
    tokens: list[Token] = []
    for written in _patterns().token.findall(text):
        if written in _MARKS:
            tokens.append(_MARKS[written])
        elif written in _GLOTTAL_LETTERS:
            tokens += _sounds("ʔ")
        elif _patterns().letter.match(written):
            tokens += _sounds(written)
        elif written in "012":
            hint = f"{NOTATIONS} If the table is in SAMPA or X-SAMPA, set phones = xsampa."
            raise BadRow("the form mixes digits with letters that are not syllable types", hint)
        elif not _TONE.fullmatch(written):
            raise unknown_symbol(written)
    return tuple(tokens)


@cache
def _sounds(written: str) -> list[Sound]:
    """From one letter with its diacritics, or several that are tied. A vowel tied to a consonant is two."""
    stress = "1" if ACUTE in written else "2" if GRAVE in written else ""
    toneless = _TONE.sub("", written)
    letters = [part for letter in _patterns().letter.findall(toneless) for part in _with_offglides(letter)]
    sounds = [_simple_sound(letter) for letter in letters]
    sounds = [joined(sounds)] if _is_one_phone(sounds) else sounds
    return [sound._replace(stress=stress) for sound in sounds]


def _with_offglides(letter: str) -> list[str]:
    """A raised vowel after a vowel, as in aᶦ or oʷ, is the second half of a diphthong."""
    parts = [""]
    for character in letter:
        lowered = unicodedata.normalize("NFKC", character)
        is_raised = lowered != character and unicodedata.category(character) == "Lm"
        if is_raised and letter[0] in vowel_letters() and lowered in vowel_letters() + _SEMIVOWELS:
            parts.append(lowered)
        elif is_raised and lowered in vowel_letters():
            raise BadRow(
                f"the form has the raised vowel `{character}`, which may or may not be a syllable",
                f'Set phones = {{ "{character}": {lowered} }} if it is one, '
                f'or {{ "{character}": "" }} if not.',
            )
        else:
            parts[-1] += character
    return parts


def _simple_sound(letter: str) -> Sound:
    phone = simple_phone(letter.replace(MACRON, "") + ("ː" if MACRON in letter else ""))
    properties = phone.properties
    is_long = "ː" in phone.symbol
    is_glide = "vowel" in properties and "\u032f" in unicodedata.normalize("NFD", phone.symbol)
    is_syllabic = SYLLABIC in phone.symbol
    base = next(one for one in letter if unicodedata.category(one) in ("Ll", "Lo", "Lu"))
    return Sound(
        phone._replace(properties=properties | {"long"}) if is_long else phone,
        base.replace("g", "ɡ") + ("ː" if is_long else ""),
        vowel=("vowel" in properties or is_syllabic) and not is_glide,
        long=is_long,
        glide=is_glide,
        alone=is_syllabic or base == PLACEHOLDER,
    )


def joined(parts: Sequence[Sound]) -> Sound:
    """Several letters as one sound: an affricate, a diphthong, or a doubled letter for a long one."""
    if len(parts) == 1:
        return parts[0]
    letters = [part.name[0] for part in parts]
    is_vowel = any(part.vowel for part in parts)
    is_marked_long = any(part.long for part in parts)
    is_long = is_marked_long or len(set(letters)) < len(letters)
    is_diphthong = is_vowel and len(set(letters)) > 1
    phone = joined_phone([part.phone for part in parts])
    gained = {name for name, has in (("long", is_long), ("diphthong", is_diphthong)) if has}
    properties = (phone.properties - {"consonant"} if is_diphthong else phone.properties) | gained
    return Sound(
        phone._replace(properties=properties),
        "".join(letters) + ("ː" if is_marked_long else ""),
        vowel=is_vowel,
        long=is_long,
        diphthong=is_diphthong,
        alone=any(part.alone for part in parts),
        stress=max(part.stress for part in parts),
    )


@cache
def tied(symbol: str) -> str:
    """A phone's symbol as it is written so as to be read as one phone."""
    letters = _patterns().letter.findall(unicodedata.normalize("NFD", symbol))
    return unicodedata.normalize("NFC", TIES[0].join(letters))


def _is_vocalic(sound: Sound) -> bool:
    return "vowel" in sound.phone.properties or sound.name[0] in _SEMIVOWELS


def _is_one_phone(sounds: Sequence[Sound]) -> bool:
    """Whether these can be a single phone: consonants alone, or a vowel with vowels or glides after it."""
    if not any(sound.vowel for sound in sounds):
        return True
    return len(sounds) == 1 or ("vowel" in sounds[0].phone.properties and all(map(_is_vocalic, sounds)))


@lru_cache(maxsize=50_000)
def spaced_tokens(piece: str) -> tuple[Token, ...]:
    """What stands between two spaces in a row of spaced phones. `tʃ` and `aj` are then one phone each."""
    tokens = ipa_tokens(piece)
    places = [place for place, token in enumerate(tokens) if isinstance(token, Sound)]
    if not places:
        return tokens
    first, last = places[0], places[-1] + 1
    sounds = [token for token in tokens if isinstance(token, Sound)]
    if len(sounds) < last - first or not _is_one_phone(sounds):
        return tokens
    return (*tokens[:first], joined(sounds), *tokens[last:])


def is_spaced(text: str) -> bool:
    """Whether spaces part phones, and not syllables or words: nothing between two is a whole syllable."""
    return " " in text and all(map(_could_be_one_phone, text.split()))


@lru_cache(maxsize=50_000)
def _could_be_one_phone(piece: str) -> bool:
    letters = "".join(letter[0] for letter in _patterns().letter.findall(piece.lower()))
    vowels = vowel_letters()
    has_vowel = any(letter in vowels for letter in letters)
    return not has_vowel or (letters[0] in vowels and not letters.strip(vowels + _SEMIVOWELS))


def has_digit_phones(text: str) -> bool:
    """Whether it is phones between spaces, of which a vowel bears a stress digit."""
    return any(map(_is_vowel_with_digit, text.split()))


@lru_cache(maxsize=4096)
def _is_vowel_with_digit(piece: str) -> bool:
    piece = piece.rstrip(".")
    if piece[-1:] not in ("0", "1", "2"):
        return False
    if is_arpabet_vowel(piece[:-1].upper()):
        return True
    letters = re.sub(f"[{_MODIFIERS}]", "", piece[:-1])
    return bool(letters) and not letters.strip(vowel_letters() + "AEIOU@")


def is_arpabet_vowel(name: str) -> bool:
    return name in alphabet("arpabet") and name[0] in "AEIOU"
