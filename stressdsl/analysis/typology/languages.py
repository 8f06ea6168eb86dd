"""A factorial typology and its languages."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from stressdsl.analysis.optimality.bit_sets import bits
from stressdsl.analysis.optimality.conditions import Erc, Ercs
from stressdsl.analysis.typology.scores import Coverage, TheoryScore
from stressdsl.analysis.typology.winners import Winner
from stressdsl.collector import collector_paused
from stressdsl.errors import StressError
from stressdsl.model import Pattern
from stressdsl.model.printing import pattern_text
from stressdsl.model.spelling import braced, quote_name
from stressdsl.result import Record, Result, Tables, attributes, plain, run_columns


@dataclass(frozen=True)
class Condition:
    """One of `above` dominates all of `below`."""

    above: tuple[str, ...]
    below: tuple[str, ...]

    def __str__(self) -> str:
        above, below = ([quote_name(c) if " " in c else c for c in side] for side in (self.above, self.below))
        return f"{' or '.join(above)} >> {', '.join(below)}"


@lru_cache(20_000)
def _condition(erc: Erc, names: tuple[str, ...]) -> Condition:
    return Condition(*(tuple(names[constraint] for constraint in bits(side)) for side in erc))


@dataclass(frozen=True, eq=False)
class Witness:
    """How a theory gives a language: by weights in HG, ranking conditions in OT, or a family's member.

    What follows from the conditions is worked out when it is asked for.
    """

    run: int  # a place in `Typology.runs`
    weights: Mapping[str, int] | None = None
    member: str | None = None
    ercs: Ercs | None = field(default=None, repr=False)
    constraints: tuple[str, ...] = field(default=(), repr=False)

    @property
    def conditions(self) -> tuple[Condition, ...] | None:
        """They are necessary and sufficient."""
        if self.ercs is None:
            return None
        return tuple(_condition(erc, self.constraints) for erc in self.ercs.listed)

    @property
    def ranking(self) -> tuple[tuple[str, ...], ...] | None:
        """Strata, any refinement of which gives the language."""
        if self.ercs is None:
            return None
        return tuple(tuple(self.constraints[c] for c in own) for own in self.ercs.strata())

    @cached_property
    def ranking_count(self) -> int | None:
        """None also where counting would take too long."""
        return None if self.ercs is None else self.ercs.ranking_count()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Witness) and self.to_json() == other.to_json()

    def to_json(self) -> dict[str, Any]:
        if self.ercs is None:
            return plain(attributes(self, "run", "member" if self.member else "weights"))
        conditions = [{"above": list(one.above), "below": list(one.below)} for one in self.conditions or ()]
        ranking = plain(attributes(self, "ranking", "ranking_count"))
        return {"run": self.run, "conditions": conditions} | ranking


@dataclass(frozen=True)
class FactorialLanguage:
    """A winner for each word, such that one grammar gives them all."""

    name: str  # shared by languages that differ only in hidden structure
    winners: Mapping[str, Winner]  # by word
    analyses: tuple[Witness, ...]  # one for each run that gives it, and serially for each way of deriving it
    patterns: tuple[str, ...] = ()  # the declared ones that have its forms

    @property
    def forms(self) -> dict[str, tuple[str, ...]]:
        return {word: winner.forms for word, winner in self.winners.items()}

    @property
    def runs(self) -> set[int]:
        return {witness.run for witness in self.analyses}

    @property
    def has_ties(self) -> bool:
        return any(len(winner.forms) > 1 for winner in self.winners.values())

    def to_json(self) -> dict[str, Any]:
        parses = {word: winner.parses for word, winner in self.winners.items()}
        content = attributes(self, "name", "forms") | {"parses": parses, "ties": self.has_ties}
        analyses = [witness.to_json() for witness in self.analyses]
        return plain(content | {"patterns": self.patterns}) | {"analyses": analyses}


@dataclass(frozen=True)
class TypologyRun:
    """One theory: the constraints of one run of a sweep, or a family of patterns."""

    params: Mapping[str, float | str]
    constraints: tuple[str, ...]
    contenders: Mapping[str, int]  # by word: how many violation vectors can win, or serially sets of outputs
    language_count: int | None  # None if they are not listed
    fixed_rankings: tuple[tuple[int, int], ...] = ()  # constraints by place, the higher first
    grammar_count: int | None = None  # of total rankings, or of a family's members
    is_family: bool = False  # the theory is a family of patterns, and has no constraints
    score: TheoryScore | None = None  # if the study has observed counts

    def to_json(self) -> dict[str, Any]:
        kept = "params", "constraints", "contenders", "language_count", "fixed_rankings"
        return plain(attributes(self, *kept)) | (self.score.to_json() if self.score else {})


@dataclass(frozen=True)
class Typology(Result):
    """The factorial typology: every language that the constraints can give."""

    framework: str
    words: tuple[str, ...]
    runs: tuple[TypologyRun, ...]
    languages: tuple[FactorialLanguage, ...]
    missed: tuple[str, ...]  # declared patterns that no language has
    # For each run, whether it gives each of its patterns. None: undecided in the time.
    generated: tuple[Mapping[str, bool | None], ...] = ()
    score: TheoryScore | None = None  # of all the runs together, if the study has observed counts
    is_listed: bool = True  # otherwise only the patterns were tried, and `languages` is empty
    why_unlisted: str | None = None  # the limit that it passed

    @property
    def coverage(self) -> Coverage | None:
        """How many of the observed patterns and languages are generated."""
        return self.score.coverage if self.score else None

    @property
    def extra(self) -> tuple[FactorialLanguage, ...]:
        return tuple(language for language in self.languages if not language.patterns)

    @property
    def overt_count(self) -> int:
        """How many of the listed languages sound different."""
        return len({language.name for language in self.languages})

    def as_patterns(self) -> str:
        """A `.stress` file with a pattern for each set of overt forms. Tied forms vary equally."""
        if not self.is_listed:
            raise StressError("this typology's languages are not listed, so they cannot be written")
        distinct = {language.name: language for language in self.languages}
        lines = [
            f"// The {len(distinct):,} overt patterns of a factorial typology in {self.framework.upper()}."
        ]
        for name, language in distinct.items():
            forms = {word: dict.fromkeys(tied, 1.0) for word, tied in language.forms.items()}
            lines += ["", pattern_text(Pattern(name, forms))]
        groups = {
            "Untied": [name for name, language in distinct.items() if not language.has_ties],
            "Extra": [name for name, language in distinct.items() if not language.patterns],
        }
        lines += ["", *(f"group {name} = {braced(members)}" for name, members in groups.items() if members)]
        return "\n".join(lines).rstrip() + "\n"

    def _languages(self) -> Iterator[Record]:
        """`number` tells apart the languages that share their overt forms, and so their name."""
        for number, one in enumerate(self.languages, 1):
            record = {"number": number, "language": one.name, "patterns": " | ".join(one.patterns)}
            record["ties"] = one.has_ties
            for word, tied in one.forms.items():
                record[f"form of {word}" if word in record else word] = " ~ ".join(tied)
            yield record

    def _forms(self) -> Iterator[Record]:
        for number, one in enumerate(self.languages, 1):
            for word, forms in one.forms.items():
                yield from (
                    {"number": number, "language": one.name, "word": word, "form": form} for form in forms
                )

    def _scores(self) -> Iterator[Record]:
        for number, run in enumerate(self.runs):
            if score := run.score:
                fit = score.share_fit
                yield run_columns(number, run.params) | {
                    **plain(score.coverage),
                    "generated": score.overt_count,
                    "overgenerated": score.overgenerated_count,
                    "spearman": fit and fit.spearman,
                    "log_likelihood": fit and fit.log_likelihood,
                }

    def _overgenerated(self) -> Iterator[Record]:
        for group in (self.score.overgenerated or ()) if self.score else ():
            yield from group.records()

    def _patterns(self) -> Iterator[Record]:
        for number, (run, gives) in enumerate(zip(self.runs, self.generated, strict=True)):
            lead = run_columns(number, run.params)
            yield from (lead | {"pattern": name, "generated": answer} for name, answer in gives.items())

    def tables(self) -> Tables:
        listed: Tables = {"languages": self._languages, "forms": self._forms} if self.is_listed else {}
        scored: Tables = {"scores": self._scores, "overgenerated": self._overgenerated} if self.score else {}
        return listed | scored | {"patterns": self._patterns}

    @collector_paused()
    def to_json(self) -> dict[str, Any]:
        return {
            "framework": self.framework,
            "listed": self.is_listed,
            "languages": [language.to_json() for language in self.languages],
            "overt_count": self.overt_count if self.is_listed else None,
            "missed": list(self.missed),
            "generated": plain(self.generated),
            "extra": list(dict.fromkeys(language.name for language in self.extra)),
            "runs": [run.to_json() for run in self.runs],
        } | (self.score.to_json() if self.score else {})
