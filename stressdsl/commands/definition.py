"""What a command is: a function, and the options that it takes.

Options are declared with click, which also parses them and writes their help. A command's function never
sees click's context, so the shell and the REPL can each call it with a study of their own.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import click

from stressdsl.commands.output import Output
from stressdsl.model import Model, Overrides, Study
from stressdsl.result import Result


@dataclass(frozen=True)
class Given:
    """The study that a command is to work on: a file's, or a session's. It is read when it is asked for."""

    read: Callable[[Overrides], Study]
    overrides: Overrides
    output: Output
    file: str | None = None  # a session has none

    def study(self, more: Overrides | None = None) -> Study:
        """With `more` overrides after those of --set. Says how a file's tables were read."""
        study = self.read({**self.overrides, **(more or {})})
        summaries = [summary for run in study.runs for summary in run.read]
        self.output.say_how_read(summaries, shown=self.file is not None)
        return study

    def model(self, used: Callable[[Model], object] = attrgetter("theory")) -> Model:
        """A sweep's first run, which the output names if the others differ in what is `used`."""
        study = self.study()
        if len(study.distinct_runs(used)) > 1:
            self.output.run = study.model.params
        return study.model


@dataclass(frozen=True)
class Command:
    """`run` takes an `Output`, then a `Given` if the command `takes_study`, and then its options by name."""

    name: str
    run: Callable[..., None]
    parameters: Sequence[click.Parameter]
    takes_study: bool

    @property
    def help(self) -> str | None:
        return self.run.__doc__

    def call(
        self,
        options: dict[str, Any],
        read: Callable[[Overrides], Study],
        file: str | None = None,
        told: set[str] | None = None,
    ) -> Result | None:
        """Runs it with parsed options, and returns what it presented.

        `read` gives the study under some overrides, and `told` are the legends that the user has seen.
        """
        output = Output(options.pop("as_json", False), told)
        if self.takes_study:
            self.run(output, Given(read, options.pop("overrides"), output, file), **options)
        else:
            self.run(output, **options)
        return output.result


def define(name: str, *, takes_study: bool = True) -> Callable[[Callable[..., None]], Command]:
    """Makes a command of a function, and of the click options that stand between this and it."""

    def decorate(function: Callable[..., None]) -> Command:
        return Command(name, function, click.command(name)(function).params, takes_study)

    return decorate
