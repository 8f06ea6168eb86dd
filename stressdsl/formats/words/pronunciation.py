"""A transcription as it was read: its syllables, their phones, and its morphemes."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from stressdsl.formats.words.syllabification import Syllabification
from stressdsl.formats.words.tokens import Sound, Token, tied
from stressdsl.prosody.phones import HEAVY_IF, Phone, Segments


class Piece(NamedTuple):
    """A few letters of a transcription, read once however many words have them."""

    tokens: tuple[Token, ...]
    kinds: str  # a code for each token, which is the same for any that divide a word alike


class Stretch:
    """One or more whole syllables. Words that share a syllable between two dots share its stretch."""

    __slots__ = ("_syllables", "division", "form", "pieces", "shapes")

    def __init__(self, pieces: Sequence[Piece], division: Syllabification):
        self.pieces, self.division, self.form, self.shapes = pieces, division, division.form, division.shapes
        self._syllables: tuple[Segments, ...] = ()

    @property
    def sounds(self) -> list[Sound]:
        return [token for piece in self.pieces for token in piece.tokens if not isinstance(token, str)]

    @property
    def syllables(self) -> tuple[Segments, ...]:
        if not self._syllables:
            phones, cuts = tuple([sound.phone for sound in self.sounds]), self.division.cuts
            next_onsets = [*(one.onset for one in cuts[1:]), len(phones)]
            self._syllables = tuple(
                _segments(
                    phones[onset:nucleus], phones[nucleus:coda], phones[coda:end], shape, end > following
                )
                for (onset, nucleus, coda, end), shape, following in zip(
                    cuts, self.shapes, next_onsets, strict=True
                )
            )
        return self._syllables


@cache
def _segments(
    onset: tuple[Phone, ...],
    nucleus: tuple[Phone, ...],
    coda: tuple[Phone, ...],
    shape: int,
    shares_coda: bool,
) -> Segments:
    """Equal syllables are one object."""
    named = frozenset(name for bit, name in enumerate(HEAVY_IF) if shape >> bit & 1)
    return Segments(onset, nucleus, coda, named, shares_coda)


class Transcription(NamedTuple):
    """One pronunciation. If it has morpheme boundaries, it is a single stretch."""

    stretches: Sequence[Stretch]
    form: str  # a digit for each syllable
    shapes: tuple[int, ...]  # for each, what could make it heavy

    @property
    def syllables(self) -> tuple[Segments, ...]:
        return tuple(chain.from_iterable([stretch.syllables for stretch in self.stretches]))

    @property
    def phones(self) -> tuple[Phone, ...]:
        return tuple(sound.phone for stretch in self.stretches for sound in stretch.sounds)

    @property
    def boundaries(self) -> tuple[int, ...]:
        """Where each morpheme after the first begins, counted in phones."""
        return self.stretches[0].division.boundaries

    @property
    def morphemes(self) -> tuple[str, ...]:
        """The phones of each."""
        symbols = [phone.symbol for phone in self.phones]
        return tuple(
            "".join(symbols[start:end]) for start, end in pairwise([0, *self.boundaries, len(symbols)])
        )

    @property
    def morpheme_of_syllables(self) -> tuple[int, ...]:
        """For each syllable, the place of the morpheme that holds its nucleus."""
        if not self.boundaries:
            return (0,) * len(self.form)
        return tuple(bisect_right(self.boundaries, cuts.nucleus) for cuts in self.stretches[0].division.cuts)

    @property
    def morpheme_lengths(self) -> list[int]:
        """How many syllables each morpheme has."""
        return list(map(self.morpheme_of_syllables.count, range(len(self.boundaries) + 1)))

    def text(self) -> str:
        """In IPA with every syllable break and no stress, which reads back as the same syllables."""
        boundaries, place, written = self.boundaries, 0, []
        for syllable in self.syllables:
            places = enumerate(syllable.phones, place)
            written.append("".join("-" * (at in boundaries) + tied(phone.symbol) for at, phone in places))
            place += len(syllable.phones)
        return ".".join(written)
