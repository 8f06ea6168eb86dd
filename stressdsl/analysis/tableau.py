"""One word's candidates, listed with their violations and what a grammar makes of them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from stressdsl import limits
from stressdsl.errors import StressError
from stressdsl.lattice.paths import cheapest_first, log_mass, optimal_arcs
from stressdsl.model import Grammar, Model
from stressdsl.prosody.notation import stresses_of
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.tableaux import TableauRow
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
            yield named | dict(zip(columns, row.violations, strict=True)) | scores

    def tables(self) -> Tables:
        return {"candidates": self._candidates}

    def to_json(self) -> dict[str, Any]:
        rows = [_named(row) | {"violations": row.violations} | self._scores(row) for row in self.rows]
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
    """The word's candidates, best first if there is a grammar. The word need not be one of the model's."""
    if top is not None and top < 1:
        raise StressError("`top` must be at least 1")
    space = model.space.of_word(word)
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
        raise StressError(f"{form} is no form of {space.words[0]}: {why_invalid}")
    nothing = np.zeros(len(space.constraint_names))
    if grammar is None:
        rows = _listing(space, nothing, top, form)
        return sorted(rows, key=lambda row: (row.overt, row.parse) if space.lattices.lengths[0] > 1 else ())
    if grammar.ranked:
        return _by_ranking(_listing(space, nothing, None, form), grammar, _optimum(space, grammar))[:top]
    weights = np.array(grammar.weights)
    return _by_weights(_listing(space, weights, top, form), space, weights)


def _optimum(space: Space, grammar: Grammar) -> TableauRow:
    if not grammar.ranked:
        return _rows(space, grammar, 1, None)[0]
    lattices, path = space.lattices, []
    optimal, state = optimal_arcs(lattices, map(np.array, grammar.strata)), lattices.start(0)
    while state != lattices.end(0):
        path.append(next(arc for arc in lattices.arcs_from(state) if optimal[arc]))
        state = int(lattices.target[path[-1]])
    return replace(_rows_on(space, np.array([path]))[0], wins=True)


def _listing(space: Space, weights: np.ndarray, top: int | None, form: str | None) -> list[TableauRow]:
    lattices, count = space.lattices, space.lattices.candidate_counts[0]
    labels = None if form is None else space.encode(0, form)
    if labels is not None:
        count = round(math.exp(log_mass(lattices, 0, weights * 0, labels)))
    if min(count, top or count) > limits.TABLEAU_ROWS:
        raise StressError(
            f"the tableau of {space.words[0]} has {count:,} rows, and the limit is {limits.TABLEAU_ROWS:,}",
            hint="Ask for the best few, as in `--top 20` with weights, or for the parses of one `--form`.",
        )
    return _rows_on(space, np.array(list(islice(cheapest_first(lattices, 0, weights, labels), top))))


def _rows_on(space: Space, paths: np.ndarray) -> list[TableauRow]:
    lattices = space.lattices
    violations = lattices.offsets[0] + sum(lattices.vectors[lattices.kind[step]] for step in paths.T)
    return [
        TableauRow(
            (parse := space.parse(0, path)),
            space.decode(0, lattices.labels(path)),
            tuple(int(v) if v % 1 == 0 else v for v in row),
            weights=space.surface_weights(space.inputs[0], parse),
        )
        for path, row in zip(paths.tolist(), violations.tolist(), strict=True)
    ]


def _by_weights(rows: list[TableauRow], space: Space, weights: np.ndarray) -> list[TableauRow]:
    lattices = space.lattices
    whole = log_mass(lattices, 0, weights)
    best = -float(lattices.violations(0, next(cheapest_first(lattices, 0, weights))) @ weights)
    harmonies = [0.0 - float(np.dot(row.violations, weights)) for row in rows]
    return [
        replace(row, harmony=harmony, probability=math.exp(harmony - whole), wins=harmony >= best - 1e-9)
        for row, harmony in zip(rows, harmonies, strict=True)
    ]


def _by_ranking(rows: list[TableauRow], grammar: Grammar, optimum: TableauRow) -> list[TableauRow]:
    best, *profiles = (
        np.array([row.violations for row in (optimum, *rows)]) @ np.array(grammar.strata).T
    ).tolist()
    order = sorted(range(len(rows)), key=profiles.__getitem__)
    return [replace(rows[n], wins=profiles[n] == best) for n in order]
