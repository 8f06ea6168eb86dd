"""One word's candidates, listed with their violations and what a grammar makes of them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from stressdsl import limits
from stressdsl.array_types import Floats
from stressdsl.errors import StressError
from stressdsl.lattice.paths import best_ranked_first, cheapest_first, log_mass, optimal_arcs
from stressdsl.model import Grammar, Model
from stressdsl.prosody.directional import strata_by_column, weights_by_column
from stressdsl.prosody.notation import stresses_of
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.tableaux import DirectionalRow, PlacedViolations, TableauRow, by_ranking
from stressdsl.prosody.word import Word
from stressdsl.result import Record, Result, Tables, attributes, plain


def _named(row: TableauRow) -> Record:
    """As data, surface weights have a column of their own, and the parse keeps to feet and stresses."""
    if row.weights is None:
        return attributes(row, "parse", "overt")
    return {"parse": stresses_of(row.parse), "overt": row.overt, "weights": row.weights}


@dataclass(frozen=True)
class WordTableau(Result):
    """One word's candidates with their violations, and their standing under any grammar."""

    word: str
    constraints: tuple[str, ...]
    rows: tuple[TableauRow, ...]  # best first, if there is a grammar
    candidate_count: int  # of the word, listed here or not
    grammar: Grammar | None = None
    optimum: TableauRow | None = None  # a candidate that wins under the grammar, listed here or not
    length: int = 0  # of the word, in syllables
    syllables: str | None = None  # of a transcribed word, parted by dots
    unstated: tuple[str, ...] = ()  # morphemes whose underlying features are hidden, and are taken as absent

    @property
    def has_syllables(self) -> bool:
        """Otherwise its candidates are only names."""
        return self.length > 0

    @property
    def weights(self) -> tuple[float, ...] | None:
        return self.grammar.weights if self.grammar and not self.grammar.ranked else None

    @property
    def columns(self) -> list[int]:
        """The constraints' places, in the order of any ranking. Those that it leaves out come last."""
        strata = self.grammar.strata if self.grammar and self.grammar.ranked else ()
        return sorted(range(len(self.constraints)), key=lambda column: [not one[column] for one in strata])

    def _scores(self, row: TableauRow) -> Record:
        weighed = {} if self.weights is None else attributes(row, "harmony", "probability")
        return weighed | ({"wins": row.wins} if self.grammar else {})

    def _candidates(self) -> Iterator[Record]:
        for row in self.rows:
            named, scores = {"word": self.word} | _named(row), self._scores(row)
            # A constraint may have the name of another column.
            columns = (
                f"violations of {name}" if name in named | scores else name for name in self.constraints
            )
            where = {f"places of {name}": placed.text(".") for name, placed in self._placed(row)}
            yield named | dict(zip(columns, row.violations, strict=True)) | where | scores

    def _placed(self, row: TableauRow) -> Iterator[tuple[str, PlacedViolations]]:
        places = row.places if isinstance(row, DirectionalRow) else ()
        return ((name, placed) for name, placed in zip(self.constraints, places, strict=False) if placed)

    def _places(self, row: TableauRow) -> Record:
        """For each directional constraint, its violations on each syllable that has any."""
        places = {
            name: {str(syllable): count for syllable, count in placed.by_syllable.items() if count}
            for name, placed in self._placed(row)
        }
        return {"places": places} if places else {}

    def tables(self) -> Tables:
        return {"candidates": self._candidates}

    def to_json(self) -> dict[str, Any]:
        rows = [
            _named(row) | {"violations": row.violations} | self._places(row) | self._scores(row)
            for row in self.rows
        ]
        weights = {} if self.weights is None else {"weights": self.weights}
        return plain({"word": self.word, "constraints": self.constraints, **weights, "candidates": rows})


def tableau(
    model: Model,
    word: Word,
    grammar: Grammar | None = None,
    *,
    top: int | None = None,
    form: str | None = None,
    candidates: Sequence[str] = (),
) -> WordTableau:
    """The word's candidates, best first if there is a grammar. The word need not be one of the model's.

    Those of a serial GEN are its possible outputs, which never meet in one tableau and so take no grammar.
    """
    if top is not None and top < 1:
        raise StressError("`top` must be at least 1")
    space = (model.space if grammar else model.space.parallel).of_word(word)
    optimum = _optimum(space, grammar) if grammar else None
    if not candidates:
        rows = _rows(space, grammar, top, form)
    elif top or form:
        raise StressError("chosen candidates cannot be combined with `top` or `form`")
    else:
        rows = list(dict.fromkeys(chosen_row(space, grammar, text) for text in candidates))
        if optimum and not any(row.wins for row in rows):
            rows.insert(0, optimum)
    count = space.lattices.candidate_counts[0]
    return WordTableau(space.words[0], model.constraints, tuple(rows), count, grammar, optimum, word.length)


def spelled_syllables(word: Word) -> str | None:
    """Of a transcribed word, parted by dots."""
    return ".".join(str(one.segments) for one in word.syllables) if word.is_transcribed else None


def chosen_row(space: Space, grammar: Grammar | None, text: str) -> TableauRow:
    """In a space of one word, the candidate with this parse, or the best one with this form."""
    overt, parse = space.overt_and_parse(0, text)
    rows = _rows(space, grammar, None if parse or not grammar else 1, overt)
    found = [row for row in rows if parse in (None, row.parse)]
    hint = f"Its parses of {overt} include {', '.join(row.parse for row in rows[:4])}."
    if not found:
        raise StressError(f"gen has no candidate {text}", hint=hint)
    if len(found) > 1 and not grammar:
        raise StressError(f"{text} has several parses, and there is no grammar to choose one", hint=hint)
    return found[0]


