"""What the commands work on: the current state, the ones before it, and the terminal."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stressdsl.api.workspace.changes import Change
from stressdsl.api.workspace.state import State
from stressdsl.api.workspace.workspace import Workspace
from stressdsl.errors import StressError
from stressdsl.phrases import some
from stressdsl.repl.command_table import COMMANDS
from stressdsl.report.document import Block, Style, told_once
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.terminal import new_console, say, show, show_diagnostics
from stressdsl.report.views.reading import reading_view
from stressdsl.report.views.tableaux import Notation, notation_for
from stressdsl.report.wording import sizes
from stressdsl.result import Result

if TYPE_CHECKING:
    from stressdsl.api.simulating import Stepper


class Session(Workspace):
    """A workspace with a terminal."""

    def __init__(self) -> None:
        super().__init__(progress_bar)
        self.console, self.errors = new_console(), new_console(stderr=True)
        self.accents = self.finished = False
        self.stepper: Stepper | None = None
        self.told: set[str] = set()  # the legends that have been shown
        self.results: dict[str, Result] = {}  # the last of each command, to set the next beside
        self.seed: int | None = None  # of the last simulation, so that the next differs only by the edits

    @property
    def notation(self) -> Notation:
        return notation_for(self.model, self.accents)

    def say(self, message: str, style: Style = "") -> None:
        say(self.console, message, style)

    def show(self, blocks: Iterable[Block]) -> None:
        show(self.console, told_once(blocks, self.told))

    def reread_changed_tables(self) -> None:
        """Keeps the session true to its files. If one can no longer be read, the entry is not run."""
        if changed := self.state.changed_tables:
            names = some([str(path) for path in changed])
            self.say(f"{names} changed since it was read, so it is read again.", "warning")
            self.reread_tables()
            for read in self.state.model.read:
                show(self.errors, reading_view(read))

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
    usage = (
        f"the command is written `{command} {entry.usage}`"
        if entry.usage
        else f"`{command}` takes nothing after it"
    )
    return StressError(f"{problem}; {usage}" if problem else usage, hint=f"For example: {entry.examples[0]}")
