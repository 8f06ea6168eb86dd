"""A set of definitions that is edited one step at a time, and can take its steps back."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from stressdsl import limits
from stressdsl.api.loading import review, with_claims_checked
from stressdsl.api.workspace import files
from stressdsl.api.workspace.changes import Change, dropped, stated
from stressdsl.api.workspace.document import Document
from stressdsl.api.workspace.state import CURRENT, Home, State, resolved
from stressdsl.errors import Diagnostic, Source, StressError
from stressdsl.language.loading import study_of
from stressdsl.language.syntax.modules import locate
from stressdsl.model import Grammar, Model, Origin
from stressdsl.model.printing import grammar_body
from stressdsl.progress import Progress

UNDO_DEPTH = 200


class Earlier(NamedTuple):
    """What is needed to get back the state before an entry. The whole state would be far larger."""

    entry: str
    document: Document
    home: Home
    lesson: tuple[str, int]


class Workspace:
    """Methods that return a `Change` only work it out. It takes effect when it is given to `commit`."""

    def __init__(self, progress: Callable[[], AbstractContextManager[Progress | None]] = nullcontext):
        """`progress` is entered around work that may take a while."""
        self._progress = progress
        # A step replaces the state whole, so nothing can leave the workspace half changed.
        self.state = resolved(Document(), Home(Path()))
        self.history: deque[Earlier] = deque(maxlen=UNDO_DEPTH)
        self.entry = ""  # what the user typed for the step that is being taken
        self.unread: Path | None = None  # a file that failed to load, for `reload` to try again

    @property
    def model(self) -> Model:
        return self.state.model

    def commit(self, state: State) -> None:
        """Makes it the current state, in a way that `undo` takes back."""
        self.history.append(Earlier(self.entry, self.state.document, self.state.home, self.state.lesson))
        self.state = state

    def undo(self) -> str:
        """Returns the entry that it took back."""
        if not self.history:
            raise StressError("there is nothing to undo")
        entry, document, home, lesson = self.history[-1]
        with self._progress() as progress:
            self.state = replace(resolved(document, home, self.state, progress), lesson=lesson)
        self.history.pop()
        return entry

    def stated(self, typed: Document) -> Change:
        """With these statements, each in the place of any that it redefines."""
        with self._progress() as progress:
            return stated(self.state, typed, progress)

    def dropped(self, name: str) -> Change:
        """Without the definition of that name."""
        with self._progress() as progress:
            return dropped(self.state, name, progress)

    def with_grammar(self, grammar: Grammar) -> Change:
        """With this as the current weights or ranking."""
        strata = tuple(tuple(round(value, 12) for value in stratum) for stratum in grammar.strata)
        body = grammar_body(replace(grammar, strata=strata), self.state.constraint_references)
        return self.stated(Document(f"grammar {CURRENT} = {body}"))

    def load(self, file: str | None = None) -> Path:
        """Takes up a file or a bundled study; without one, the last file again. Returns its path."""
        path = locate(file) if file else self.unread or self.state.home.path
        if path is None:
            raise StressError("no file has been loaded or saved", hint="Read one with `load FILE`.")
        self.unread = path
        with self._progress() as progress:
            self.commit(files.loaded(path, progress))
        self.unread = None
        return path

    def save(self, name: str, overwrite: bool) -> Path:
        """Writes the definitions as a `.stress` file, and returns its path."""
        path = files.save(self.state, name, overwrite)
        self.unread = None
        return path

    def reread_tables(self) -> None:
        """Resolves the same definitions again, with the tables' files as they are now."""
        with self._progress() as progress:
            self.state = resolved(self.state.document, self.state.home, self.state, progress)


def diagnose(source: Source, folder: Path, path: Path | None = None) -> list[Diagnostic]:
    """The mistakes in a file's text, or else the warnings about its first run."""
    try:
        if len(source.text) > limits.FILE_BYTES:
            raise StressError(f"this file is larger than {limits.FILE_BYTES // 10**6} MB")
        return list(review(with_claims_checked(study_of(Origin(source, folder, path))).model))
    except StressError as error:
        return list(error.diagnostics)
