"""The commands that the shell has too, run on the session's study."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterable, Mapping
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from stressdsl.errors import StressError
from stressdsl.phrases import some
from stressdsl.repl.entries import split, unquoted
from stressdsl.repl.session import Session

if TYPE_CHECKING:
    from stressdsl.commands.definition import Command

SIMULATING = ("stressdsl.simulation.experiment", "scipy.special")  # slow to import
COMPARED = ("simulate", "fit", "typology")  # with the last result of the same command


def import_whole(modules: Iterable[str]) -> None:
    """In a thread, since Ctrl-C would leave a half-imported library unusable for the rest of the session."""
    for module in modules:
        thread = threading.Thread(target=import_module, args=(module,), daemon=True)
        thread.start()
        while thread.is_alive():
            thread.join(0.1)


def _options(text: str) -> list[str]:
    """As in the shell, but a bare `rate=0.5` needs no `--set`."""
    options: list[str] = []
    for argument in map(unquoted, split(re.sub(r"\s*=\s*", "=", text), " ")):
        is_value = options and options[-1] in ("--set", "--out", "--weights", "--mu", "--sigma")
        options += ["--set", argument] if re.match(r"[\w.]+=", argument) and not is_value else [argument]
    return options


def run_command(name: str, heavy: Iterable[str], session: Session, text: str, *first: str) -> None:
    """`first` are arguments that go in as they are."""
    state, options = session.state, [*first, *_options(text)]
    import_whole([f"stressdsl.commands.{name}", *([] if "--help" in options else heavy)])
    command: Command = import_module(f"stressdsl.commands.{name}").command
    if state.aside:
        session.say(f"Left out, since they do not fit: {some(list(state.aside))}.", "warning")
    # The session takes the place of the files that the shell would be given.
    parameters = [one for one in command.parameters if one.name not in ("file", "distribution")]
    try:
        parsed = click.Command(name, params=parameters, help=command.help).make_context(name, options).params
        if name == "simulate" and parsed["seed"] is None and _may_keep_seed(session, parsed):
            parsed["seed"] = session.seed
        is_shown = not parsed.get("as_json")
        found = command.call(parsed, state.overridden, told=session.told)
    except click.ClickException as error:
        cause = error.format_message().removesuffix(".")
        raise StressError(cause[:1].lower() + cause[1:], hint=f"`{name} --help` lists the options.") from None
    except click.exceptions.Exit:
        return  # it has printed the help
    if found is not None and name in COMPARED:
        from stressdsl.report.views.before_and_after import before_and_after

        if is_shown and name in session.results:
            session.show(before_and_after(session.results[name], found))
        session.results[name] = found
        session.seed = getattr(found, "seed", session.seed) if name == "simulate" else session.seed


def _may_keep_seed(session: Session, options: Mapping[str, Any]) -> bool:
    """Not if the study has a seed of its own, nor for a folder, which may hold a run to resume."""
    study = session.state.overridden(options["overrides"])
    return options["out"] is None and all(run.plan.seed is None for run in study.runs)


simulate = partial(run_command, "simulate", SIMULATING)
score = partial(run_command, "score", SIMULATING)
check = partial(run_command, "check", ["scipy.optimize"])
typology = partial(run_command, "typology", [])
search = partial(run_command, "search", [])
fit = partial(run_command, "fit", ["scipy.optimize"])
rank = partial(run_command, "rank", ["scipy.optimize"])
identify = partial(run_command, "identify", [])
languages = partial(run_command, "languages", [])
