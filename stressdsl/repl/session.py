"""What the commands work on: the current state, the ones before it, and the terminal."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from stressdsl.errors import StressError
from stressdsl.language.model import Model
from stressdsl.phrases import some
from stressdsl.repl.changes import Change
from stressdsl.repl.command_table import COMMANDS
from stressdsl.repl.document import Document
from stressdsl.repl.state import Home, State, resolved
from stressdsl.report.document import Block, Style
from stressdsl.report.terminal import new_console, say, show, show_diagnostics
from stressdsl.report.views.reading import reading_view
from stressdsl.report.views.tableaux import Notation, notation_for
from stressdsl.report.wording import sizes

if TYPE_CHECKING:
    from stressdsl.simulation.stepping import Stepper

UNDO_DEPTH = 200


class Earlier(NamedTuple):
    """What is needed to get back the state before an entry. The whole state would be far larger."""

    entry: str
    document: Document
    home: Home
    lesson: tuple[str, int]


class Session:
    def __init__(self) -> None:
        self.console, self.errors = new_console(), new_console(stderr=True)
        # A step replaces the state whole, so nothing can leave the session half changed.
        self.state = resolved(Document(), Home(Path()))
        self.history: deque[Earlier] = deque(maxlen=UNDO_DEPTH)
        self.accents = self.finished = False
        self.entry = ""  # what is being run
        self.unread: Path | None = None  # a file that failed to load, for `reload` to try again
        self.stepper: Stepper | None = None

    @property
    def model(self) -> Model:
        return self.state.model

    @property
    def notation(self) -> Notation:
        return notation_for(self.model, self.accents)

    def say(self, message: str, style: Style = "") -> None:
        say(self.console, message, style)

    def show(self, blocks: Iterable[Block]) -> None:
        show(self.console, blocks)

    def commit(self, state: State) -> None:
        self.history.append(Earlier(self.entry, self.state.document, self.state.home, self.state.lesson))
        self.state = state

    def reread_changed_tables(self) -> None:
        """Keeps the session true to its files. If one can no longer be read, the entry is not run."""
        if changed := self.state.changed_tables:
            names = some([str(path) for path in changed])
            self.say(f"{names} changed since it was read, so it is read again.", "warning")
            before = self.state
            self.state = resolved(before.document, before.home, replace(before, resolvers=()))
            for read in self.state.model.read:
                show(self.errors, reading_view(read))

    def undo(self) -> str:
        """Returns the entry that it took back."""
        entry, document, home, lesson = self.history[-1]
        self.state = replace(resolved(document, home, self.state), lesson=lesson)
        self.history.pop()
        return entry

    def apply(self, change: Change, summary: str = "") -> None:
        """Commits the change, and says what came of it."""
        before, after = self.state, change.state
        self.commit(after)
        if said := " ".join(filter(None, [summary, *change.notes])):
            self.say(said, "muted")
        if misfits := [name for name in after.aside if name not in before.aside]:
            reason = after.aside[misfits[0]].diagnostics[0].message
            self.say(f"Set aside until they fit again: {some(misfits)}; {reason}.", "warning")
        taking_part = {pattern.name for pattern in after.model.patterns}
        if back := [name for name in before.aside if name in taking_part]:
            self.say(f"Back in `patterns`: {some(back)}.", "muted")
        for read in after.model.read:
            if read not in before.model.read:
                show(self.errors, reading_view(read))
        known = {warning.message for warning in before.warnings}
        show_diagnostics(self.errors, [warning for warning in after.warnings if warning.message not in known])


def overview(state: State) -> str:
    model, runs = state.model, len(state.study.runs)
    said = f"{sizes(model)}."
    first = ", ".join(f"{name} = {value}" for name, value in model.params.items())
    return said + (
        f" Of the sweep's {runs:,} runs, you are exploring the first: {first}." if runs > 1 else ""
    )


def misused(command: str, problem: str = "") -> StressError:
    entry = COMMANDS[command]
    usage = f"write `{command} {entry.usage}`" if entry.usage else f"`{command}` takes nothing after it"
    return StressError(f"{problem}: {usage}" if problem else usage, hint=f"For example: {entry.examples[0]}")
