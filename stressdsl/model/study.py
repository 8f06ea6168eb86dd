"""The model: what a file means, with every name resolved and no default left."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from stressdsl.engine.settings import EncodedPattern, Learner
from stressdsl.errors import Source, StressError, suggest
from stressdsl.model.catalogue import AttestedLanguage, Citation
from stressdsl.model.patterns import AnyTeacher, Grammar, Pattern, RandomForms
from stressdsl.model.plan import Observation, Plan
from stressdsl.model.schedule import Schedule
from stressdsl.phrases import some
from stressdsl.prosody.mishearing import Mishear
from stressdsl.prosody.phones import Phonotactics, Segments
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.syllables import BASIC_TYPES, Role, Syllable, SyllableClass, WordSyllable
from stressdsl.read_summary import ReadSummary

Overrides = Mapping[str, object]  # each value is read as `.stress` text: 0.3, "normal(10, 10)", "2..5"
Params = Mapping[str, float | str]  # the swept values of one run


@dataclass(frozen=True)
class WordCriteria:
    """How the model's lexicon was given its weights and tags, which holds for any further words."""

    heavy_if: tuple[str, ...] | None = None  # None if weight was not read from transcriptions
    phonotactics: Phonotactics = field(default_factory=Phonotactics)
    tag_values: Mapping[str, frozenset[str]] = field(default_factory=dict)  # those that each tag can have
    typing: tuple[tuple[str, SyllableClass], ...] = ()  # each letter of `types`, with the class that has it

    def letter_of(self, segments: Segments, otherwise: str = "") -> str:
        """A transcribed syllable's type: the first whose class it is in, or else its weight."""
        letter = otherwise or ("H" if segments.shape.intersection(self.heavy_if or ()) else "L")
        syllable = Syllable(WordSyllable(letter, BASIC_TYPES.get(letter, frozenset()), segments), Role())
        return next((own for own, described in self.typing if described.matches(syllable)), letter)


@dataclass(frozen=True, eq=False)
class Origin:
    """The text that a model was read from, in which the names that a user types are looked up."""

    source: Source
    folder: Path  # which its relative paths start from
    path: Path | None = None
    overrides: Overrides = field(default_factory=dict)
    run: int = 0  # the model's place in the file's sweep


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
    origin: Origin = field(compare=False, repr=False)
    read: tuple[ReadSummary, ...] = field(default=(), compare=False, repr=False, kw_only=True)  # its tables
    criteria: WordCriteria = field(default_factory=WordCriteria, compare=False, repr=False, kw_only=True)
    # By name, each declared set of counts that counts only the model's patterns.
    surveys: Mapping[str, tuple[Observation, ...]] = field(
        default_factory=dict, compare=False, repr=False, kw_only=True
    )
    # The real languages that have its patterns, or that `observed` counts under them.
    languages: tuple[AttestedLanguage, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    citations: tuple[Citation, ...] = field(default=(), compare=False, repr=False, kw_only=True)

    @property
    def words(self) -> tuple[str, ...]:
        """Their names. `space.inputs` has their syllables and tags."""
        return self.space.words

    @property
    def constraints(self) -> tuple[str, ...]:
        """The names of those in `con`."""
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
        """One of those in `patterns`."""
        found = self._by_name.get(name) or self._by_name.get(name.replace(" ", ""))
        if found is None:
            raise StressError(
                f"the pattern `{name}` is not among this study's `patterns`",
                hint=suggest(name, self._by_name),
            )
        return found

    def with_patterns(self, names: Sequence[str]) -> Model:
        """With only these of its patterns, or all if none is named."""
        if not names:
            return self
        patterns = tuple(map(self.pattern, names))
        languages = tuple(language for one in patterns for language in self.languages_of(one.name))
        return replace(self, patterns=patterns, languages=languages)

    def languages_of(self, pattern: str) -> tuple[AttestedLanguage, ...]:
        """The records of the languages that have this one of `patterns`."""
        name = self.pattern(pattern).name
        return tuple(language for language in self.languages if language.pattern == name)

    def counts_of(self, pattern: Pattern) -> tuple[float, ...]:
        """By word, how often it was observed with this pattern."""
        counts = self.frequencies
        if pattern.counts is not None:
            counts = tuple(pattern.counts.get(word, 0.0) for word in self.words)
        if not pattern.lacks:
            return counts
        return tuple(0.0 if word in pattern.lacks else n for word, n in zip(self.words, counts, strict=True))

    def refuse_lacked_words(self) -> None:
        """Raises StressError if learners would hear a word that one of the patterns has no form for."""
        heard = [word for word, frequency in zip(self.words, self.frequencies, strict=True) if frequency]
        for pattern in (*self.patterns, *self.teachers):
            if isinstance(pattern, Pattern) and (lacked := [word for word in heard if word in pattern.lacks]):
                raise StressError(
                    f"all learners must hear the same words, but `{pattern.name}` has no form for "
                    f"{some(lacked, 4)}",
                    pattern.span,
                    f"Choose `complete({pattern.name})`, which stresses those words too, or change `words`.",
                )

    def encoded(self, pattern: Pattern) -> EncodedPattern:
        """The pattern as the engine takes it. Raises StressError if it has a form that gen lacks."""
        if pattern.outside_gen:
            raise StressError(pattern.outside_gen.errors)
        return tuple(
            tuple((self.space.encode(number, form), share) for form, share in pattern.forms[word].items())
            for number, word in enumerate(self.words)
        )

    def __str__(self) -> str:
        """A `.stress` file that stands alone, and reads back as this model."""
        from stressdsl.model.printing import model_text

        return model_text(self)


@dataclass(frozen=True)
class Study:
    """A file's models: one for each combination of swept values."""

    name: str
    description: str  # the comment that opens the file
    runs: tuple[Model, ...]
    origin: Origin | None = field(default=None, compare=False, repr=False)  # None for a model alone
    has_claims: bool = False  # or figures

    @property
    def model(self) -> Model:
        """The model of the first run."""
        return self.runs[0]

    def distinct_runs(self, key: Callable[[Model], object]) -> list[Model]:
        """The first run with each value of what an analysis depends on."""
        keys = [key(run) for run in self.runs]
        return [run for place, run in enumerate(self.runs) if keys.index(keys[place]) == place]

    @property
    def overrides(self) -> Overrides:
        """What `set` gave when it was read."""
        return self.origin.overrides if self.origin else {}
