"""What the engine is asked to do, in numbers alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from stressdsl.array_types import Floats
from stressdsl.lattice.lattices import Labels

GrammarKind = Literal["maxent", "noisy_hg", "stochastic_ot"]
Update = Literal["sga", "gla", "magri", "winnow", "batch", "edcd"]
Interpretation = Literal["sampled", "best", "resampled"]
Action = Literal["shift left", "shift right", "random", "random unstressed", "drop", "reparse"]

# For each word, its overt forms with their probabilities, likeliest first.
EncodedPattern = tuple[tuple[tuple[Labels, float], ...], ...]


@dataclass(frozen=True)
class Start:
    """A normal distribution whose negative draws are drawn again, or reflected if `folded`."""

    mean: float
    sd: float = 0.0
    folded: bool = False


@dataclass(frozen=True)
class UniformStart(Start):
    least: float = 0.0
    most: float = 0.0

    @classmethod
    def between(cls, least: float, most: float) -> UniformStart:
        return cls((least + most) / 2, (most - least) / 12**0.5, False, least, most)

    def at(self, quantiles: Floats) -> Floats:
        return self.least + (self.most - self.least) * quantiles


@dataclass(frozen=True)
class Learner:
    """How a learner starts, chooses its forms and updates its weights."""

    rates: tuple[float, ...]  # by constraint
    starts: tuple[Start, ...]  # by constraint
    data: int = 1000
    grammar: GrammarKind = "maxent"
    update: Update = "sga"
    parse: Interpretation = "sampled"
    noise: float = 2.0
    samples: int = 200  # evaluations per word that estimate a noisy grammar's probabilities
    criterion: float | None = None
    # Constraints by place, the higher first. Each is the lower of its pairs before it is the higher of any.
    fixed_rankings: tuple[tuple[int, int], ...] = ()

    @property
    def follows_serial_gradient(self) -> bool:
        """Whether a serial update looks at whole derivations, and not only at the step where two part."""
        return self.grammar == "maxent" and self.update in ("sga", "winnow")


@dataclass(frozen=True)
class Mishearing:
    """A rule of the channel. Bit i of a mask belongs to slot i of the sequence it looks for."""

    accepts: tuple[tuple[int, ...], ...]  # by letter and label, the slots that match
    optional: int
    repeats: int
    slots: int
    at_start: bool
    at_end: bool
    action: Action
    probability: float


@dataclass(frozen=True)
class Chains:
    """How generations of learners teach one another."""

    generations: int = 10
    population: int = 1
    teachers: int = 1  # drawn from the generation before, for each learner
    mutual: bool = False  # two agents who keep their grammars and teach each other
    errors: bool = True  # without them, a learner is only classified, which is quicker


@dataclass(frozen=True)
class WeightedTeacher:
    """A teacher that speaks by a grammar of its own."""

    weights: tuple[float, ...]


@dataclass(frozen=True)
class RandomTeacher:
    """Gives each word an overt form chosen uniformly, anew for each trial."""


@dataclass(frozen=True)
class NoTeacher:
    """The first learners hear nothing. Those of one chain start alike, and are measured against that."""


Teacher = EncodedPattern | WeightedTeacher | RandomTeacher | NoTeacher
