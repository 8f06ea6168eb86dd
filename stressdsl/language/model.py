"""The model: what a file means, with every name resolved and no default left."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.settings import Chains, EncodedPattern, Learner
from stressdsl.errors import Diagnostic, Span, StressError, suggest
from stressdsl.formats.word_table import WordRow
from stressdsl.prosody.mishearing import Mishear
from stressdsl.prosody.patterns import Forms
from stressdsl.prosody.phones import Phonotactics
from stressdsl.prosody.spaces import Space
from stressdsl.read_summary import ReadSummary

if TYPE_CHECKING:
    from stressdsl.language.modules import Module
    from stressdsl.language.names import Names
    from stressdsl.language.syntax import Node
    from stressdsl.language.values import Value

Overrides = Mapping[str, object]  # each value is read as `.stress` text: 0.3, "normal(10, 10)", "2..5"
Params = Mapping[str, float | str]  # the swept values of one run

DEFAULT_TRIALS = 1000


@dataclass(frozen=True)
class OutsideGen:
    """A word to which a pattern gives a form that is no candidate."""

    word: str
    why: str
    errors: tuple[Diagnostic, ...]  # for the commands that need every form to be one


@dataclass(frozen=True)
class WordCriteria:
    """How the model's lexicon was given its weights and tags, which holds for any further words."""

    heavy_if: tuple[str, ...] | None = None  # None if weight was not read from transcriptions
    phonotactics: Phonotactics = field(default_factory=Phonotactics)
    tag_values: Mapping[str, frozenset[str]] = field(default_factory=dict)  # those that each tag can have


@dataclass(frozen=True)
class Pattern:
    name: str
    forms: Mapping[str, Forms]  # by word; empty only where another tool's file gives no frequencies
    span: Span | None = field(default=None, compare=False, repr=False)
    rows: Sequence[WordRow] = field(default=(), compare=False, repr=False)  # if a table gives all its forms
    counts: Mapping[str, float] | None = None  # by word, where they are not the frequencies of `words`
    outside_gen: OutsideGen | None = field(default=None, compare=False, repr=False)

    @property
    def is_categorical(self) -> bool:
        return all(len(forms) <= 1 for forms in self.forms.values())

    @cached_property
    def signature(self) -> int:
        """A hash of its forms."""
        return hash(tuple(frozenset(forms.items()) for forms in self.forms.values()))


@dataclass(frozen=True)
class Grammar:
    """Weights are one stratum. A ranking has several, in each of which violations are pooled."""

    name: str
    strata: tuple[tuple[float, ...], ...]  # by stratum and constraint
    ranked: bool = False
    ranking_values: tuple[float, ...] | None = field(default=None, compare=False)  # from another tool's file

    @property
    def weights(self) -> tuple[float, ...]:
        return self.strata[0]


@dataclass(frozen=True)
class RandomForms:
    name: str = "random"


@dataclass(frozen=True)
class Nobody:
    """In place of a teacher."""

    name: str = "none"


AnyTeacher = Pattern | Grammar | RandomForms | Nobody


@dataclass(frozen=True)
class Observation:
    """How many languages have one of these patterns."""

    name: str
    patterns: tuple[str, ...]
    count: float


@dataclass(frozen=True)
class Plan:
    """The `study` block."""

    trials: int | None = DEFAULT_TRIALS  # None: as many as the prediction needs
    chains: int = 0
    lineage: Chains = field(default_factory=Chains)
    observed: tuple[Observation, ...] = ()
    start_from_observed: bool = False
    budget: int = 1_000_000
    tolerance: float = 0.05
    splitting: bool = True
    seed: int | None = None
    nearest: Literal["types", "tokens"] = "types"
    predict: Literal["matrix", "chains"] = "matrix"
    stability: float | None = None

    @property
    def has_chains(self) -> bool:
        return self.chains > 0 or self.predict == "chains"


@dataclass(frozen=True)
class Schedule:
    """A factor on the rates, as arithmetic in `t`, the number of data seen."""

    text: str
    expression: Value = field(compare=False, repr=False)

    def factors(self, data: int) -> Floats:
        factors = self.expression.evaluate(t=np.arange(max(data, 1), dtype=np.float64), data=data)
        if np.min(factors) < 0 or np.max(factors) > 1e6:
            raise self.expression.error("the schedule must stay between 0 and 1,000,000")
        return np.atleast_1d(factors)


