"""Writes settings.md and commands.md from the table of settings and from the commands themselves.

Run: python docs/generate_reference.py
"""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from stressdsl.cli.main import cli
from stressdsl.editor.glossary import STATEMENTS
from stressdsl.model.records import EVERY_SETTING
from stressdsl.model.settings import Setting
from stressdsl.repl.command_table import COMMANDS

NOTICE = "<!-- Written by generate_reference.py. Change the source, and run that again. -->"
EXPLAINED_IN = {
    "words": "language.md#words",
    "gen": "language.md#gen",
    "learner": "concepts/learning.md",
    "study": "concepts/prediction.md",
    "claim": "claims.md",
    "figure": "claims.md",
    "table": "formats.md",
    "language": "language.md#languages-and-sources",
    "source": "language.md#languages-and-sources",
}


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Without its empty columns."""
    columns = [column for column in zip(headers, *rows, strict=True) if any(column[1:])]
    header, *body = zip(*columns, strict=True)
    lines = (header, ["---"] * len(header), *body)
    return "\n".join(f"| {' | '.join(cell.replace('|', '/') for cell in line)} |" for line in lines)


def code(text: str) -> str:
    return f"`{text}`" if text else ""


def values_of(setting: Setting) -> str:
    low, high = setting.kind.bounds
    numbers = [f"{low:,.16g} to {high:,.16g}"] if high else []
    return ", ".join([*numbers, *map(code, setting.kind.words)]) if high or setting.kind.meanings else ""


def settings_page() -> Iterator[str]:
    yield "# Settings"
    yield NOTICE
    yield (
        "A setting goes in a block, as in `learner { rate = 0.5 }`. Those of `words`, `gen`, `learner`, "
        "`study` and `table` can also be changed with `--set`, or "
        "[swept](language.md#parameters-and-sweeps). In the REPL, `help rate` explains one."
    )
    for block, settings in EVERY_SETTING.items():
        yield f"## {block}"
        yield f"{STATEMENTS[block]} [More about it]({EXPLAINED_IN[block]})."
        rows = [[code(one.name), one.meaning, values_of(one), code(one.default)] for one in settings.values()]
        yield table(["setting", "meaning", "values", "default"], rows)


def shell_commands(group: click.Group, words: tuple[str, ...] = ()) -> Iterator[tuple[str, click.Command]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from shell_commands(command, (*words, name))
        elif command:
            yield " ".join((*words, name)), command


def option_row(option: click.Option, context: click.Context) -> list[str]:
    """Its spellings and its help, without the bounds that only keep out absurd numbers."""
    spellings, _ = option.get_help_record(context) or ("", "")
    default = option.get_help_extra(context).get("default")
    meaning = " ".join((option.help or "").split())
    return [code(spellings.replace(" RANGE", "")), f"{meaning} [default: {default}]" if default else meaning]


def commands_page() -> Iterator[str]:
    yield "# Commands"
    yield NOTICE
    yield (
        "Type these in a terminal, after `stressdsl`. Wherever a command takes a FILE, the name of a "
        "bundled one will do too. `stressdsl COMMAND --help` prints the same as this page. [The REPL's "
        "commands](#in-the-repl) are at the end."
    )
    for name, command in shell_commands(cli):
        context = click.Context(command)
        yield f"## {name}"
        yield f"```text\nstressdsl {name} {' '.join(command.collect_usage_pieces(context))}\n```"
        yield inspect.cleandoc(command.help or "").replace("\b\n", "")
        if options := [one for one in command.params if isinstance(one, click.Option)]:
            yield table(["option", "meaning"], [option_row(one, context) for one in options])
    yield "## In the REPL"
    yield "`help COMMAND` gives more about each, with examples. [The REPL](repl.md) has a page of its own."
    rows = [[code(f"{name} {one.usage}".strip()), one.summary] for name, one in COMMANDS.items()]
    yield table(["command", "what it does"], rows)


def pages() -> dict[Path, str]:
    made = {"settings.md": settings_page(), "commands.md": commands_page()}
    return {Path(__file__).with_name(name): "\n\n".join(parts) + "\n" for name, parts in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8", newline="\n")