def _rows(space: Space, grammar: Grammar | None, top: int | None, form: str | None) -> list[TableauRow]:
    if form is not None and (why_invalid := space.why_invalid(0, form)):
        raise StressError(f"{form} is not a possible form of {space.words[0]}: {why_invalid}")
    nothing = np.zeros(space.lattices.constraint_count)
    if grammar is None:
        rows = _listing(space, nothing, top, form)
        return sorted(rows, key=lambda row: (row.overt, row.parse) if space.lattices.lengths[0] > 1 else ())
    if grammar.ranked:
        return by_ranking(
            _ranked_listing(space, grammar, top, form), grammar.strata, _optimum(space, grammar)
        )[:top]
    weights = weights_by_column(space.constraints, space.lattices, grammar.weights)
    return _by_weights(_listing(space, weights, top, form), space, weights, grammar)


def _optimum(space: Space, grammar: Grammar) -> TableauRow:
    if not grammar.ranked:
        return _rows(space, grammar, 1, None)[0]
    lattices, path = space.lattices, []
    optimal, state = optimal_arcs(lattices, _strata(space, grammar)), lattices.start(0)
    while state != lattices.end(0):
        path.append(next(arc for arc in lattices.arcs_from(state) if optimal[arc]))
        state = int(lattices.target[path[-1]])
    return replace(_rows_on(space, np.array([path]))[0], wins=True)


def _strata(space: Space, grammar: Grammar) -> list[Floats]:
    return strata_by_column(space.constraints, space.lattices, grammar.strata)


def _count(space: Space, form: str | None) -> int:
    """Of the word's candidates, or of the form's parses."""
    lattices = space.lattices
    if form is None:
        return lattices.candidate_counts[0]
    return round(math.exp(log_mass(lattices, 0, np.zeros(lattices.constraint_count), space.encode(0, form))))


def _ranked_listing(space: Space, grammar: Grammar, top: int | None, form: str | None) -> list[TableauRow]:
    """Every candidate, or only the `top` few if there are too many to list."""
    if top is None or not top <= limits.TABLEAU_ROWS < _count(space, form):
        return _listing(space, np.zeros(space.lattices.constraint_count), None, form)
    labels = None if form is None else space.encode(0, form)
    paths = best_ranked_first(space.lattices, 0, _strata(space, grammar), labels)
    return _rows_on(space, np.array(list(islice(paths, top))))


def _listing(space: Space, weights: np.ndarray, top: int | None, form: str | None) -> list[TableauRow]:
    lattices, count = space.lattices, _count(space, form)
    labels = None if form is None else space.encode(0, form)
    if min(count, top or count) > limits.TABLEAU_ROWS:
        raise StressError(
            f"the tableau of {space.words[0]} has {count:,} rows, and the limit is {limits.TABLEAU_ROWS:,}",
            hint="Ask for the best few, as in `--top 20` with a grammar, or for the parses of one `--form`.",
        )
    return _rows_on(space, np.array(list(islice(cheapest_first(lattices, 0, weights, labels), top))))


def _rows_on(space: Space, paths: np.ndarray) -> list[TableauRow]:
    lattices = space.lattices
    violations = lattices.offsets[0] + sum(lattices.vectors[lattices.kind[step]] for step in paths.T)
    parses = [space.parse(0, path) for path in paths.tolist()]
    forms = [space.decode(0, lattices.labels(path)) for path in paths.tolist()]
    return rows_with(space, parses, forms, violations)


def rows_with(
    space: Space, parses: Sequence[str], forms: Sequence[str], violations: Floats
) -> list[TableauRow]:
    """Candidates of a space's one word, from their violations in the columns of its lattice."""
    lattices, word = space.compile(), space.inputs[0]
    rows = [
        TableauRow(parse, form, _tidy(totals), weights=space.surface_weights(word, parse))
        for parse, form, totals in zip(parses, forms, lattices.totals(violations).tolist(), strict=True)
    ]
    if not space.is_directional:
        return rows
    edges = [(one.direction, own) for one, own in zip(space.constraints, lattices.columns, strict=True)]
    return [
        DirectionalRow(
            **vars(row),
            places=tuple(
                edge and PlacedViolations(edge, _tidy(by_column[own.start : own.stop])) for edge, own in edges
            ),
        )
        for row, by_column in zip(rows, violations.round(9).tolist(), strict=True)
    ]


def _tidy(violations: Sequence[float]) -> tuple[float, ...]:
    return tuple(int(count) if count % 1 == 0 else count for count in violations)


def _by_weights(rows: list[TableauRow], space: Space, weights: Floats, grammar: Grammar) -> list[TableauRow]:
    """`weights` are the grammar's, by column of the lattice."""
    lattices, by_constraint = space.lattices, np.array(grammar.weights)
    whole = log_mass(lattices, 0, weights)
    best = -float(lattices.violations(0, next(cheapest_first(lattices, 0, weights))) @ weights)
    harmonies = [0.0 - float(np.dot(row.violations, by_constraint)) for row in rows]
    return [
        replace(row, harmony=harmony, probability=math.exp(harmony - whole), wins=harmony >= best - 1e-9)
        for row, harmony in zip(rows, harmonies, strict=True)
    ]
