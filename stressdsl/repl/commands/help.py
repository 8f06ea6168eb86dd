"""The `help` command."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from stressdsl.editor import glossary
from stressdsl.editor.hover import meanings
from stressdsl.errors import StressError, suggest
from stressdsl.model.records import EVERY_SETTING as SETTINGS
from stressdsl.repl.command_table import COMMANDS, FIRST_STEPS, SYNONYMS
from stressdsl.repl.commands.session import show_code
from stressdsl.repl.entries import unquoted
from stressdsl.repl.session import Session
from stressdsl.report.document import Fields

# The tests run these too, each topic from an empty session.
EXAMPLES = {
    "constraint": (
        "constraint Clash = *[stressed stressed]",
        "constraint NonFinal = *[footed #]",
        "constraint FtBin = *[( light )]",
        "constraint Main(edge in {left, right}) = align primary edge",
        "constraint LapseAtPeak = *[unstressed unstressed] unless [primary _] or [_ primary]",
    ),
    "pattern": (
        "pattern Penultimate { primary 2 from right }",
        "pattern Garawa { foot trochee at left; feet trochee from right; primary leftmost }",
        "pattern Latin { extrametrical 1 from right; primary heavy within 1 from right else 2 from right }",
    ),
    "use": ("use staubs2014", "use fixed", "patterns Fixed(right, _)"),
    "con": ("use staubs2014", "con staubs2014 except Iamb", "con Trochee, Iamb"),
    "words": ("words { syllables = 2..5; heavy = 0..1 }", "words { list = { LL: 4, LHL: 1 } }"),
    "gen": ("gen { stresses = 1 }", "gen { foot_size = 1..3 }"),
    "learner": ("learner { rate = 0.5 }", "learner { start = normal(10, 10); data = 200 }"),
}
_KEYWORDS_OF = {"constraint": glossary.CONSTRAINT_WORDS, "pattern": glossary.STEP_WORDS}
_NOTES = {
    "constraint": "`*[sequence]` has a violation for each stretch that matches. In it `#` is the word edge, "
    f"`(` and `)` are foot edges, and the classes are {', '.join(glossary.CLASSES)}, joined by ! & |.",
    "use": "`stressdsl list`, in the shell, describes the library. Here, Tab after `use` lists it.",
    **dict.fromkeys(("gen", "learner", "study"), "Only the settings that you give change."),
    **dict.fromkeys(("words", "con", "patterns", "teachers"), "Here, a new one replaces the old."),
}
TOPICS = (
    *COMMANDS,
    "language",
    *glossary.STATEMENTS,
    *glossary.KEYWORDS,
    *glossary.CLASSES,
    *glossary.VALUES,
    *(key for settings in SETTINGS.values() for key in settings),
)


def help(session: Session, typed: str) -> None:
    name = unquoted(typed)
    topic = SYNONYMS.get(name.lower(), name.lower())
    own = meanings(name, session.state.definitions)
    if not topic:
        _list(session, {name: command.summary for name, command in COMMANDS.items()})
        session.say("Any statement of the language defines or redefines. To begin:")
        _examples(session, FIRST_STEPS)
        session.say("`help why` explains a command, and `help language` the statements. Tab completes.")
    elif topic == "language":
        _list(session, glossary.STATEMENTS)
        session.say(
            "`help pattern` explains one. A word is L and H; a form is 1 primary, 2 secondary, 0 none."
        )
        session.say("The statement `language` has these settings:")
        _list(session, {name: setting.help for name, setting in SETTINGS[topic].items()})
    elif topic in COMMANDS:
        command = COMMANDS[topic]
        session.say(f"{topic} {command.usage}".strip(), "strong")
        session.say(f"{command.summary} {command.details}".strip())
        _examples(session, command.examples)
        for meaning in own:
            session.say(f"In the language: {meaning.description} {meaning.code}".strip(), "muted")
    elif topic in glossary.STATEMENTS:
        session.say(f"{glossary.STATEMENTS[topic]} {_NOTES.get(topic, '')}".strip())
        _list(session, {name: setting.help for name, setting in SETTINGS.get(topic, {}).items()})
        _list(session, _KEYWORDS_OF.get(topic, {}))
        _examples(session, EXAMPLES.get(topic) or [meaning.code for meaning in own if meaning.code])
    elif own:
        for meaning in own:
            if meaning.description:
                session.say(meaning.description)
            if meaning.code:
                show_code(session, meaning.code)
    else:
        known = [*TOPICS, *(one.name for one in session.state.definitions)]
        raise StressError(
            f"there is no help on `{name}`", hint=suggest(name, known) or "`help` lists the commands."
        )


def _list(session: Session, described: Mapping[str, str]) -> None:
    if described:
        session.show([Fields(list(described.items()))])


def _examples(session: Session, lines: Iterable[str]) -> None:
    show_code(session, "\n".join(f"  {line}" for line in lines))
