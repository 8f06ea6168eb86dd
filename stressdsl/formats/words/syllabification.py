"""Dividing a word's sounds into syllables, and each syllable into its onset, nucleus and coda."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from stressdsl.formats.tables.refusals import BadRow
from stressdsl.formats.words.tokens import BOUNDARY, BREAK, NOTATIONS, PRIMARY, Sound, Token
from stressdsl.prosody.phones import ALL, DOUBLED

LONG, DIPHTHONG, CLOSED = 1, 2, 4  # the bits of a syllable's shape, in the order of HEAVY_IF


class VowelSequence(BadRow):
    """Vowels that could be one nucleus or two."""

    def __init__(self, vowels: str):
        super().__init__(
            "the form has vowels that could be one syllable or two",
            "Put a dot between them if they are two syllables, or list them in `diphthongs` if they are one.",
        )
        self.vowels = vowels


class Cuts(NamedTuple):
    """Where a syllable's onset, nucleus and coda begin, and where it ends, counted in sounds."""

    onset: int
    nucleus: int
    coda: int
    end: int


class Syllabification(NamedTuple):
    """A word's syllables. Words whose sounds are of the same kinds share one."""

    form: str  # a digit for each syllable
    shapes: tuple[int, ...]  # for each, what could make it heavy
    cuts: tuple[Cuts, ...]
    boundaries: tuple[int, ...]  # where each morpheme after the first begins, counted in sounds
    uses_onset_rule: bool  # some cluster between vowels was divided by rule


