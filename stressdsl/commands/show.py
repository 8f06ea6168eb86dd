"""`stressdsl show`."""

from __future__ import annotations

import click

from stressdsl.api.loading import text_of
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import file_argument, set_option
from stressdsl.commands.output import Output
from stressdsl.errors import printable


@define("show")
@file_argument
@click.option(
    "--resolved", is_flag=True, help="Print the explicit model: no library, family or default left."
)
@click.option("--sources", is_flag=True, help="List the works that the file and its libraries cite.")
@set_option
def command(output: Output, given: Given, resolved: bool, sources: bool) -> None:
    """Print FILE, which may be a bundled one's name. Redirect the output to get a copy to edit."""
    if sources:
        citations = given.study().model.citations
        click.echo("\n".join(printable(str(one)) for one in citations) or "It declares no `source`.")
    elif resolved or given.overrides or not given.file:
        model = given.model(used=lambda run: run)
        comment = f"// {printable(output.run_label)}\n" if output.run_label else ""
        click.echo(f"{comment}{model}", nl=False)
    else:
        click.echo(text_of(given.file), nl=False)
