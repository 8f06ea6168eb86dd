"""Which of the library's patterns a few forms are nearest to, and which word to ask for next."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import product
from statistics import fmean

from stressdsl.analysis.solver.search import likeliest
from stressdsl.errors import StressError
from stressdsl.model import Model, Pattern
from stressdsl.model.catalogue import AttestedLanguage, Catalogue, KnownPattern, main_stress
from stressdsl.prosody.notation import stresses_of
from stressdsl.prosody.spaces import StressSpace
from stressdsl.prosody.syllables import BASIC_TYPES
from stressdsl.prosody.word import Word
from stressdsl.result import Result, Tables, attributes

MATCHES = 10
NEAR_WORDS, NEAR_SHARE = 10, 0.05  # a near pattern has no more extra mismatches than the greater of these
LONGEST, LONGEST_WITH_WEIGHT = 9, 5  # syllables in a word to elicit


@dataclass(frozen=True)
class Failure:
    """A word that a library pattern stresses otherwise than was observed."""

    word: str
    observed: tuple[str, ...]  # its commonest forms
    predicted: tuple[str, ...]  # empty if the pattern says nothing of the word


@dataclass(frozen=True)
class Match:
    """A library pattern, and how near it is to the observed forms."""

    pattern: str
    library: str  # the file to `use`
    mismatches: int
    failures: tuple[Failure, ...]
    languages: tuple[str, ...]  # the real ones that have it
    main_stress_only: bool  # their secondary stress was not reported, so it was not compared


@dataclass(frozen=True)
class Question:
    """The word to elicit next, to tell the nearest patterns apart."""

    word: str
    answers: Mapping[str, tuple[str, ...]]  # by form, the patterns that it would leave
    on_main_stress: Mapping[str, tuple[str, ...]]  # of those, the ones that would fit only in main stress


@dataclass(frozen=True)
class Identification(Result):
    """The library's patterns that are nearest to some observed forms."""

    matches: tuple[Match, ...]  # nearest first
    tied: int  # how many patterns are as near as the first
    elicit: Question | None  # None if no word tells those apart
    word_count: int
    may_lack_secondaries: bool  # no form has one, and they count as heard

    def tables(self) -> Tables:
        return {
            "matches": lambda: (
                attributes(one, "pattern", "library", "mismatches", "main_stress_only")
                | {"languages": "; ".join(one.languages)}
                for one in self.matches
            ),
            "failures": lambda: (
                {"pattern": match.pattern, "word": one.word}
                | {"observed": " ~ ".join(one.observed), "predicted": " ~ ".join(one.predicted)}
                for match in self.matches
                for one in match.failures
            ),
        }


def identify(
    model: Model,
    catalogue: Catalogue,
    pattern: str | None = None,
    *,
    top: int = MATCHES,
    near_only: bool = False,
) -> Identification:
    """The `top` library patterns nearest to this one, and any more that tie with the first.

    A word is a mismatch if a pattern gives none of its commonest forms. Languages whose secondary stress was
    not reported are compared on main stress alone. `near_only` leaves out the patterns that are far behind
    the first, which take most of the time.
    """
    space = model.space.with_syllables("to compare with the library's patterns")
    if top < 1:
        raise StressError("`top` must be at least 1")
    if pattern is None and len(model.patterns) != 1:
        raise StressError(
            f"there are {len(model.patterns):,} patterns, and one is needed", hint="Name it with --pattern."
        )
    given = model.patterns[0] if pattern is None else model.pattern(pattern)
    if not any(given.forms.values()):
        raise StressError(f"`{given.name}` has no forms to compare", given.span, "Check `words`.")
    observed = _observed(given, space)
    slack = max(NEAR_WORDS, NEAR_SHARE * len(observed)) if near_only else math.inf
    found = _nearest(observed, catalogue, space, top, slack)
    # Of those that are equally near, the ones with real languages come first, and the commonest of those.
    found.sort(key=lambda entry: (len(entry[0]), entry[1].main_stress_only, -len(entry[1].languages)))
    found = [entry for entry in found if len(entry[0]) <= len(found[0][0]) + slack]
    best = [one for failures, one in found if len(failures) == len(found[0][0])]
    tied = len({one.known for one in best})
    has_secondaries = any("2" in form for forms in given.forms.values() for form in forms)
    return Identification(
        tuple(one.match(failures) for failures, one in _without_repeats(found)[: max(top, tied)]),
        tied,
        _question(best, space),
        len(observed),
        space.gen.one_primary and space.gen.secondaries_heard and not has_secondaries,
    )


@dataclass(frozen=True)
class _Entry:
    """A library pattern, with those of its languages that are compared in the same way."""

    known: KnownPattern
    languages: tuple[AttestedLanguage, ...]
    main_stress_only: bool

    def forms(self, word: Word, space: StressSpace) -> tuple[str, ...]:
        """Its rule is what is compared, so a word that its languages happen to lack is no mismatch."""
        return self.compared(self.known.forms(word, space, complete=True))

    def compared(self, forms: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(main_stress, forms) if self.main_stress_only else forms))

    def fits(self, observed: str, own: Sequence[str], space: StressSpace) -> bool:
        """Whether an observed form is one of its own."""
        if not self.main_stress_only:
            return observed in own
        if space.gen.one_primary:
            return main_stress(observed) in own
        # With one level of stress, all that can be asked is that the main-stressed syllable be stressed.
        return any(
            all(observed[place] == "1" for place, mark in enumerate(form) if mark == "1") for form in own
        )

    def match(self, failures: tuple[Failure, ...]) -> Match:
        names = tuple(language.name for language in self.languages)
        return Match(
            self.known.name, self.known.library, len(failures), failures, names, self.main_stress_only
        )


