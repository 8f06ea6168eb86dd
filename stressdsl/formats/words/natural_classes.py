"""What a name in a list such as `{a, nasal, AA}` stands for."""

from __future__ import annotations

import unicodedata
from functools import cache
from typing import NamedTuple

from stressdsl.errors import StressError, suggest
from stressdsl.formats.tables.refusals import BadRow
from stressdsl.formats.words.inventory import alphabet, known_properties
from stressdsl.formats.words.tokens import Sound, ipa_tokens


class Members(NamedTuple):
    """The phones that a name covers."""

    symbols: frozenset[str]
    properties: frozenset[frozenset[str]]  # a phone needs all of one such set


@cache
def class_names() -> list[str]:
    """The textbook's classes, and then the properties that describe the phones of the IPA."""
    return [*alphabet("natural-classes"), *sorted(known_properties() - alphabet("natural-classes").keys())]


def natural_class(name: str) -> Members | None:
    """None if there is no class or property of that name."""
    if len(name) < 3 or name.lower() not in class_names():
        return None
    entries = [
        frozenset(one.split("+"))
        for one in alphabet("natural-classes").get(name.lower(), name.lower()).split()
    ]
    properties = frozenset(entry for entry in entries if entry <= known_properties())
    return Members(frozenset().union(*set(entries) - properties), properties)


def symbol_of(name: str) -> str:
    """The standard IPA for a phone in IPA or ARPAbet, or for several that could share a syllable's part."""
    ipa = alphabet("arpabet").get(name) or unicodedata.normalize("NFD", name)
    try:
        tokens = ipa_tokens(ipa)
    except BadRow:
        tokens = ()
    sounds = [token for token in tokens if isinstance(token, Sound)]
    has_consonant = any(
        not one.vowel and "approximant" not in one.phone.properties and not one.glide for one in sounds
    )
    is_mixed = any(one.vowel for one in sounds) and (has_consonant or not sounds[0].vowel or len(sounds) > 3)
    if not sounds or len(sounds) < len(tokens) or is_mixed:
        raise StressError(
            f"`{name}` is neither a phone nor a kind of phone",
            hint=suggest(name, class_names())
            or "Write a phone in IPA or ARPAbet, or a kind such as nasal or low.",
        )
    return "".join(sound.phone.symbol for sound in sounds)
