"""What a theory is asked to cover: each pattern's forms, and how many observed languages depend on them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from stressdsl.model import Model, Pattern
from stressdsl.model.catalogue import AttestedLanguage

if TYPE_CHECKING:
    from stressdsl.analysis.proofs.prover import Prover
    from stressdsl.analysis.typology.theory import Theory

TargetKey = tuple[str, bool]  # the pattern's name, and whether only main stress is compared


@dataclass(frozen=True, eq=False)
class Target:
    """A pattern, in full or by its main stress alone."""

    pattern: Pattern
    main_only: bool
    languages: float

    @property
    def key(self) -> TargetKey:
        return self.pattern.name, self.main_only

    @property
    def has_words(self) -> bool:
        """A pattern that lacks every word is never generated, though no grammar goes against it."""
        return len(self.pattern.lacks) < len(self.pattern.forms)

    def prover(self, theory: Theory) -> Prover | None:
        """None if no constraints could give it."""
        return theory.prover(self.pattern.forms, self.main_only) if self.has_words else None


def counts_by_pattern(model: Model) -> dict[str, float]:
    """A group's count follows the records of its languages if they add up to it, and is otherwise shared."""
    records, counts = records_by_pattern(model), dict[str, float]()
    for one in model.plan.observed:
        recorded = {name: float(len(records[name])) for name in one.patterns}
        shared = dict.fromkeys(one.patterns, one.count / len(one.patterns))
        counts |= recorded if sum(recorded.values()) == one.count else shared
    return counts


def records_by_pattern(model: Model) -> dict[str, list[AttestedLanguage]]:
    records: dict[str, list[AttestedLanguage]] = {pattern.name: [] for pattern in model.patterns}
    for language in model.languages:
        records[language.pattern].append(language)
    return records


def targets_of(model: Model) -> list[Target]:
    """A pattern's first target stands for it. It has another if some languages need only main stress."""
    counts, records, targets = counts_by_pattern(model), records_by_pattern(model), []
    for pattern in model.patterns:
        own, count = records[pattern.name], counts.get(pattern.name, 0.0)
        unreported = sum(one.main_stress_only for one in own) if model.space.has_syllables else 0
        if own and unreported == len(own):
            targets.append(Target(pattern, True, count))
        elif unreported and len(own) == count:
            targets += [Target(pattern, False, count - unreported), Target(pattern, True, unreported)]
        else:
            targets.append(Target(pattern, False, count))
    return targets


def leading(targets: Sequence[Target]) -> dict[str, Target]:
    """By name, the target that stands for each pattern."""
    found: dict[str, Target] = {}
    for target in targets:
        found.setdefault(target.pattern.name, target)
    return found


def languages_by_pattern(targets: Sequence[Target]) -> Mapping[str, float]:
    """Of the patterns that have some, from the commonest."""
    counts: dict[str, float] = {}
    for target in targets:
        counts[target.pattern.name] = counts.get(target.pattern.name, 0) + target.languages
    return {name: as_count(counts[name]) for name in sorted(counts, key=lambda n: -counts[n]) if counts[name]}


def as_count(number: float) -> float:
    """A whole number where it is one. Counts that are balanced by family need not be."""
    return round(number) if abs(number - round(number)) < 1e-9 else number
