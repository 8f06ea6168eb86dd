"""The closed inventory of phones, and the alphabets that spell them in other ways.

Phones and their properties are those of the Cross-Linguistic Transcription Systems (Anderson et al. 2018),
as the library linse carries them.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from stressdsl.formats.tables.refusals import BadRow
from stressdsl.prosody.phones import Phone

PLACEHOLDER = "σ"  # a whole syllable, whose phones are not given
_SOUNDS = ("vowel", "consonant", "diphthong", "cluster")  # a description ends in one of these, or is a tone's
_CARRIERS = "atdnls"  # a diacritic means on any letter what it means on the first of these that takes it


@cache
def alphabet(name: str) -> dict[str, str]:
    """Each symbol of a bundled alphabet, with its IPA."""
    text = (Path(__file__).with_name("alphabets") / f"{name}.tsv").read_text(encoding="utf-8")
    entries = (line.partition("\t") for line in text.splitlines()[1:])
    return {symbol: unicodedata.normalize("NFD", ipa) for symbol, _, ipa in entries}


class Respelling:
    """Rewrites a table's own symbols as IPA, taking the longest symbol first."""

    def __init__(self, symbols: Mapping[str, str]):
        self.symbols = symbols
        longest_first = sorted(symbols, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)))

    @classmethod
    def of(cls, declared: Iterable[tuple[str, str] | str]) -> Respelling:
        """From the setting `phones`. Symbols that are declared singly outrank an alphabet's."""
        symbols: dict[str, str] = {}
        for entry in sorted(declared, key=lambda entry: not isinstance(entry, str)):
            if isinstance(entry, str):
                symbols |= alphabet(entry)
            else:
                symbol, ipa = (unicodedata.normalize("NFD", text) for text in entry)
                symbols[symbol] = ipa
        return cls(symbols)

    def __call__(self, text: str) -> str:
        if not self.symbols:
            return text
        return self._pattern.sub(lambda found: self.symbols[found[0]], text)


@cache
def _clts() -> tuple[dict[str, str], dict[str, str]]:
    """By symbol, its standard spelling and its description."""
    # Importing `linse.annotate` reads a file in the system's encoding, which fails on Windows.
    from linse.util import get_CLTS

    return get_CLTS()


def _standard(letter: str) -> str:
    """The usual IPA letter for a look-alike, such as ə for ǝ."""
    letter = alphabet("older-ipa").get(letter, letter)
    spelling = _clts()[0].get(letter, letter)
    return spelling if len(spelling) == 1 and letter in _descriptions() else letter


@cache
def _descriptions() -> dict[str, str]:
    """By symbol, a description such as `voiced bilabial nasal consonant`."""
    return {
        unicodedata.normalize("NFD", symbol): description
        for symbol, description in _clts()[1].items()
        # Its capitals and digits are guesses at other alphabets, which a table has to declare here.
        if description.endswith(_SOUNDS) and symbol[0].isalpha() and symbol == symbol.lower()
    }


@cache
def vowel_letters() -> str:
    described = _descriptions()
    letters = [symbol for symbol in described if len(symbol) == 1 and described[symbol].endswith("vowel")]
    older = [symbol for symbol, ipa in alphabet("older-ipa").items() if ipa[0] in letters]
    return "".join([*letters, *older, PLACEHOLDER])


@cache
def known_properties() -> frozenset[str]:
    return frozenset().union(*map(_properties, set(_descriptions().values())))


def _properties(description: str) -> frozenset[str]:
    return frozenset(description.split()) - {"from", "to"}


@cache
def _diacritics() -> frozenset[str]:
    used = {mark for symbol in _descriptions() for mark in symbol}
    return frozenset(mark for mark in used if unicodedata.category(mark) in ("Mn", "Lm", "Sk"))


@cache
def simple_phone(text: str) -> Phone:
    """One letter with its diacritics, decomposed. Raises BadRow if the inventory lacks any of them."""
    if text == PLACEHOLDER:
        return Phone(text, frozenset({"vowel"}))
    text = "".join(map(_standard, text))
    described = _descriptions()
    symbol = unicodedata.normalize("NFC", text).replace("g", "ɡ")
    if text in described:
        return Phone(symbol, _properties(described[text]))
    letter = next((one for one in text if one not in _diacritics()), text[0])
    if letter not in described:
        raise unknown_symbol(letter)
    properties = _properties(described[letter])
    for mark in text.replace(letter, "", 1):
        if mark not in _diacritics():
            raise unknown_symbol(mark)
        properties = _modified(properties, letter, mark)
    return Phone(symbol, properties)


def _modified(properties: frozenset[str], letter: str, mark: str) -> frozenset[str]:
    described = _descriptions()
    for carrier in letter + _CARRIERS:
        if marked := described.get(carrier + mark) or described.get(mark + carrier):
            plain = _properties(described[carrier])
            lost = plain - _properties(marked) if carrier == letter else frozenset()
            return (properties - lost) | (_properties(marked) - plain)
    return properties


def joined_phone(parts: list[Phone]) -> Phone:
    """An affricate, a diphthong or any other phone that is written with several letters."""
    symbol = "".join(part.symbol for part in parts)
    described = _descriptions().get(unicodedata.normalize("NFD", symbol).replace("ɡ", "g"), "")
    if described.endswith("consonant"):
        return Phone(symbol, _properties(described))
    return Phone(symbol, frozenset().union(*(part.properties for part in parts)))


def unknown_symbol(symbol: str) -> BadRow:
    shown = f"◌{symbol}" if unicodedata.combining(symbol[0]) else symbol
    name = "" if symbol.isascii() else f" ({unicodedata.name(symbol[0], 'a control character').lower()})"
    hint = f'Give its IPA in the table\'s settings, as in phones = {{ "{symbol}": ə }}.'
    if symbol == "?":
        hint = (
            "Saving IPA as Windows-1252 turns its letters into `?`: save the original again as UTF-8. "
            'If it is a glottal stop, set phones = { "?": ʔ }.'
        )
    elif symbol.isascii() and not symbol.islower():
        hint += " If the table is in SAMPA or X-SAMPA, set phones = xsampa."
        if symbol.isupper():
            hint += " If capitals show stress, put ˈ before the stressed syllable instead."
    return BadRow(f"the form has the symbol `{shown}`{name}, which is neither IPA nor a stress mark", hint)
