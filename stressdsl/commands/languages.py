"""`stressdsl languages`."""

from __future__ import annotations

import click

from stressdsl.api.analyses import find_languages
from stressdsl.commands.definition import define
from stressdsl.commands.options import json_option
from stressdsl.commands.output import Output
from stressdsl.report.views.languages import languages_view


@define("languages", takes_study=False)
@click.argument("name", nargs=-1)
@click.option(
    "--family",
    metavar="FAMILY",
    default="",
    help="Find only the languages of this family, such as Austronesian.",
)
@json_option
def command(output: Output, name: tuple[str, ...], family: str) -> None:
    """Find a real language in the library, with its family, its stress pattern and its source.

    NAME is all or part of a language's name, its Ethnologue code, or the name of a pattern. Without it, every
    language is listed.
    """
    found = find_languages(" ".join(name), family=family)
    output.present(found, languages_view(found))
