"""The commands about the current weights: setting them, seeing their winners, and learning them."""

from __future__ import annotations

import re
import secrets
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from stressdsl.api import explanations
from stressdsl.api.simulating import LearningStep, Stepper
from stressdsl.api.workspace.state import CURRENT, State
from stressdsl.errors import StressError
from stressdsl.model import Grammar, Pattern
from stressdsl.progress import Task
from stressdsl.repl.commands.explore import with_grammar
from stressdsl.repl.commands.shell import import_whole
from stressdsl.repl.entries import split
from stressdsl.repl.session import Session, misused
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.views.simulation.learning import (
    agreement_view,
    changes_view,
    step_view,
    weights_view,
    winners_view,
)
from stressdsl.report.wording import counted

DATA_SHOWN, ERRORS_SHOWN = 30, 3
MOST_STEPS = 100_000


def weight(session: Session, text: str) -> None:
    values = dict(enumerate(_weights_now(session)))
    assignments = [split(part, "=:") for part in split(text, ",")]
    for assignment in assignments or [[]]:
        pair = assignment if len(assignment) != 1 else split(assignment[0], " ")
        if len(pair) != 2:
            raise misused("weight")
        values |= session.state.weight_given(*pair)
    _adopt(session, Grammar(CURRENT, (tuple(values.values()),)))


def weights(session: Session, text: str) -> None:
    before = session.state
    if not session.model.constraints:
        raise StressError("`con` is empty, so there are no weights", hint="See `help constraint`.")
    if not split(text):
        session.show(weights_view(session.model.constraints, before.grammar))
    elif split(text)[0] == "fit":
        _adopt(session, _fitted(session, text.removeprefix("fit").strip()))
    elif text != "reset":
        _adopt(session, session.state.grammar_named(text))
    elif before.grammar.name == CURRENT:
        change = session.dropped(CURRENT)
        session.apply(replace(change, state=replace(change.state, lesson=(before.lesson[0], 0))))
        show_changed_winners(session, before)
    else:
        session.say("The weights are at their start already.", "muted")


def _fitted(session: Session, name: str) -> Grammar:
    import_whole(["stressdsl.api.fitting", "scipy.optimize"])
    from stressdsl.api.fitting import fit

    (found,) = fit(replace(session.model, patterns=(_teacher(session, name, "weights"),))).values()
    return Grammar(CURRENT, (tuple(found.weights.values()),))


def winners(session: Session, text: str) -> None:
    arguments, grammar = with_grammar(session, text)
    if arguments:
        raise misused("winners")
    session.show(winners_view(session.model, grammar, session.notation))


def show_changed_winners(session: Session, before: State) -> None:
    now = explanations.winners(session.model, session.state.evaluating_grammar)
    session.show(
        changes_view(explanations.winners(before.model, before.evaluating_grammar), now, session.notation)
    )
    session.show(agreement_view(session.model, now))


def _weights_now(session: Session) -> Sequence[float]:
    if not session.state.grammar.ranked:
        return session.state.grammar.weights
    session.say("A ranking has no weights, so these begin from the learner's start.", "muted")
    return session.state.starting_grammar.weights


def _adopt(session: Session, grammar: Grammar, lesson: tuple[str, int] | None = None) -> None:
    before = session.state
    if grammar.ranked and session.model.space.is_directional:
        explanations.winners(
            session.model, grammar
        )  # a ranking that is refused must not become the current one
    change = session.with_grammar(grammar)
    session.apply(replace(change, state=replace(change.state, lesson=lesson or before.lesson)))
    show_changed_winners(session, before)


def learn(session: Session, text: str) -> None:
    model, arguments = session.model, split(text)
    steps = int(arguments.pop()) if arguments and re.fullmatch("[0-9]{1,18}", arguments[-1]) else 1
    if len(arguments) > 1:
        raise misused("learn")
    if not 1 <= steps <= MOST_STEPS:
        raise StressError(
            f"`learn` takes from 1 to {MOST_STEPS:,} examples", hint="For more, use `simulate`."
        )
    if not model.constraints:
        raise StressError("there is nothing to learn with: `con` is empty", hint="See `help constraint`.")
    last, seen = session.state.lesson
    teacher = _teacher(session, arguments[0] if arguments else last, "learn")
    seen = seen if teacher.name == last else 0
    if not session.stepper or session.stepper.model.space is not model.space:
        session.stepper = Stepper(model)
    seed = secrets.randbits(63) if model.plan.seed is None else model.plan.seed
    data = session.stepper.learn(
        model, teacher, _weights_now(session), np.random.default_rng([seed, seen]), seen
    )
    errors = 0
    shown: deque[LearningStep] = deque(maxlen=DATA_SHOWN if steps <= DATA_SHOWN else ERRORS_SHOWN)
    with progress_bar() as progress:
        task = Task(progress, "Learning", steps)
        for datum in islice(data, steps):
            errors += datum.parsed is not None
            if datum.parsed or steps <= DATA_SHOWN:
                shown.append(datum)
            task.advance()
    if steps > 1:
        last_ones = f"; the last {len(shown)}:" if errors > len(shown) else "."
        heard = f"Examples {seen + 1:,} to {seen + steps:,}" if seen else counted(steps, "example")
        session.say(f"{heard} from {teacher.name}, {counted(errors, 'error')}{last_ones}", "muted")
    for one in shown:
        session.show(step_view(model.constraints, one, session.notation))
    if errors:
        # Stochastic OT's ranking values may fall below 0. Only their differences matter, so they are raised.
        raised = np.array(datum.weights) - min(0.0, *datum.weights)
        _adopt(session, Grammar(CURRENT, (tuple(raised.tolist()),)), (teacher.name, datum.number))
    else:
        session.commit(replace(session.state, lesson=(teacher.name, datum.number)))


def _teacher(session: Session, name: str, command: str) -> Pattern:
    model = session.model
    if not name and len(model.patterns) != 1:
        raise misused(command, "say which pattern")
    for pattern in model.patterns:
        if name in ("", pattern.name):
            return pattern
    return session.state.pattern_named(name)
