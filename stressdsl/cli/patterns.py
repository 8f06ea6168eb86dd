"""`stressdsl patterns`."""

from __future__ import annotations

from collections.abc import Sequence

import click

from stressdsl.cli.options import (
    accents_option,
    file_argument,
    json_option,
    load_model,
    print_json,
    set_option,
    show_view,
)
from stressdsl.language.model import Pattern
from stressdsl.prosody.patterns import Forms
from stressdsl.report.terminal import new_console
from stressdsl.report.views.tableaux import notation_for, patterns_view


@click.command("patterns")
@file_argument
@accents_option
@set_option
@json_option
def command(file: str, accents: bool, overrides: dict[str, str], as_json: bool) -> None:
    """Show the form that each pattern gives each word: 1 primary, 2 secondary, 0 unstressed."""
    model = load_model(file, overrides)
    if as_json:
        print_json(patterns_json(model.patterns), keys_are_names=True)
    elif model.patterns:
        show_view(patterns_view(model.patterns, notation_for(model, accents), new_console().width))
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
