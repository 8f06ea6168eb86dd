"""What a theory can generate, asked one pattern at a time and without listing its typology."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from stressdsl.analysis.frameworks import Ranked, framework_named
from stressdsl.analysis.solver.search import Pairs
from stressdsl.analysis.typology.parallel import ParallelLanguages
from stressdsl.analysis.typology.serial import SerialLanguages
from stressdsl.errors import StressError
from stressdsl.prosody.spaces import Space

WantedForms = Mapping[str, Collection[str]]  # by the word's name. A word with none is left open


class Theory:
    """A space's GEN and constraints under `ot` or `hg`, whether parallel or serial, counting or directional.

    What it works out for one pattern is kept for the next, so ask one theory about many patterns.
    """

    def __init__(self, space: Space, framework: str = "ot", fixed: Pairs = ()):
        """`fixed` are pairs of constraints, by place, of which the first is always the higher."""
        space.refuse_if_underlying_is_hidden("saying what a theory generates")
        self.space, self._name = space, framework
        self.framework = framework_named(framework, space, fixed)

    @cached_property
    def search(self) -> ParallelLanguages | SerialLanguages:
        return (SerialLanguages if self.space.is_serial else ParallelLanguages)(self.space, self.framework)

    def with_constraints(self, kept: Sequence[int]) -> Theory:
        """With only the constraints at these places. Nothing is compiled again.

        A fixed ranking holds through the constraints that are left out.
        """
        pairs = set(self.framework.fixed)
        for dropped in set(range(self.framework.constraints)).difference(kept):
            highers = [higher for higher, lower in pairs if lower == dropped]
            pairs |= {(one, lower) for higher, lower in pairs if higher == dropped for one in highers}
        places = {constraint: place for place, constraint in enumerate(kept)}
        fixed = sorted((places[one], places[other]) for one, other in pairs if places.keys() >= {one, other})
        return Theory(self.space.with_constraints(kept), self._name, fixed)

    def gives(self, forms: WantedForms) -> bool:
        """Whether some grammar gives these words exactly these overt forms. Several forms have to tie."""
        return next(self._giving(forms), None) is not None

    def ranking_count(self, forms: WantedForms) -> int | None:
        """How many total rankings do, whatever the hidden structure; None if counting takes too long."""
        if not isinstance(self.framework, Ranked):
            raise StressError("rankings are counted in ot, and not in hg")
        total = 0
        for conditions in self._giving(forms):
            if (count := conditions.ranking_count()) is None:
                return None
            total += count
        return total

    def _giving(self, forms: WantedForms) -> Iterator[Any]:
        space = self.space
        by_number = {space.numbers[word]: own for word, own in forms.items() if own}
        if any(space.why_invalid(word, form) for word, own in by_number.items() for form in own):
            return iter(())
        return self.search.giving(by_number)