GivenGrammar = Grammar | Mapping[str, float] | str


@dataclass(frozen=True)
class Model:
    """One run of a study: its words, candidates, constraints, patterns, learner and plan."""

    space: Space
    frequencies: tuple[float, ...]  # by word, as given: counts stay counts
    patterns: tuple[Pattern, ...]
    teachers: tuple[AnyTeacher, ...]
    grammars: tuple[Grammar, ...]  # those that need no constraint outside the model
    groups: Mapping[str, tuple[str, ...]]
    comparisons: tuple[tuple[str, str], ...]
    learner: Learner
    schedule: Schedule | None
    mishearings: tuple[Mishear, ...]
    plan: Plan
    params: Params = field(compare=False)
    names: Names = field(compare=False, repr=False)
    read: tuple[ReadSummary, ...] = field(default=(), compare=False, repr=False, kw_only=True)  # its tables
    criteria: WordCriteria = field(default_factory=WordCriteria, compare=False, repr=False, kw_only=True)

    @property
    def words(self) -> tuple[str, ...]:
        return self.space.words

    @property
    def constraints(self) -> tuple[str, ...]:
        return self.space.constraint_names

    @property
    def theory(self) -> tuple[object, ...]:
        """All but how learners learn. Runs with the same theory give the same answer to any analysis."""
        observed, fixed = self.plan.observed, self.learner.fixed_rankings
        return self.space, self.frequencies, self.patterns, self.grammars, observed, fixed

    @property
    def every_pattern_teaches(self) -> bool:
        """Whether there is a transition matrix among the patterns."""
        teachers = {teacher.name: teacher for teacher in self.teachers}
        return bool(self.patterns) and all(teachers.get(one.name) == one for one in self.patterns)

    @property
    def is_deterministic(self) -> bool:
        """Whether all of a teacher's learners end with the same grammar, and are measured exactly."""
        learner = self.learner
        starts_vary = any(start.sd for start in learner.starts)
        if learner.grammar != "maxent" or starts_vary or RandomForms() in self.teachers:
            return False
        hears_at_random = any(rule.probability for rule in self.mishearings) or any(
            isinstance(teacher, Grammar) for teacher in self.teachers
        )
        return not learner.data or (learner.update == "batch" and not hears_at_random)

    @cached_property
    def _by_name(self) -> dict[str, Pattern]:
        return {pattern.name: pattern for pattern in self.patterns}

    def pattern(self, name: str) -> Pattern:
        found = self._by_name.get(name) or self._by_name.get(name.replace(" ", ""))
        if found is None:
            raise StressError(f"`{name}` is not in `patterns`", hint=suggest(name, self._by_name))
        return found

    def with_patterns(self, names: Sequence[str]) -> Model:
        """With only these of its patterns, or all if none is named."""
        return replace(self, patterns=tuple(map(self.pattern, names))) if names else self

    def counts_of(self, pattern: Pattern) -> tuple[float, ...]:
        """By word, how often it was observed with this pattern."""
        if pattern.counts is None:
            return self.frequencies
        return tuple(pattern.counts.get(word, 0.0) for word in self.words)

    def encoded(self, pattern: Pattern) -> EncodedPattern:
        """The pattern as the engine takes it. Raises StressError if it has a form that gen lacks."""
        if pattern.outside_gen:
            raise StressError(pattern.outside_gen.errors)
        return tuple(
            tuple((self.space.encode(number, form), share) for form, share in pattern.forms[word].items())
            for number, word in enumerate(self.words)
        )

    def __str__(self) -> str:
        from stressdsl.language.printing import model_text

        return model_text(self)


@dataclass(frozen=True)
class Study:
    """A file's models: one for each combination of swept values."""

    name: str
    description: str  # the comment that opens the file
    runs: tuple[Model, ...]
    source: Module | None = field(default=None, compare=False, repr=False)  # None for a model alone
    overrides: Overrides = field(default_factory=dict, compare=False, repr=False)

    @property
    def model(self) -> Model:
        """The model of the first run."""
        return self.runs[0]

    def distinct_runs(self, key: Callable[[Model], object]) -> list[Model]:
        """The first run with each value of what an analysis depends on."""
        keys = [key(run) for run in self.runs]
        return [run for place, run in enumerate(self.runs) if keys.index(keys[place]) == place]

    def statements(self, *kinds: str) -> list[Node]:
        return self.source.all(*kinds) if self.source else []
