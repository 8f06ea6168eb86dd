"""A transcription as phones and marks, whether it is IPA (`ˌpaːˈtai̯`) or has digits (`P AA2 T AY1`)."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from stressdsl.formats.refusals import BadRow

VOWELS = "aeiouyæøœɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏıɩɷᵻᵿσ"
APOSTROPHES = "'’‘"
ACUTE, GRAVE = "\u0301", "\u0300"
TIES = "\u0361\u035c\u200d"
PRIMARY, SECONDARY, BREAK = "ˈ", "ˌ", "."
NOTATIONS = "Write stress as `102`, `L1 H L2`, `ˈpa.ta.ˌka` or `P AA1 T AH0`."

ARPABET_DIPHTHONGS = ("AW", "AY", "EY", "OW", "OY")
ARPABET_VOWELS = (*ARPABET_DIPHTHONGS, "AA", "AE", "AH", "AO", "AX", "EH", "ER", "IH", "IX", "IY", "UH", "UW")

_SYLLABIC, _NON_SYLLABIC, _LENGTH = set("\u0329\u030d"), set("\u032f\u0311"), set("ː:\u0304")
_MODIFIERS = r"\u02b0-\u02c7\u02c9-\u02cb\u02cd-\u035b\u035d-\u0360\u0362-\u036f\u1d2c-\u1d6a\u1d9b-\u1dff"
_DIACRITICS = rf"[{_MODIFIERS}:ⁿ⁰¹²³⁴-⁹]*+"
_VOWEL = f"[{VOWELS}]{_DIACRITICS}"
_CONSONANT = rf"(?:(?![{VOWELS}ˈˌ])[^\W\d_]|\?){_DIACRITICS}"  # `?` is the typed glottal stop
_TOKEN = re.compile(rf"{_VOWEL}(?:[{TIES}]{_VOWEL})*+|{_CONSONANT}(?:[{TIES}]{_CONSONANT})*+|[^{TIES}‿]")
_MARKS = {
    **dict.fromkeys(PRIMARY + APOSTROPHES + '"', PRIMARY),
    **dict.fromkeys(SECONDARY + "`,%", SECONDARY),
    **dict.fromkeys(".·- ", BREAK),
}


class Phone(NamedTuple):
    name: str  # as a setting lists it: its letters, and `ː` if it is long
    vowel: bool = False  # or a syllabic consonant
    long: bool = False
    diphthong: bool = False
    glide: bool = False  # a vowel that is not syllabic
    alone: bool = False  # the notation says that it is a whole nucleus
    stress: str = ""  # the digit that it bears, or that its accent stands for


def is_spaced(text: str) -> bool:
    """Whether spaces part phones, and not syllables or words: nothing between two is a whole syllable."""
    return " " in text and not any(map(_has_vowel_and_consonant, text.split()))


@lru_cache(maxsize=4096)
def _has_vowel_and_consonant(piece: str) -> bool:
    phones = [_phone(token) for token in _TOKEN.findall(piece.lower()) if token[0].isalpha()]
    return len({phone.vowel or phone.glide for phone in phones if phone.name}) > 1


def ipa_tokens(text: str) -> list[Phone | str]:
    """Phones, and the marks PRIMARY, SECONDARY and BREAK. The text is decomposed, and in lower case."""
    if not is_spaced(text):
        return list(map(_token, _TOKEN.findall(text)))
    return [token for piece in text.split() for token in _spaced_tokens(piece)]


@lru_cache(maxsize=4096)
def _spaced_tokens(piece: str) -> tuple[Phone | str, ...]:
    """Vowels with no space between them are one phone."""
    tied = re.sub(f"({_VOWEL})(?=[{VOWELS}])", rf"\1{TIES[0]}", piece)
    return tuple(map(_token, _TOKEN.findall(tied)))


@lru_cache(maxsize=4096)
def _token(text: str) -> Phone | str:
    if text in _MARKS:
        return _MARKS[text]
    if text.isdigit():
        raise BadRow("the form mixes digits with letters that are not syllable types", NOTATIONS)
    if not (text[0].isalpha() or text[0] == "?"):
        raise BadRow(f"the form has the symbol `{text}`, which is neither IPA nor a stress mark", NOTATIONS)
    return _phone(text)


def _phone(text: str) -> Phone:
    letters = [c for c in text if c == "?" or (c.isalpha() and unicodedata.category(c) != "Lm")]
    marks = set(text)
    vocalic, syllabic = text[0] in VOWELS, bool(marks & _SYLLABIC)
    glide = vocalic and len(letters) == 1 and bool(marks & _NON_SYLLABIC)
    return Phone(
        "".join(letters) + ("ː" if marks & _LENGTH else ""),
        vowel=(vocalic or syllabic) and not glide,
        long=bool(marks & _LENGTH) or (vocalic and len(set(letters)) < len(letters)),
        diphthong=vocalic and len(set(letters)) > 1,
        glide=glide,
        alone=syllabic or text[0] == "σ",
        stress="1" if ACUTE in marks else "2" if GRAVE in marks else "",
    )


def has_digit_phones(text: str) -> bool:
    """Whether it is phones between spaces, of which a vowel bears a stress digit."""
    return any(piece[-1] in "012" and _is_vowel_name(piece[:-1]) for piece in text.split())


@lru_cache(maxsize=4096)
def _is_vowel_name(name: str) -> bool:
    if name.upper() in ARPABET_VOWELS:
        return True
    letters = re.sub(f"[{_MODIFIERS}:]", "", name)
    return bool(letters) and not letters.strip(VOWELS + "AEIOU@")


def digit_token(piece: str, zeros_written: bool) -> Phone | str:
    """Where 0 is written, every vowel bears a digit."""
    if piece in (".", "-"):
        return BREAK
    name, digit = piece.rstrip("0123456789"), piece[-1] if piece[-1].isdigit() else ""
    if not name or piece[len(name) :] not in ("", "0", "1", "2"):
        raise BadRow("the form has a digit other than 0, 1 and 2, or one that follows no vowel", NOTATIONS)
    if name.upper() in ARPABET_VOWELS and (name.isupper() or zeros_written):
        name = name.upper()
        return Phone(name, True, diphthong=name in ARPABET_DIPHTHONGS, alone=True, stress=digit or "0")
    vowel = bool(digit) or (not zeros_written and _is_vowel_name(name))
    phone = _phone(name.lower())._replace(name=name, vowel=vowel, alone=bool(digit), stress=digit)
    return phone if vowel else phone._replace(diphthong=False)
