"""Candidates listed outright, as other tools' files and inline `tableau` statements give them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from stressdsl.read_summary import ReadSummary
from stressdsl.result import Record, Result, Tables


def are_proportions(by_input: Iterable[Sequence[float]]) -> bool:
    """Whether these frequencies cannot be counts: some are fractions, and inputs occur once or less."""
    heard = [frequencies for frequencies in by_input if any(frequencies)]
    totals = list(map(sum, heard))
    if all(abs(n - round(n)) < 1e-9 and (n >= 0.5 or not n) for frequencies in heard for n in frequencies):
        return False
    return max(totals) <= 1.01 or sum(totals) < 0.99 * len(totals)


@dataclass(frozen=True)
class Candidate:
    """One row of a listed tableau."""

    parse: str  # the full structure; the same as `overt` where nothing is hidden
    overt: str
    violations: tuple[float, ...]  # penalties: more is worse


@dataclass(frozen=True)
class TableauRow:
    """A candidate, with what a grammar makes of it."""

    parse: str
    overt: str
    violations: tuple[float, ...]
    harmony: float | None = None
    probability: float | None = None  # of this parse, in MaxEnt
    wins: bool = False
    weights: str | None = None  # of its syllables on the surface, such as LH, if gen can change them


@dataclass(frozen=True)
class Tableau:
    """An input with its listed candidates."""

    input: str
    candidates: tuple[Candidate, ...]
    frequencies: Mapping[str, float] = field(default_factory=dict)  # per overt form; only those above 0


@dataclass(frozen=True)
class Tableaux(Result):
    """Listed tableaux over one set of constraints."""

    constraints: tuple[str, ...]
    tableaux: tuple[Tableau, ...]
    weights: tuple[float, ...] | None = None  # where the file gives them, as Praat's does
    ranking: tuple[float, ...] | None = None  # the ranking values of an OT grammar: more is higher
    fixed_rankings: tuple[tuple[int, int], ...] = ()  # constraints by place, the higher first
    proportions: bool = field(default=False, compare=False)  # the frequencies are not counts
    summary: ReadSummary | None = field(default=None, compare=False, repr=False)  # how a file was read

    def with_tokens(self, tokens: float) -> Tableaux:
        """With the frequencies scaled to counts that add up to so many."""
        total = sum(sum(tableau.frequencies.values()) for tableau in self.tableaux)
        scaled = []
        for one in self.tableaux:
            counts = {form: float(f"{n * tokens / total:.14g}") for form, n in one.frequencies.items()}
            scaled.append(replace(one, frequencies=counts))
        return replace(self, tableaux=tuple(scaled), proportions=False)

    def _candidates(self) -> Iterator[Record]:
        for tableau in self.tableaux:
            for one in tableau.candidates:
                named = {"input": tableau.input, "parse": one.parse, "overt": one.overt}
                counts = {
                    f"violations of {name}": n
                    for name, n in zip(self.constraints, one.violations, strict=True)
                }
                yield named | {"frequency": tableau.frequencies.get(one.overt, 0.0)} | counts

    def tables(self) -> Tables:
        return {"candidates": self._candidates}
