"""Completion at the prompt: the language's own, with commands and their arguments added."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from stressdsl.api.workspace.state import State
from stressdsl.bundled import bundled
from stressdsl.editor.completion import Suggestion, complete, defined, half_typed, matching
from stressdsl.editor.glossary import STATEMENTS
from stressdsl.repl.command_table import COMMANDS, ReplCommand
from stressdsl.repl.commands.help import TOPICS
from stressdsl.repl.entries import command_in

WORDS_OFFERED = 200
_GRAMMAR_KINDS = ("grammar", "constraint")


def suggestions(before: str, state: State) -> tuple[str, list[Suggestion]]:
    """The half-typed word that ends the text, and what could replace it."""
    typed = half_typed(before.rpartition("\n")[2])
    if not before.removesuffix(typed).strip():
        found = [Suggestion(name, "command", command.summary) for name, command in COMMANDS.items()]
        found += [Suggestion(word, "keyword", meaning) for word, meaning in STATEMENTS.items()]
        return typed, matching(typed, [*found, *defined(state.definitions, "pattern", "constraint")])
    named = command_in(before)
    if named is None:
        return complete(before, state.definitions)
    command = COMMANDS[named[0]]
    if before.count("(") > before.count(")") or before.count("[") > before.count("]"):
        return complete(f"con {before.split(None, 1)[-1]}", state.definitions)
    if "file" in command.takes:
        typed = before.lstrip().partition(" ")[2].lstrip()
    elif option := re.search(r"\s(--?\w*)$", before):
        typed = option[1]
    under = "under" in command.options and " under " in before
    return typed, matching(
        typed, defined(state.definitions, *_GRAMMAR_KINDS) if under else _arguments(command, typed, state)
    )


def _arguments(command: ReplCommand, typed: str, state: State) -> Iterator[Suggestion]:
    for kind in command.takes:
        if kind == "word":
            words = [
                word for word in state.model.words if word.startswith(typed.upper()) or word.startswith(typed)
            ]
            yield from (
                Suggestion(word if word.isalnum() else f'"{word}"', kind) for word in words[:WORDS_OFFERED]
            )
        elif kind == "file":
            yield from _files(typed)
        elif kind == "bundled":
            yield from (Suggestion(name, "library", "bundled") for name in bundled("examples"))
        elif kind in ("topic", "statement"):
            yield from (Suggestion(name, "keyword") for name in (TOPICS if kind == "topic" else STATEMENTS))
        else:
            yield from defined(state.definitions, kind)
    yield from (Suggestion(option, "keyword") for option in command.options)


def _files(typed: str) -> Iterator[Suggestion]:
    folder, start = os.path.split(typed)
    with suppress(OSError, RuntimeError):
        for path in sorted(Path(folder).expanduser().iterdir()):
            if path.name.startswith(start) and (start or not path.name.startswith(".")):
                yield Suggestion(os.path.join(folder, path.name) + (os.sep if path.is_dir() else ""), "file")
