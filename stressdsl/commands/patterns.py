"""`stressdsl patterns`."""

from __future__ import annotations

from collections.abc import Sequence

import click

from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import accents_option, file_argument, json_option, set_option
from stressdsl.commands.output import Output
from stressdsl.model import Pattern
from stressdsl.prosody.patterns.recipes import Forms
from stressdsl.report.terminal import new_console
from stressdsl.report.views.tableaux import notation_for, patterns_view


@define("patterns")
@file_argument
@accents_option
@set_option
@json_option
def command(output: Output, given: Given, accents: bool) -> None:
    """Show the form that each pattern gives each word: 1 primary, 2 secondary, 0 unstressed."""
    model = given.model()
    if output.as_json:
        output.print_json(patterns_json(model.patterns), keys_are_names=True)
    elif model.patterns:
        output.show_view(patterns_view(model.patterns, notation_for(model, accents), new_console().width))
    else:
        click.echo("There is no pattern. Declare one with `pattern`, or choose a library's with `patterns`.")


def patterns_json(patterns: Sequence[Pattern]) -> dict[str, dict[str, str | Forms]]:
    """A word that varies has its forms' probabilities in place of one form."""
    return {
        pattern.name: {
            word: next(iter(forms)) if len(forms) == 1 else forms for word, forms in pattern.forms.items()
        }
        for pattern in patterns
    }
