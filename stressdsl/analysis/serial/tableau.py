"""A word's derivation, with a tableau for each step."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from stressdsl import limits
from stressdsl.analysis.serial.probabilities import OutputChances
from stressdsl.analysis.tableau import WordTableau, rows_with, spelled_syllables
from stressdsl.errors import StressError
from stressdsl.model import Grammar, Model
from stressdsl.prosody.derivations import TIE, Course, Deriver, outputs_of
from stressdsl.prosody.notation import read_parse
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.stages import Aim, Stage
from stressdsl.prosody.tableaux import TableauRow, by_ranking
from stressdsl.prosody.word import Word
from stressdsl.result import Record, Result, Tables, attributes, plain

DERIVATIONS_KEPT = 100


@dataclass(frozen=True)
class StepTableau:
    """One step of a derivation."""

    number: int  # from 1. Steps that tied candidates lead to have the same number
    input: str  # the parse that it starts from
    tableau: WordTableau
    taken: tuple[str, ...]  # the candidates that the derivation goes on with; the input itself ends it
    rival: TableauRow | None = None  # on the way to a given form, the best candidate that is not on that way

    @property
    def choice(self) -> TableauRow:
        """The first candidate that is taken."""
        return next(row for row in self.tableau.rows if row.parse == self.taken[0])


@dataclass(frozen=True)
class SerialTableau(Result):
    """A word's derivation under a grammar, or the best derivation of a form that was asked about."""

    word: str
    constraints: tuple[str, ...]
    steps: tuple[StepTableau, ...]  # without a grammar, only the first
    grammar: Grammar | None = None
    winners: tuple[str, ...] = ()  # the outputs, if the best candidates are taken at each step
    outputs: Mapping[str, float] | None = None  # by parse, its probability in serial MaxEnt, likeliest first
    aim: str | None = None  # the form or parse that was asked about
    probability: float | None = None  # of that, in serial MaxEnt

    @property
    def derivations(self) -> list[tuple[str, ...]]:
        """The first 100 ways through the steps, each from the bare word to its output."""
        taken = {step.input: step.taken for step in self.steps}

        def onward(parse: str) -> Iterator[tuple[str, ...]]:
            for following in taken[parse]:
                rests = [()] if following == parse else onward(following)
                yield from ((parse, *rest) for rest in rests)

        return list(islice(onward(self.steps[0].input), DERIVATIONS_KEPT))

    @property
    def derivation_count(self) -> int:
        ways: dict[str, int] = {}
        for step in reversed(self.steps):
            ways[step.input] = sum(1 if one == step.input else ways[one] for one in step.taken)
        return ways[self.steps[0].input]

    def _candidates(self) -> Iterator[Record]:
        for step in self.steps:
            own = {"step": step.number, "input": step.input}
            for record in step.tableau.tables()["candidates"]():
                # A constraint may have the name of one of these columns.
                yield own | {f"violations of {key}" if key in own else key: v for key, v in record.items()}

    def tables(self) -> Tables:
        outputs = [{"parse": parse, "probability": p} for parse, p in (self.outputs or {}).items()]
        return {"candidates": self._candidates} | ({"outputs": lambda: outputs} if outputs else {})

    def to_json(self) -> dict[str, Any]:
        content = attributes(self, "word", "constraints")
        content["steps"] = [
            {"step": step.number, "input": step.input, "taken": step.taken}
            | {"candidates": step.tableau.to_json()["candidates"]}
            for step in self.steps
        ]
        if self.grammar:
            content |= attributes(self, "derivations", "derivation_count", "winners")
        if self.grammar and not self.grammar.ranked:
            content |= {"weights": self.grammar.weights, "outputs": self.outputs}
        return plain(content | (attributes(self, "aim", "probability") if self.aim else {}))


class SerialComparison(SerialTableau):
    """The best derivation of a form, in which each step has only its choice, its winner and its rival."""


def serial_why(model: Model, word: Word, form: str, grammar: Grammar) -> SerialComparison:
    """Why the word does or does not get this form, which may also be a parse with its feet."""
    return SerialComparison(**vars(serial_tableau(model, word, grammar, top=1, form=form)))


def serial_tableau(
    model: Model,
    word: Word,
    grammar: Grammar | None = None,
    *,
    top: int | None = None,
    form: str | None = None,
    candidates: Sequence[str] = (),
) -> SerialTableau:
    """The word's derivation, or with a `form` the best derivation of that form or parse.

    Each step has all its candidates, the `top` few, or those named. The ones that it takes are always there.
    """
    if top is not None and top < 1:
        raise StressError("`top` must be at least 1")
    if candidates and (top or form):
        raise StressError("chosen candidates cannot be combined with `top` or `form`")
    if form is not None and grammar is None:
        raise StressError("there is no grammar to derive the form by", hint="Give --grammar.")
    space = model.space.of_word(word)
    gen, bare = space.stages.gen, space.stages.bare(0)
    lister = _Lister(space, grammar, top, candidates)
    if grammar is None:
        found = SerialTableau(word.name, model.constraints, (lister.step(bare, []),))
        lister.check_all_were_seen()
        return found
    outputs = None
    if not grammar.ranked:
        outputs = OutputChances(space, 0, grammar.weights).by_parse()
    deriver = Deriver(space, grammar.strata)
    course = deriver.course(0)
    winners = tuple(sorted(map(gen.parse, outputs_of(course))))
    found = SerialTableau(word.name, model.constraints, (), grammar, winners, outputs)
    if form is None:
        steps = tuple(lister.step(stage, taken) for stage, taken in course.items())
        lister.check_all_were_seen()
        return replace(found, steps=steps)
    overt, parse = space.overt_and_parse(0, form)
    aim = _aim_at(space, overt, parse)
    steps = tuple(lister.step(stage, [taken], aim) for stage, taken in _way_to(space, deriver, course, aim))
    if outputs is not None:
        chance = outputs[parse] if parse else OutputChances(space, 0, grammar.weights).by_form()[overt]
        found = replace(found, probability=chance)
    return replace(found, steps=steps, aim=parse or overt)


