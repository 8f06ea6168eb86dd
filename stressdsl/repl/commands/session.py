"""The commands about the session itself: showing, dropping, undoing, loading and saving."""

from __future__ import annotations

from rich.syntax import Syntax

from stressdsl.editor.glossary import STATEMENTS
from stressdsl.editor.highlighting import StressLexer
from stressdsl.errors import StressError, printable, suggest
from stressdsl.language.syntax.parser import parse, source_of
from stressdsl.model.spelling import quote_name
from stressdsl.phrases import quoted, some
from stressdsl.prosody.constraints.writing import ConstraintWriter
from stressdsl.repl.commands.explore import forms
from stressdsl.repl.entries import split, unquoted
from stressdsl.repl.session import Session, misused, overview
from stressdsl.report.document import Code, Columns
from stressdsl.report.terminal import is_gathered, show_diagnostics
from stressdsl.report.views.explanations import fine_percent

WORDS_SHOWN = 40


def show_code(session: Session, code: str) -> None:
    safe = "\n".join(map(printable, code.rstrip().split("\n")))
    if is_gathered([Code(safe)]):
        return
    highlighted = Syntax("", StressLexer(), theme="ansi_dark").highlight(safe)
    highlighted.rstrip()
    session.console.print(highlighted, soft_wrap=True)


def show(session: Session, text: str) -> None:
    state, model, name = session.state, session.model, unquoted(text)
    family = name.partition("(")[0]
    named = [one for one in state.definitions if {name, family} & {one.name, f"{one.library}.{one.name}"}]
    if not name:
        show_code(session, state.effective.text or "// Nothing is defined yet.")
    elif named:
        for one in named:
            comment = " ".join(filter(None, [one.comment, one.library and f"({one.library})"]))
            if one.kind == "library":
                own = [other.statement.span.text for other in state.definitions if other.library == one.name]
                show_code(session, "\n".join(dict.fromkeys(own)))
            else:
                show_code(session, (f"// {comment}\n" if comment else "") + one.statement.span.text)
    elif name == "patterns":
        forms(session, "")
    elif name == "words":
        _show_words(session)
    elif name in ("con", "constraints"):
        _show_constraints(session)
    elif name in ("gen", "learner", "study"):
        blocks = [one.span.text for one in parse(source_of(str(model))) if one.kind == name]
        show_code(session, "\n".join(blocks) or f"// Listed candidates have no `{name}`.")
    elif name in STATEMENTS:
        own = [statement.span.text for statement in state.document.all(name)]
        show_code(session, "\n".join(own) or f"// There is no `{name}` statement. See `help {name}`.")
    else:
        known = [*(one.name for one in state.definitions), *STATEMENTS]
        raise StressError(f"nothing is called `{name}`", hint=suggest(name, known))


def _show_words(session: Session) -> None:
    model = session.model
    total = sum(model.frequencies)
    rows = [
        [word, fine_percent(weight / total)]
        for word, weight in zip(model.words, model.frequencies, strict=True)
    ]
    session.show([Columns(["word", "of data"], rows[:WORDS_SHOWN])])
    if len(rows) > WORDS_SHOWN:
        session.say(f"and {len(rows) - WORDS_SHOWN:,} more", "muted")


def _show_constraints(session: Session) -> None:
    space, write = session.model.space, ConstraintWriter(quote_name)
    if not space.constraints:
        session.say(", ".join(space.constraint_names) or "`con` is empty. See `help constraint`.")
        return
    rows = [[constraint.name, constraint.text(write)] for constraint in space.constraints]
    session.show([Columns(["constraint", "definition"], rows, 2)])
    for declaration in write.class_declarations:
        show_code(session, declaration)


def drop(session: Session, text: str) -> None:
    arguments = split(text)
    if len(arguments) == 2 and arguments[0] in STATEMENTS:  # as in `drop pattern Warao`
        del arguments[0]
    if len(arguments) != 1:
        raise misused("drop")
    change = session.dropped(unquoted(arguments[0]))
    session.apply(change, f"Dropped {arguments[0]}. {overview(change.state)}")


def undo(session: Session, text: str) -> None:
    if text:
        raise misused("undo")
    session.say(f"Undid {quoted(session.undo())}.", "muted")


def load(session: Session, text: str) -> None:
    if not text:
        raise misused("load")
    _read(session, unquoted(text))


def reload(session: Session, text: str) -> None:
    if text:
        raise misused("reload")
    _read(session, None)


def _read(session: Session, file: str | None) -> None:
    before = session.state
    path = session.load(file)
    session.say(f"Loaded {path.name}: {overview(session.state)}", "muted")
    if before.document.text != before.home.saved:
        session.say("This replaced changes that were not saved; `undo` brings them back.", "warning")
    show_diagnostics(session.errors, session.state.warnings)


def save(session: Session, text: str) -> None:
    name = text.removeprefix("--overwrite").removesuffix("--overwrite")
    path = session.save(unquoted(name.strip()), overwrite=name != text)
    session.say(f"Saved {path}.", "muted")
    if session.state.aside:
        session.say(
            f"In it, these are defined but not in `patterns`: {some(list(session.state.aside))}.", "warning"
        )


def accents(session: Session, text: str) -> None:
    session.accents = True
    session.say("Stress is now written σ́ primary, σ̀ secondary, σ unstressed. `digits` goes back.", "muted")


def digits(session: Session, text: str) -> None:
    session.accents = False
    session.say("Stress is now written 1 primary, 2 secondary, 0 unstressed.", "muted")


def quit(session: Session, text: str) -> None:
    session.finished = True
