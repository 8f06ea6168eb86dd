"""`stressdsl identify`."""

from __future__ import annotations

from pathlib import Path

import click

from stressdsl.api.analyses import MATCHES, identify
from stressdsl.api.loading import is_stress_file, read_forms
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import file_argument, json_option, set_option
from stressdsl.commands.output import Output
from stressdsl.report.views.identification import identification_view


@define("identify")
@file_argument
@click.option("--pattern", metavar="NAME", help="The pattern to identify, if a .stress file has several.")
@click.option(
    "--top",
    type=click.IntRange(1),
    help=f"How many patterns to show. Without it, up to {MATCHES} near ones are shown.",
)
@set_option
@json_option
def command(output: Output, given: Given, pattern: str | None, top: int | None) -> None:
    """Find the patterns and real languages that are nearest to some forms, and the word to elicit next.

    FILE is a table of words with their stress, or a .stress file.
    """
    if given.file and Path(given.file).is_file() and not is_stress_file(Path(given.file)):
        model = read_forms(Path(given.file), given.overrides).model
        output.say_how_read(model.read)
    else:
        model = given.model()
    found = identify(model, pattern, top=top or MATCHES, near_only=not (top or output.as_json))
    output.present(found, identification_view(found, top or MATCHES))