def _aim_at(space: Space, overt: str, parse: str | None) -> Aim:
    if why := space.why_invalid(0, overt):
        raise StressError(f"{overt} is not a possible form of {space.words[0]}: {why}")
    if parse is None:
        return space.stages.gen.aim_at_form(space.encode(0, overt))
    roles = read_parse(parse)
    if why := space.with_syllables().why_no_candidate(space.inputs[0], roles):
        raise StressError(f"gen has no candidate {parse}: {why}")
    return space.stages.gen.aim_at_parse(roles)


def _way_to(space: Space, deriver: Deriver, course: Course, aim: Aim) -> list[tuple[Stage, Stage]]:
    """Each step's input and choice. It keeps to winners while it can, and then to the best it can."""
    gen, bare = space.stages.gen, space.stages.bare(0)
    ways: dict[Stage, list[tuple[Stage, Stage]]] = {bare: []}
    for stage, winners in course.items():
        for winner in winners if stage in ways else ():
            if gen.step_can_reach(stage, winner, aim):
                if winner == stage:
                    return [*ways[stage], (stage, stage)]
                ways.setdefault(winner, [*ways[stage], (stage, winner)])
    stage = max(ways, key=gen.foot_count)
    way = ways[stage]
    while not way or way[-1][0] != stage:
        able = [one for one in gen.candidates(stage) if gen.step_can_reach(stage, one, aim)]
        way.append((stage, stage := deriver.best(0, able)[0]))
    return way


def stage_rows(space: Space, stages: Sequence[Stage]) -> list[TableauRow]:
    """For some stages of a space's one word."""
    gen, lattices = space.stages.gen, space.stages.lattices
    violations = space.stages.violations(0, stages, lattices.vectors) + lattices.offsets[0]
    forms = [space.decode(0, gen.form(stage)) for stage in stages]
    return rows_with(space, list(map(gen.parse, stages)), forms, violations)


class _Lister:
    """Makes the tableaux of one word's steps."""

    def __init__(self, space: Space, grammar: Grammar | None, top: int | None, named: Sequence[str]):
        self._space, self._grammar, self._top = space, grammar, top
        self._named = {text: space.overt_and_parse(0, text) for text in named}
        self._unseen, self._rows_listed = dict.fromkeys(named), 0

    def step(self, stage: Stage, taken: Sequence[Stage], aim: Aim | None = None) -> StepTableau:
        space, gen = self._space, self._space.stages.gen
        candidates = {gen.parse(one): one for one in gen.candidates(stage)}
        rows, parses, rival = self._rows(candidates), tuple(map(gen.parse, taken)), None
        if aim:
            others = [row for row in rows if row.parse not in parses]
            astray = (row for row in others if not gen.step_can_reach(stage, candidates[row.parse], aim))
            rival = next(astray, None)
        kept = {*parses, *self._chosen(rows), *([rival.parse] if rival else [])}
        listed = tuple(row for row in rows if row.parse in kept)
        self._rows_listed += len(listed)
        if self._rows_listed > limits.TABLEAU_ROWS:
            raise StressError(
                f"with all ties followed, the tableaux of {space.words[0]} have more than "
                f"{limits.TABLEAU_ROWS:,} rows",
                hint="Add constraints that tell the tied candidates apart, or use a shorter word.",
            )
        names, optimum = space.constraint_names, rows[0] if self._grammar else None
        tableau = WordTableau(space.words[0], names, listed, len(rows), self._grammar, optimum, len(stage))
        tableau = replace(tableau, syllables=spelled_syllables(space.inputs[0]))
        return StepTableau(gen.foot_count(stage) + 1, gen.parse(stage), tableau, parses, rival)

    def _rows(self, candidates: Mapping[str, Stage]) -> list[TableauRow]:
        """Best first, if there is a grammar."""
        grammar, rows = self._grammar, stage_rows(self._space, list(candidates.values()))
        if grammar is None:
            return rows
        if grammar.ranked:
            return by_ranking(rows, grammar.strata)
        harmonies = [0.0 - float(np.dot(row.violations, grammar.weights)) for row in rows]
        best = max(harmonies)
        total = math.fsum(math.exp(harmony - best) for harmony in harmonies)
        scored = (
            replace(row, harmony=own, probability=math.exp(own - best) / total, wins=own >= best - TIE)
            for row, own in zip(rows, harmonies, strict=True)
        )
        return sorted(scored, key=lambda row: best - (row.harmony or 0.0))

    def _chosen(self, rows: Sequence[TableauRow]) -> Iterator[str]:
        if not self._named:
            yield from (row.parse for row in rows[: self._top])
        for text, (overt, parse) in self._named.items():
            for row in islice((row for row in rows if row.overt == overt and parse in (None, row.parse)), 1):
                self._unseen.pop(text, None)
                yield row.parse

    def check_all_were_seen(self) -> None:
        for text in self._unseen:
            raise StressError(
                f"{text} is not a candidate at any step of this derivation",
                hint="To see how it could be derived, give it as the --form.",
            )