def _entries(known: KnownPattern) -> Iterator[_Entry]:
    unreported = tuple(language for language in known.languages if language.main_stress_only)
    reported = tuple(language for language in known.languages if not language.main_stress_only)
    if reported or not unreported:
        yield _Entry(known, reported, False)
    if unreported:
        yield _Entry(known, unreported, True)


_Found = list[tuple[tuple[Failure, ...], _Entry]]


def _without_repeats(found: _Found) -> _Found:
    """A pattern is listed once where ignoring secondary stress brings it no nearer."""
    merged: dict[tuple[KnownPattern, int], tuple[tuple[Failure, ...], _Entry]] = {}
    for failures, entry in found:
        key = entry.known, len(failures)
        if key in merged:
            failures, first = merged[key]
            entry = replace(first, languages=entry.known.languages)
        merged[key] = failures, entry
    return list(merged.values())


_Observed = list[tuple[Word, tuple[str, ...]]]  # each word with its commonest forms


def _observed(given: Pattern, space: StressSpace) -> _Observed:
    """The library's patterns go by weight, which the words of a model about phones need not keep."""
    if not (given.items.shapes and any(word.is_transcribed for word in space.inputs)):
        return [
            (space.word(word), (*likeliest(forms.items()),)) for word, forms in given.forms.items() if forms
        ]
    counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for shape, form, count in zip(given.items.shapes, given.items.forms, given.items.counts, strict=True):
        if form:
            counts[shape][space.gen.heard(form)] += count
    return [
        (Word.of_letters(shape, space.types), (*likeliest(own.items()),)) for shape, own in counts.items()
    ]


class _Trial:
    """One library pattern, compared with the observed forms a group of words at a time."""

    def __init__(self, known: KnownPattern, respelled: Sequence[Word], space: StressSpace):
        self._groups, self._space = known.rule_in_groups(respelled, space), space
        # For each entry, the places of the words that it fails on so far, with what it gives them.
        self._failed: list[tuple[_Entry, dict[int, tuple[str, ...]]]] = [(one, {}) for one in _entries(known)]

    @property
    def mismatches(self) -> int:
        return min(len(failed) for _, failed in self._failed)

    def go_past(self, most: int, observed: _Observed) -> bool:
        """Goes on until it has more mismatches than that. False if the words ran out first."""
        for group, forms in self._groups:
            for entry, failed in self._failed:
                own, distinct = entry.compared(forms), {observed[place][1] for place in group}
                wrong = {
                    seen
                    for seen in distinct
                    if not any(entry.fits(stresses_of(form), own, self._space) for form in seen)
                }
                failed.update((place, own) for place in group if observed[place][1] in wrong)
            if self.mismatches > most:
                return True
        return False

    def found(self, observed: _Observed) -> _Found:
        return [
            (tuple(Failure(observed[n][0].name, observed[n][1], failed[n]) for n in sorted(failed)), entry)
            for entry, failed in self._failed
        ]


def _nearest(observed: _Observed, catalogue: Catalogue, space: StressSpace, top: int, slack: float) -> _Found:
    """At least the `top` nearest, with any that tie, of those that are within `slack` of the first.

    The one that is nearest so far is always tried next.
    """
    respelled: dict[Hashable, list[Word]] = {}
    trials = []
    for known in catalogue:
        if (types := tuple(known.recipe.space.types.items())) not in respelled:
            respelled[types] = [known.respelled(word) for word, _ in observed]
        trials.append(_Trial(known, respelled[types], space))
    waiting = [(0, number) for number in range(len(trials))]
    finished: list[int] = []
    while waiting and (len(finished) < top or waiting[0][0] <= trials[finished[-1]].mismatches):
        least, number = heappop(waiting)
        if finished and least > trials[finished[0]].mismatches + slack:
            break
        if trials[number].go_past(least, observed):
            heappush(waiting, (trials[number].mismatches, number))
        else:
            finished.append(number)
    return [one for number in sorted(finished) for one in trials[number].found(observed)]


def _words() -> Iterator[str]:
    """From the shortest, and then the lightest."""
    for length in range(2, LONGEST + 1):
        spellings = map("".join, product(BASIC_TYPES, repeat=length))
        most = length if length <= LONGEST_WITH_WEIGHT else 1
        yield from sorted((w for w in spellings if w.count("H") <= most), key=lambda word: word.count("H"))


def _question(best: Sequence[_Entry], space: StressSpace) -> Question | None:
    """The first word after which the fewest patterns can be expected to remain."""
    found, fewest = None, float(len(best) ** 2)
    for word in (Word.of_letters(letters, BASIC_TYPES) for letters in _words()):
        if fewest <= len(best):
            break
        own = [(one, one.forms(word, space)) for one in best]
        left = {
            answer: [one for one, forms in own if one.fits(answer, forms, space)]
            for answer in dict.fromkeys(form for _, forms in own for form in forms)
        }
        silent = sum(not forms for _, forms in own)  # no answer rules these out
        remaining = silent * len(best) + sum(
            fmean(len(left[form]) + silent for form in forms) for _, forms in own if forms
        )
        if remaining < fewest:
            found, fewest = _asking(word, left), remaining
    return found


def _asking(word: Word, left: Mapping[str, Sequence[_Entry]]) -> Question:
    answers, on_main_stress = {}, {}
    for form, entries in left.items():
        patterns = dict.fromkeys(one.known for one in entries)
        in_full = {one.known for one in entries if not one.main_stress_only}
        answers[form] = tuple(one.name for one in patterns)
        on_main_stress[form] = tuple(one.name for one in patterns if one not in in_full)
    return Question(word.name, answers, on_main_stress)
