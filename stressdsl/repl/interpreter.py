"""Runs entries one at a time. Whatever goes wrong in one, the session is left as it was."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import groupby

from stressdsl.api.explanations import forms_of, is_word
from stressdsl.api.workspace.document import Document, subjects
from stressdsl.api.workspace.state import CURRENT, State
from stressdsl.api.workspace.vocabulary import CHANGES
from stressdsl.editor.glossary import STATEMENTS
from stressdsl.errors import Diagnostic, StressError, suggest, system_error
from stressdsl.language.syntax.tokens import NAME, QUOTED, tokenize
from stressdsl.model.spelling import quote_name
from stressdsl.phrases import some
from stressdsl.repl.command_table import COMMANDS
from stressdsl.repl.commands.session import load
from stressdsl.repl.commands.weights import show_changed_winners
from stressdsl.repl.entries import (
    command_in,
    entries,
    first_word,
    is_statement,
    split,
    unquoted,
    without_comments,
)
from stressdsl.repl.session import Session, overview
from stressdsl.report.terminal import show_diagnostics
from stressdsl.report.views.tableaux import patterns_view

PREVIEW_WORDS, PREVIEW_PATTERNS = 8, 8


class Interpreter:
    def __init__(self) -> None:
        self.session = Session()

    def open(self, file: str) -> None:
        self.session.entry = f"load {file}"
        load(self.session, file)

    def run_script(self, lines: Iterable[str]) -> bool:
        """Whether every entry succeeded. A failed one does not stop the rest, but Ctrl-C does."""
        succeeded = True
        for line, text in entries(lines):
            for part in _parts(text):
                succeeded &= self.attempt(partial(self._run, part), line)
                if self.session.finished:
                    return succeeded
        return succeeded

    def run_typed(self, typed: str) -> None:
        """Statements that are pasted together take effect together, as in a file."""
        parts = [part for entry in entries(typed.split("\n")) for part in _parts(entry.text)]
        for stating, run in groupby(parts, is_statement):
            for text in ["\n".join(run)] if stating else run:
                if not self.attempt(partial(self._run, text)) or self.session.finished:
                    return

    def attempt(self, action: Callable[[], None], line: int | None = None) -> bool:
        try:
            action()
            return True
        except BrokenPipeError:
            raise
        except StressError as error:
            problems = list(error.diagnostics)
        except OSError as error:
            problems = list(system_error(error).diagnostics)
        except Exception as error:  # a fault of ours must not cost the user their session
            hint = "This is a fault in stressdsl. Your definitions are safe, and `save` writes them."
            problems = [Diagnostic(f"{type(error).__name__}: {error}", hint=hint)]
        show_diagnostics(self.session.errors, problems, line)
        return False

    def _run(self, text: str) -> None:
        session, code = self.session, without_comments(text).strip()
        session.entry = " ".join(code.split())
        if is_statement(text):
            with suppress(
                StressError
            ):  # the statement may be what mends it, and otherwise it reports the fault
                session.reread_changed_tables()
            self._state(Document(text, "<input>"))
        elif command := command_in(text) or self._shorthand(code):
            name, arguments = command
            if COMMANDS[name].module not in ("session", "help"):
                session.reread_changed_tables()
            module = import_module(f"{__package__}.commands.{COMMANDS[name].module}")
            getattr(module, name)(session, arguments)

    def _shorthand(self, code: str) -> tuple[str, str] | None:
        """The command that a bare keyword, name, word or grammar stands for."""
        if not code:
            return None
        if code.lower() in STATEMENTS:
            return "show", code.lower()
        named = re.match(f"{NAME}|{QUOTED}", code)
        name, alone = unquoted(named[0]) if named else "", len(split(code)) == 1
        kinds = {
            one.kind
            for one in self.session.state.definitions
            if name in (one.name, f"{one.library}.{one.name}")
        }
        if ">>" in tokenize(code) or code.startswith("{"):
            return "weights", code
        if "constraint" in kinds and re.search(" [>≫] ", code):
            ranking = re.sub(" [>≫] ", " >> ", code)
            raise StressError("a ranking is written with `>>`", hint=f"Write `{ranking}`.")
        if "=" not in code:
            if "pattern" in kinds or name in CHANGES:
                return "forms" if alone else "derive", code
            if kinds:
                return "show" if alone else "marks", code
            if code.startswith("*["):
                return "marks", code
        if alone and is_word(self.session.model, unquoted(code)):
            return "tableau", code
        word = first_word(code)[0]
        hint = suggest(word, [*COMMANDS, *STATEMENTS, *(one.name for one in self.session.state.definitions)])
        if "=" in code and "constraint" in kinds:
            hint = f"Write `{'weight' if re.search(r'= *[0-9.]+$', code) else 'constraint'} {code}`."
        elif "=" in code and "param" in kinds:
            hint = f"Write `param {code}`."
        elif "=" in code and (block := self.session.state.block_with(word)):
            hint = f"Write `{block} {{ {code} }}`."
        elif code.startswith("#"):
            hint = "A comment starts with `//`."
        elif word == "stressdsl":
            hint = "That is for the shell. Here, leave out `stressdsl` and the file's name."
        raise StressError(
            f"`{split(code, ' ')[0]}` is not a command or a statement", hint=hint or "Type `help` for a list."
        )

    def _state(self, typed: Document) -> None:
        session, before = self.session, self.session.state
        change = session.stated(typed)
        session.apply(change, _summary(typed, before, change.state))
        model = session.model
        for statement in typed.all("pattern") if len(typed.statements) == 1 else []:
            name = quote_name(statement.children[0].text)
            patterns = forms_of(model, [name], model.words[:PREVIEW_WORDS])[:PREVIEW_PATTERNS]
            session.show(patterns_view(patterns, session.notation, session.console.width))
        if ("grammar", CURRENT) in typed.subjects:
            show_changed_winners(session, before)
        elif _may_change_winners(typed, before):
            with suppress(StressError):  # the statement stands, and a command that needs the winners says why
                show_changed_winners(session, before)
        elif session.state.grammar.name == CURRENT:
            strata = session.state.grammar.strata
            new = [
                name
                for column, name in enumerate(model.constraints)
                if name not in before.model.constraints and not any(stratum[column] for stratum in strata)
            ]
            if new:
                said = f"The current weights give 0 to {some(new)}, which matters to `tableau` and `learn`."
                session.say(f"{said} `weight` sets them.", "muted")


def _may_change_winners(typed: Document, before: State) -> bool:
    """Whether it redefines a constraint or GEN. A new constraint is only a step in writing a grammar."""
    redefined = {kind for kind, _ in typed.subjects & before.document.subjects}
    return bool(before.model.constraints and (typed.all("gen") or redefined & {"constraint", "class"}))


def _parts(text: str) -> list[str]:
    """Commands, like statements, can share a line with `;`."""
    parts = split(text, ";")
    has_command = any(without_comments(part).strip() and not is_statement(part) for part in parts)
    return parts if has_command else [text]


def _summary(typed: Document, before: State, after: State) -> str:
    if len(typed.statements) == 1:
        known, statement = before.document.subjects, typed.statements[0]
        (kind, name), *others = subjects(statement)
        if name and not others and kind not in ("use", "sweep", "mishear", "compare"):
            return f"{'Redefined' if (kind, name) in known else 'Defined'} {kind} {name}."
        if kind in ("learner", "study", "gen"):
            settings = statement.children[0].children
            return f"Set {', '.join(one.children[0].text for one in settings) or 'nothing'} in `{kind}`."
        if kind in ("mishear", "compare", "teachers"):
            return f"{'Replaced' if (kind, name) in known else 'Added'} the `{kind}` statement."
    return overview(after)
