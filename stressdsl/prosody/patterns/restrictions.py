"""The conditions under which a step of a pattern applies."""

from __future__ import annotations

from dataclasses import dataclass

from stressdsl.prosody.constraints.matching import stretches
from stressdsl.prosody.constraints.sequences import Sequence
from stressdsl.prosody.patterns.steps import Draft


@dataclass(frozen=True)
class Matching:
    """`when [...] or [...]`, which asks that some sequence match; or `unless`, which asks that none does."""

    sequences: tuple[Sequence, ...]
    wanted: bool

    def holds(self, draft: Draft) -> bool:
        """Sequences see the whole word as it stands, with any extrametrical syllables."""
        syllables = draft.syllables()
        return any(stretches(sequence, syllables) for sequence in self.sequences) == self.wanted
