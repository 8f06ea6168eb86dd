"""What a theory can generate, asked one pattern at a time and without listing its typology."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property

from stressdsl.analysis.frameworks import Ranked, framework_named
from stressdsl.analysis.proofs.prover import Prover
from stressdsl.analysis.solver.search import Pairs
from stressdsl.analysis.typology.parallel import ParallelLanguages
from stressdsl.analysis.typology.serial import SerialLanguages
from stressdsl.errors import StressError
from stressdsl.model.catalogue import main_stress
from stressdsl.prosody.spaces import Space
from stressdsl.stopping import check_stop

WantedForms = Mapping[str, Collection[str]]  # by the word's name. A word with none is left open


class Theory:
    """A space's GEN and constraints under `ot` or `hg`, whether parallel or serial, counting or directional.

    What it works out for one pattern is kept for the next, so ask one theory about many patterns.
    """

    def __init__(
        self, space: Space, framework: str = "ot", fixed: Pairs = (), tick: Callable[[], None] = check_stop
    ):
        """`fixed` are pairs of constraints, by place, of which the first is always the higher.

        Long work calls `tick` often, which can end it by raising an exception.
        """
        space.refuse_if_underlying_is_hidden("saying what a theory generates")
        self.space, self._name = space, framework
        self.framework = framework_named(framework, space, fixed, tick)
        self.everything = (1 << self.framework.constraints) - 1  # the subset that has every constraint

    @cached_property
    def search(self) -> ParallelLanguages | SerialLanguages:
        return (SerialLanguages if self.space.is_serial else ParallelLanguages)(self.space, self.framework)

    @cached_property
    def grammar_count(self) -> int | None:
        """How many total rankings there are. None in HG, and if counting them takes too long."""
        return self.framework.all_grammars().ranking_count() if isinstance(self.framework, Ranked) else None

    def with_constraints(self, kept: Sequence[int]) -> Theory:
        """With only the constraints at these places. Nothing is compiled again.

        A fixed ranking holds through the constraints that are left out.
        """
        pairs, places = self.framework.all_fixed, {constraint: place for place, constraint in enumerate(kept)}
        fixed = sorted((places[one], places[other]) for one, other in pairs if places.keys() >= {one, other})
        return Theory(self.space.with_constraints(kept), self._name, fixed, self.framework.tick)

    def prover(self, forms: WantedForms, main_only: bool = False) -> Prover | None:
        """For asking which subsets of the constraints give these forms. None if GEN lacks one of them."""
        if (by_number := self._by_number(forms, main_only)) is None:
            return None
        space, lengths = self.space, self.space.compile().lengths
        wanted = {
            word: [space.encode(word, form) for form in by_number[word]]
            for word in sorted(by_number, key=lambda word: lengths[word])
        }
        return Prover(space, self.framework, wanted, main_only)

    def gives(self, forms: WantedForms, main_only: bool = False) -> bool:
        """Whether some grammar gives these words exactly these overt forms. Several forms have to tie.

        With `main_only`, secondary stress is ignored.
        """
        prover = self.prover(forms, main_only)
        return prover is not None and prover.ask(self.everything).gives

    def ranking_count(self, forms: WantedForms, main_only: bool = False) -> int | None:
        """How many total rankings do, whatever the hidden structure; None if counting takes too long."""
        if not isinstance(self.framework, Ranked):
            raise StressError("rankings are counted in ot, and not in hg")
        total, by_number = 0, self._by_number(forms, main_only)
        for conditions in () if by_number is None else self.search.giving(by_number, main_only):
            self.framework.tick()
            if (count := conditions.ranking_count()) is None:
                return None
            total += count
        return total

    def _by_number(self, forms: WantedForms, main_only: bool) -> dict[int, list[str]] | None:
        """Each word's forms as they are compared, or None if one of them is plainly no candidate."""
        space, compared = self.space, main_stress if main_only else str
        found = {space.numbers[word]: sorted(set(map(compared, own))) for word, own in forms.items() if own}
        # Main stress alone need not be a whole candidate, so only its length and weights are checked.
        why_not = space.with_syllables().why_no_syllables if main_only else space.why_invalid
        return None if any(why_not(word, form) for word, own in found.items() for form in own) else found
