"""The commands that look at the model without changing it."""

from __future__ import annotations

import re

from stressdsl.api import explanations as explain
from stressdsl.api import tableaux
from stressdsl.errors import StressError
from stressdsl.model import Grammar, Pattern
from stressdsl.model.printing import grammar_body
from stressdsl.model.spelling import quote_name
from stressdsl.phrases import some
from stressdsl.prosody.notation import in_digits, roles_of
from stressdsl.repl.commands.shell import SIMULATING, import_whole, run_command
from stressdsl.repl.entries import split, unquoted
from stressdsl.repl.session import Session, misused
from stressdsl.report.document import legend
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.views import explanations
from stressdsl.report.views.serial import serial_comparison_view, serial_view
from stressdsl.report.views.tableaux import notation_for, patterns_view, tableau_view
from stressdsl.report.wording import counted

TOP_ROWS = 10
_FOR_PAPERS = ("--format", "--out", "--candidate", "--comparative", "--syllables", "--help")
_PARSE = re.compile("[-+()012σ\u0300\u0301]+")
_HARD = re.compile(r"(?:is\s+)?(.+?)\s+(?:is\s+)?hard(?:\s+to\s+learn)?\s*\??", re.IGNORECASE)


def with_grammar(session: Session, text: str) -> tuple[list[str], Grammar]:
    """The arguments before `under`, and the grammar after it or else the current one."""
    rest, *given = re.split(r"(?:^|\s)(?:under|--weights|--grammar)\s", text, maxsplit=1)
    return split(rest), session.state.grammar_named(given[0]) if given else session.state.evaluating_grammar


def tableau(session: Session, text: str) -> None:
    arguments, grammar = with_grammar(session, text)
    if not arguments:
        raise misused("tableau")
    model, notation, word = session.model, session.notation, unquoted(arguments[0])
    if any(option.startswith(_FOR_PAPERS) for option in arguments):
        given = (f"--{one}" if one in ("top", "accents") else one for one in arguments[1:])
        body = grammar_body(grammar, list(map(quote_name, model.constraints)))
        run_command("tableau", [], session, " ".join(given), word, "--grammar", body)
        return
    top: int | None = TOP_ROWS
    form = None
    options = iter(arguments[1:])
    for option in options:
        name = option.removeprefix("--")
        if name == "all":
            top = None
        elif name == "top":
            if not re.fullmatch("[1-9][0-9]{0,8}", number := next(options, "")):
                raise misused("tableau", "`top` needs a number of rows")
            top = int(number)
        elif name == "accents":
            notation = notation_for(model, True)
        elif name != "form" and form is None:
            form = in_digits(option) if model.space.has_syllables else unquoted(option)
        elif name != "form":
            raise misused("tableau", f"`{option}` is one argument too many")
    listed = tableaux.tableau(model, word, grammar, top=top, form=form)
    if word not in listed.word:
        session.say(f"{word} counts as {listed.word}.", "muted")
    session.show(
        serial_view(listed, notation)
        if isinstance(listed, tableaux.SerialTableau)
        else tableau_view(listed, notation)
    )
    if not model.constraints:
        session.say("`con` is empty, so all candidates tie. `help constraint` shows how.", "muted")


def marks(session: Session, text: str) -> None:
    arguments = split(text, " ")
    has_word = (
        len(arguments) > 1
        and _PARSE.fullmatch(arguments[-2])
        and (arguments[-1][0].isalpha() or arguments[-1][0] in '/"')
        and not _PARSE.fullmatch(arguments[-1])
    )
    word = unquoted(arguments.pop()) if has_word else None
    if not arguments or not _PARSE.fullmatch(arguments[-1]):
        raise misused("marks")
    *names, parse = arguments
    marked = explain.marks(session.model, parse, word, " ".join(names) or None)
    if not marked.marks:
        raise StressError("`con` is empty", hint="Define one, or try: marks *[stressed #] (01)")
    session.show(explanations.marks_view(marked, session.notation))


def forms(session: Session, text: str) -> None:
    model, arguments = session.model, split(text)
    words = [unquoted(one) for one in arguments if explain.is_word(model, unquoted(one))]
    names = [one for one in arguments if not explain.is_word(model, unquoted(one))]
    if patterns := explain.forms_of(model, names, words):
        session.show(patterns_view(patterns, session.notation, session.console.width))
    else:
        session.say("There is no pattern. Define one with `pattern`, or choose a library's with `patterns`.")
    if session.state.aside and not names:
        session.say(f"Set aside until they fit again: {some(list(session.state.aside))}.", "warning")


def derive(session: Session, text: str) -> None:
    arguments = split(text)
    if len(arguments) < 2:
        raise misused("derive")
    for word in arguments[1:]:
        derived = explain.derive(session.model, arguments[0], unquoted(word))
        session.show(explanations.derivation_view(derived, session.notation))


def diff(session: Session, text: str) -> None:
    arguments = split(text)
    if len(arguments) < 2 or arguments[2:] not in ([], ["all"]):
        raise misused("diff")
    found = explain.diff(session.model, *arguments[:2])
    most = None if len(arguments) > 2 else explanations.ROWS_SHOWN
    session.show(explanations.difference_view(found, session.notation, most))


def why(session: Session, text: str) -> None:
    model = session.model
    if (asked := _HARD.fullmatch(text)) and not _PARSE.fullmatch(asked[1]):
        _why_hard(session, unquoted(asked[1]))
        return
    arguments, grammar = with_grammar(session, text)
    if len(arguments) not in (1, 2):
        raise misused("why")
    if _PARSE.fullmatch(arguments[0]) and model.space.has_syllables:
        light = "L" * len(roles_of(arguments[0]))
        form, word = arguments[0], unquoted(arguments[1]) if len(arguments) > 1 else light
    elif explain.is_word(model, unquoted(arguments[0])):
        if len(arguments) <= 1:
            raise misused("why", "say which form")
        word, form = map(unquoted, arguments)
    else:
        pattern = explain.forms_of_one(model, arguments[0], list(map(unquoted, arguments[1:])))
        words = list(pattern.forms) if len(arguments) > 1 else _words_gone_wrong(session, pattern, grammar)
        if not words:
            return
        word, form = words[0], next(iter(pattern.forms[words[0]]), "")
    found = explain.why(model, word, form, grammar)
    if isinstance(found, explain.SerialComparison):
        session.show(serial_comparison_view(found, session.notation))
    else:
        session.show(explanations.comparison_view(found, session.notation))


def _why_hard(session: Session, pattern: str) -> None:
    import_whole(SIMULATING)
    from stressdsl.api.simulating import why_hard
    from stressdsl.report.views.simulation.difficulty import difficulty_view

    with progress_bar() as progress:
        seed = session.seed if session.model.plan.seed is None else None
        found = why_hard(session.model, pattern, seed=seed, progress=progress)
    session.seed = found.seed
    session.show(difficulty_view(found, session.notation))


def _words_gone_wrong(session: Session, pattern: Pattern, grammar: Grammar) -> list[str]:
    """The commonest first."""
    model = session.model
    wrong = explain.words_gone_wrong(model, pattern, grammar)
    session.show(
        legend("This is about the current weights. `why PATTERN is hard` says where learners go wrong.")
    )
    if wrong:
        words = counted(len(model.words), "word")
        session.say(f"{pattern.name} does not win in {len(wrong):,} of {words}. The commonest:")
    else:
        session.say(f"{pattern.name} wins in every word.")
    return wrong
