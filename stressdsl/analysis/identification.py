"""Which of the library's patterns a few forms are nearest to, and which word to ask for next."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from stressdsl.analysis.solver.search import likeliest
from stressdsl.errors import StressError
from stressdsl.model import Model, Pattern
from stressdsl.model.catalogue import Catalogue, KnownPattern
from stressdsl.prosody.notation import stresses_of
from stressdsl.prosody.spaces import StressSpace
from stressdsl.prosody.syllables import BASIC_TYPES
from stressdsl.prosody.word import Word
from stressdsl.result import Result, Tables, attributes

MATCHES = 10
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


@dataclass(frozen=True)
class Question:
    """The word to elicit next, to tell the nearest patterns apart."""

    word: str
    answers: Mapping[str, tuple[str, ...]]  # by form, the patterns that it would leave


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
            "matches": lambda: (attributes(one, "pattern", "library", "mismatches") for one in self.matches),
            "failures": lambda: (
                {"pattern": match.pattern, "word": one.word}
                | {"observed": " ~ ".join(one.observed), "predicted": " ~ ".join(one.predicted)}
                for match in self.matches
                for one in match.failures
            ),
        }


def identify(
    model: Model, catalogue: Catalogue, pattern: str | None = None, *, top: int = MATCHES
) -> Identification:
    """The `top` library patterns nearest to this one, and any more that tie with the first.

    A word is a mismatch if a pattern gives none of its commonest forms.
    """
    space = model.space.with_syllables("to compare with the library's patterns")
    if top < 1:
        raise StressError("`top` must be at least 1")
    if pattern is None and len(model.patterns) != 1:
        raise StressError(
            f"there are {len(model.patterns):,} patterns, and one is needed", hint="Name it with --pattern."
        )
    given = model.patterns[0] if pattern is None else model.pattern(pattern)
    found = [(tuple(_failures(given, one, space)), one) for one in catalogue]
    found.sort(key=lambda entry: len(entry[0]))
    best = [one for failures, one in found if len(failures) == len(found[0][0])]
    has_secondaries = any("2" in form for forms in given.forms.values() for form in forms)
    return Identification(
        tuple(
            Match(one.name, one.library, len(failures), failures)
            for failures, one in found[: max(top, len(best))]
        ),
        len(best),
        _question(best, space),
        len(given.forms),
        space.gen.one_primary and space.gen.secondaries_heard and not has_secondaries,
    )


def _failures(given: Pattern, known: KnownPattern, space: StressSpace) -> Iterator[Failure]:
    for word, forms in given.forms.items():
        observed, predicted = likeliest(forms.items()), known.forms(space.word(word), space)
        if predicted.keys().isdisjoint(map(stresses_of, observed)):
            yield Failure(word, tuple(observed), tuple(predicted))


def _words() -> Iterator[str]:
    """From the shortest, and then the lightest."""
    for length in range(2, LONGEST + 1):
        spellings = map("".join, product(BASIC_TYPES, repeat=length))
        most = length if length <= LONGEST_WITH_WEIGHT else 1
        yield from sorted((w for w in spellings if w.count("H") <= most), key=lambda word: word.count("H"))


def _question(best: Sequence[KnownPattern], space: StressSpace) -> Question | None:
    """The first word after which the fewest patterns can be expected to remain."""
    found, fewest = None, len(best) ** 2
    for word in (Word.of_letters(letters, BASIC_TYPES) for letters in _words()):
        if fewest == len(best):
            break
        answers: dict[str, list[str]] = {}
        for one in best:
            answers.setdefault(" ~ ".join(one.forms(word, space)), []).append(one.name)
        silent = len(answers.pop("", []))  # no answer rules these out
        remaining = sum(len(names) * (len(names) + silent) for names in answers.values()) + silent * len(best)
        if remaining < fewest:
            found, fewest = (
                Question(word.name, {form: tuple(names) for form, names in answers.items()}),
                remaining,
            )
    return found
