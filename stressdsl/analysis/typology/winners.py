"""From a winning violation vector back to the candidates that have it."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from stressdsl import limits
from stressdsl.array_types import Array
from stressdsl.errors import StressError
from stressdsl.lattice.paths import BestPaths, forms_of
from stressdsl.lattice.trellis import exact_product
from stressdsl.prosody.spaces import Space

PARSES_KEPT = 10
FEWER = "Use fewer constraints, or fewer or shorter words."


class TooLargeToList(StressError):
    """The typology is past a limit, and cannot be listed."""


class Winner(NamedTuple):
    """The candidates of a word that share the winning violations."""

    forms: tuple[str, ...]  # several are a tie
    parses: tuple[str, ...]  # the first few
    parse_count: int


def check_tie_count(forms: int, word: str) -> None:
    if forms > limits.TIED_FORMS:
        raise TooLargeToList(
            f"more than {limits.TIED_FORMS:,} forms of {word} tie in one language",
            hint="Add constraints that tell them apart, or use shorter words.",
        )


def most_languages(space: Space) -> int:
    return min(limits.LANGUAGES, limits.TYPOLOGY_CELLS // len(space.words))


def check_language_count(languages: int, space: Space, word: int | None = None) -> None:
    """`word` is the one that the search has come to, if it goes word by word."""
    if languages > (most := most_languages(space)):
        what = "ways of deriving its languages" if space.is_serial else "languages"
        problem = f"the typology has more than {most:,} {what}, which is the limit"
        raise TooLargeToList(
            problem + ("" if word is None else f", by the word {space.words[word]}"), hint=FEWER
        )


class BestCandidates:
    """Of one word, under whole weights."""

    def __init__(self, space: Space, vectors: Array, word: int, weights: Array):
        self._space, self._word = space, word
        arcs = space.lattices.arcs_of(word)
        costs = exact_product(vectors[space.lattices.kind[arcs.start : arcs.stop]], weights)
        self._paths = BestPaths(space.lattices, word, costs.tolist())

    def forms(self, most: int) -> list[str]:
        spelled = islice(forms_of(self._space.lattices, self._word, self._paths.arcs), most)
        return [self._space.decode(self._word, labels) for labels in spelled]

    def parses(self, most: int) -> tuple[str, ...]:
        return tuple(self._space.parse(self._word, path) for path in islice(self._paths, most))

    def winner(self) -> Winner:
        forms = self.forms(limits.TIED_FORMS + 1)
        check_tie_count(len(forms), self._space.words[self._word])
        return Winner(tuple(forms), self.parses(PARSES_KEPT), self._paths.count)
