"""Learning one datum at a time, with everything that happens in view."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from stressdsl import limits
from stressdsl.analysis.serial.tableau import stage_rows
from stressdsl.analysis.tableau import tableau
from stressdsl.array_types import Floats
from stressdsl.engine.reference import ListedCandidates, ReferenceLearner
from stressdsl.engine.serial_reference import ListedSteps, SerialReferenceLearner
from stressdsl.errors import StressError
from stressdsl.lattice.step_graphs import UNFINISHED
from stressdsl.model import Model, Pattern
from stressdsl.prosody.step_graphs import outline, step_graphs
from stressdsl.prosody.tableaux import TableauRow
from stressdsl.simulation.learners import check_learner


@dataclass(frozen=True)
class LearningStep:
    """One datum, and what the learner did on hearing it."""

    number: int  # counted from 1
    word: str
    said: str
    heard: str  # differs from `said` after a mishearing
    produced: TableauRow
    parsed: TableauRow | None  # the learner's parse of what it heard; None if it made no error
    change: tuple[float, ...]
    weights: tuple[float, ...]  # after the update
    parting: tuple[TableauRow, TableauRow] | None = None  # where two serial derivations first differ


class Stepper:
    """Lists a model's candidates as they are needed, and keeps them for any model with the same space."""

    def __init__(self, model: Model):
        self.model = model
        self._listed: dict[str, tuple[tuple[TableauRow, ...], ListedCandidates]] = {}

    def learn(
        self,
        model: Model,
        teacher: Pattern,
        weights: Sequence[float],
        random: np.random.Generator,
        seen: int = 0,
    ) -> Iterator[LearningStep]:
        """Goes on without end from these weights, as a learner who has had `seen` data."""
        model.space.refuse_if_underlying_is_hidden("a learner that hears one word at a time")
        if model.learner.update == "batch":
            hint = "For single data, use learner { update = sga }."
            raise StressError("the batch update learns from all words at once", hint=hint)
        check_learner(model)
        chances = np.array(model.frequencies) * [bool(teacher.forms[word]) for word in model.words]
        if not chances.any():
            raise StressError(f"`{teacher.name}` gives no form to any word that is heard")
        learner = (SerialReferenceLearner if model.space.is_serial else ReferenceLearner)(
            model.learner, random, weights
        )
        paces = model.schedule.factors(model.learner.data) if model.schedule else np.ones(1)
        for time in count(seen):
            word = model.words[random.choice(len(chances), p=chances / chances.sum())]
            forms = teacher.forms[word]
            said = heard = list(forms)[random.choice(len(forms), p=list(forms.values()))]
            rows, listing = self._candidates(word)
            for rule in model.mishearings:
                place = rule.site(model.space.word(word), heard)
                if place is not None and random.random() < rule.probability:
                    heard = learner.mishear(listing, heard, place, rule.action)
            step = learner.hear(listing, heard, paces[min(time, len(paces) - 1)])
            parsed = None if step.parsed is None else rows[step.parsed]
            change, after = tuple(step.change.tolist()), tuple(learner.weights.tolist())
            parting = step.parting and (rows[step.parting[0]], rows[step.parting[1]])
            yield LearningStep(
                time + 1, word, said, heard, rows[step.produced], parsed, change, after, parting
            )

    def _candidates(self, word: str) -> tuple[tuple[TableauRow, ...], ListedCandidates]:
        if word not in self._listed:
            space = self.model.space
            if (size := space.compile().candidate_counts[space.numbers[word]]) > limits.TABLEAU_ROWS:
                raise StressError(
                    f"{word} has {size:,} candidates, and learning step by step lists at most "
                    f"{limits.TABLEAU_ROWS:,}",
                    hint="Use shorter words, or `simulate`, which lists none.",
                )
            self._listed[word] = (self._stages if space.is_serial else self._rows)(word)
        return self._listed[word]

    def _rows(self, word: str) -> tuple[tuple[TableauRow, ...], ListedCandidates]:
        rows = tableau(self.model, self.model.space.word(word)).rows
        return rows, ListedCandidates(_comparable(rows), [row.overt for row in rows])

    def _stages(self, word: str) -> tuple[tuple[TableauRow, ...], ListedCandidates]:
        space = self.model.space.of_word(own := self.model.space.word(word))
        graphs, stages = step_graphs(space, [0]), outline(space.stages.gen, own.length, None).stages
        rows = stage_rows(space, stages)
        forms = [
            None if form == UNFINISHED else row.overt for form, row in zip(graphs.form, rows, strict=True)
        ]
        return tuple(rows), ListedSteps(
            graphs.violations, forms, list(map(graphs.candidates, range(len(rows))))
        )


def _comparable(rows: Sequence[TableauRow]) -> Floats:
    """Their violations. A directional constraint's stand for the order that it puts the rows in."""
    violations = np.array([row.violations for row in rows], dtype=float)
    for constraint in range(violations.shape[1]):
        if places := [placed.counts for row in rows if (placed := row.placed(constraint))]:
            violations[:, constraint] = np.unique(places, axis=0, return_inverse=True)[1].ravel()
    return violations
