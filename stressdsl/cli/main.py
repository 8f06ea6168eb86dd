"""The `stressdsl` command."""

from __future__ import annotations

import gc
import io
import os
import re
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from stressdsl.collector import collector_paused
from stressdsl.errors import StressError, suggest, system_error
from stressdsl.version import __version__

if TYPE_CHECKING:
    from stressdsl.commands.definition import Command
    from stressdsl.model import Overrides, Study

YOUNG_OBJECTS = 200_000  # that are made before the collector looks for cycles
# A command's module is imported only when it runs. Each is listed with its line in `--help`.
COMMANDS = {
    "simulate": (
        "commands.simulate",
        "Teach each pattern to many learners, and predict how frequent it should be.",
    ),
    "report": ("commands.report", "Redraw the tables, plots and page of a result folder."),
    "check": ("commands.check", "Look for mistakes, and say which patterns the constraints can represent."),
    "tableau": ("commands.tableau", "List a word's candidates with their violations."),
    "patterns": ("commands.patterns", "Show each pattern's forms."),
    "typology": ("commands.typology", "List every language that some ranking, or some weights, can give."),
    "search": ("commands.search", "Find the constraints that cover most of the observed languages."),
    "score": ("commands.score", "Compare theories by how well their learners predict unseen families."),
    "fit": ("commands.fit", "Find the MaxEnt weights that make the data most likely."),
    "rank": ("commands.rank", "Find an OT ranking for a pattern, and draw its Hasse diagram."),
    "identify": ("commands.identify", "Find the library's patterns that are nearest to some forms."),
    "languages": ("commands.languages", "Find a real language in the library, with its stress pattern."),
    "stats": ("commands.stats", "Compute statistics over patterns, counts and samples of languages."),
    "repl": ("repl.start", "Explore a grammar interactively."),
    "new": ("commands.new", "Write a commented starter file."),
    "list": ("commands.library", "List the bundled examples and library files."),
    "show": ("commands.show", "Print a bundled file, or the explicit model that a file resolves to."),
    "export": ("commands.export", "Write tableaux for another tool, LaTeX or HTML."),
    "reproduce": ("commands.reproduce", "Rerun the published studies and check their claims."),
    "lsp": ("cli.lsp", "Run the language server, for editors."),
}


def _for_shell(command: Command) -> click.Command:
    """In the shell, a command's study is that of its FILE."""
    from stressdsl.api.loading import load

    def run(**options: Any) -> None:
        file = options.pop("file") if command.takes_study else None
        distribution = options.pop("distribution", None)

        def read(overrides: Overrides) -> Study:
            with collector_paused():
                study = load(file or "", overrides, distribution=distribution)
                if (
                    gc.get_threshold()[0] == YOUNG_OBJECTS
                ):  # the process is ours, and the study lives to its end
                    gc.freeze()
            return study

        command.call(options, read, file)

    return click.Command(command.name, params=list(command.parameters), callback=run, help=command.help)


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        # On Windows, redirected output has a code page such as cp1252, which lacks IPA and table rules.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            hint = suggest(cmd_name, COMMANDS) or ""
            if "." in cmd_name:
                hint = f"Put a command before the name of a file, as in `stressdsl simulate {cmd_name}`."
            ctx.fail(f"No such command '{cmd_name}'. {hint}".strip())
        module = import_module(f"stressdsl.{COMMANDS[cmd_name][0]}")
        if cmd_name == "stats":
            return click.Group("stats", list(map(_for_shell, module.COMMANDS)), help=COMMANDS["stats"][1])
        return module.command if isinstance(module.command, click.Command) else _for_shell(module.command)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except click.UsageError as error:
            if (plain := _plainly(error.format_message())) == error.format_message():
                raise
            raise click.UsageError(plain, error.ctx) from None
        except (StressError, OSError, MemoryError) as error:
            from stressdsl.report.terminal import new_console, show_diagnostics

            show_diagnostics(new_console(stderr=True), _as_mistake(error).diagnostics)
            ctx.exit(1)


def _plainly(message: str) -> str:
    """One of click's messages, without the names of its types."""
    if message.startswith("Got unexpected extra argument"):
        return f'{message}. If a name or a value has a space in it, put it in quotes: "my study.stress".'
    message = re.sub(r"a valid integer( range)?", "a whole number", message)
    return re.sub(r"a valid float( range)?", "a number", message)


def _as_mistake(error: Exception) -> StressError:
    if isinstance(error, OSError):
        return system_error(error)
    return error if isinstance(error, StressError) else StressError("there is not enough memory for this")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="stressdsl")
def cli() -> None:
    """Simulate how stress patterns are learned, and how frequent each should be.

    To begin, try `stressdsl simulate counting`. Add --help after any command to learn more about it.
    """


def main() -> None:
    # Learners already use every core, and idle BLAS threads only slow the start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Results are many small objects and few cycles, so by default the collector would mostly waste its time.
    gc.set_threshold(YOUNG_OBJECTS)
    try:
        status = cli(standalone_mode=False)
        gc.freeze()  # spares a last collection, which for a lexicon is a noticeable wait
        sys.exit(status)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        print("Stopped.", file=sys.stderr, flush=True)
        sys.stdout.flush()
        os._exit(130)  # a thread may be inside the compiler or a solver, which cannot be interrupted