@dataclass(frozen=True)
class Syllabifier:
    """The habits of one column of transcriptions, and what the user states of its language."""

    is_divided: bool  # the column writes its syllable breaks
    marks_begin_syllables: bool  # or else they stand before the vowel, as eSpeak has them
    accents_are_stress: bool
    joins_diphthongs: bool  # a diphthong is written as one phone, so other vowels in a row are two
    diphthongs: frozenset[str] | None
    onsets: frozenset[str]

    def divide(self, tokens: Sequence[Token]) -> Syllabification:
        """Raises BadRow if the sounds cannot be divided in just one way."""
        plain = [token for token in tokens if token != BOUNDARY]
        sounds, breaks, marked = self._sounds(plain)
        cuts: list[Cuts] = []
        uses_onset_rule = False
        for start, end in pairwise([0, *breaks, len(sounds)]):
            nuclei = self._nuclei(sounds, start, end, marked, has_breaks=BREAK in plain)
            onsets = [start]
            for (_, cluster_start), (cluster_end, _) in pairwise(nuclei):
                onsets.append(cluster_end - self._onset_size(sounds[cluster_start:cluster_end]))
                uses_onset_rule |= cluster_end - cluster_start > 1
            for onset, (nucleus, coda), next_onset in zip(onsets, nuclei, [*onsets[1:], end], strict=True):
                while coda < next_onset and sounds[coda].glide:
                    coda += 1
                cuts.append(Cuts(onset, nucleus, coda, next_onset))
        cuts = _closed_by_geminates(cuts, sounds)
        return Syllabification(
            "".join(_stress(sounds[one.nucleus : one.coda]) for one in cuts),
            tuple(_shape(sounds, one) for one in cuts),
            tuple(cuts),
            _boundaries(tokens),
            uses_onset_rule,
        )

    def _sounds(self, tokens: Sequence[Token]) -> tuple[list[Sound], list[int], set[int]]:
        """The sounds, with each stress mark moved to its vowel.

        Also returns the places of the written syllable breaks, and those of the vowels that took a mark.
        """
        sounds: list[Sound] = []
        breaks: list[int] = []
        marked: set[int] = set()
        mark, has_vowel = "", False
        for place, token in enumerate(tokens):
            if isinstance(token, Sound):
                if token.vowel:
                    if mark:
                        marked.add(len(sounds))
                    if mark or not self.accents_are_stress:
                        token = token._replace(stress=mark)
                    mark, has_vowel = "", True
                sounds.append(token)
                continue
            if mark and token != BREAK:
                raise BadRow("the form has two stress marks on one syllable", NOTATIONS)
            if token == BREAK or (has_vowel and self._mark_divides(tokens, place)):
                breaks.append(len(sounds))
                has_vowel = False
            if token != BREAK:
                mark = "1" if token == PRIMARY else "2"
        if mark:
            raise BadRow("the form has a stress mark with no vowel after it", NOTATIONS)
        return sounds, breaks, marked

    def _mark_divides(self, tokens: Sequence[Token], place: int) -> bool:
        """Between a consonant and a vowel, a mark may only be standing before its vowel."""
        around = [isinstance(token, Sound) and token.vowel for token in tokens[place - 1 : place + 2]]
        return around != [False, False, True] or self.marks_begin_syllables

    def _nuclei(
        self, sounds: Sequence[Sound], start: int, end: int, marked: set[int], *, has_breaks: bool
    ) -> list[tuple[int, int]]:
        """Where each nucleus starts and ends, in a stretch that has no written break."""
        runs: list[tuple[int, int]] = []
        for place in range(start, end):
            if not sounds[place].vowel:
                continue
            follows_vowel = bool(runs) and runs[-1][1] == place
            if follows_vowel and not (sounds[place].alone or sounds[place - 1].alone):
                runs[-1] = runs[-1][0], place + 1
            else:
                runs.append((place, place + 1))
        if not runs:
            raise BadRow("the form has a syllable with no vowel or syllabic consonant", NOTATIONS)
        # A table may leave out the dot before a syllable that has a stress mark.
        if self.is_divided and all(first in marked for first, _ in runs[1:]):
            return runs
        if self.is_divided and has_breaks:
            raise BadRow(
                "the form has two vowels or syllabic consonants with no syllable boundary between them",
                "Put a dot between syllables.",
            )
        return [nucleus for first, last in runs for nucleus in self._split_vowels(sounds, first, last)]

    def _split_vowels(self, sounds: Sequence[Sound], start: int, end: int) -> list[tuple[int, int]]:
        """Takes the longest diphthong first, from the left."""
        if self.diphthongs is None and end - start > 1 and not self.joins_diphthongs:
            raise VowelSequence(sounds[start].name + sounds[start + 1].name)
        nuclei = []
        while start < end:
            stop = end
            while stop > start + 1 and not self._is_diphthong([one.name for one in sounds[start:stop]]):
                stop -= 1
            nuclei.append((start, stop))
            start = stop
        return nuclei

    def _is_diphthong(self, vowels: Sequence[str]) -> bool:
        listed = self.diphthongs or ()
        is_doubled = len(vowels) == 2 and vowels[0] == vowels[1]
        return ALL in listed or "".join(vowels) in listed or (is_doubled and DOUBLED in listed)

    def _onset_size(self, cluster: Sequence[Sound]) -> int:
        """How many of the sounds between two nuclei begin the second syllable.

        That is the longest listed onset, or else the last consonant. Glides after either go with it.
        """
        consonants = len(cluster)
        while consonants and cluster[consonants - 1].glide:
            consonants -= 1
        if not consonants:
            return min(len(cluster), 1)
        for start in range(consonants - 1) if self.onsets else ():
            names = [sound.name for sound in cluster[start:]]
            if "".join(names) in self.onsets or "".join(names[: consonants - start]) in self.onsets:
                return len(cluster) - start
        return len(cluster) - consonants + 1


def _closed_by_geminates(cuts: list[Cuts], sounds: Sequence[Sound]) -> list[Cuts]:
    """A long consonant that begins a syllable also closes an open syllable before it."""
    closed = []
    for own, following in pairwise(cuts):
        has_geminate = following.onset < following.nucleus and sounds[following.onset].long
        closed.append(own._replace(end=own.end + 1) if has_geminate and own.coda == own.end else own)
    return [*closed, cuts[-1]]


def _stress(nucleus: Sequence[Sound]) -> str:
    return next((sound.stress for sound in nucleus if sound.stress), "0")


def _shape(sounds: Sequence[Sound], cuts: Cuts) -> int:
    nucleus = sounds[cuts.nucleus : cuts.coda]
    shape = CLOSED if cuts.coda < cuts.end else 0
    for sound in nucleus:
        shape |= (LONG if sound.long else 0) | (DIPHTHONG if sound.diphthong else 0)
    for before, sound in pairwise(nucleus):
        shape |= LONG if sound.name == before.name and not sound.glide else DIPHTHONG
    return shape


def _boundaries(tokens: Sequence[Token]) -> tuple[int, ...]:
    """A hyphen at the edge of the word, as after a stem, parts nothing."""
    places, sounds = [], 0
    for token in tokens:
        if token == BOUNDARY:
            places.append(sounds)
        sounds += isinstance(token, Sound)
    return tuple(place for place in dict.fromkeys(places) if 0 < place < sounds)
