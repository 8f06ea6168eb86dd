"""`stressdsl show`."""

from __future__ import annotations

import click

from stressdsl.cli.options import file_argument, load_study, one_model, run_label, set_option
from stressdsl.formats.comments import with_comment
from stressdsl.language.modules import locate, read_source


@click.command("show")
@file_argument
@click.option(
    "--resolved", is_flag=True, help="Print the explicit model: no library, family or default left."
)
@set_option
def command(file: str, resolved: bool, overrides: dict[str, str]) -> None:
    """Print FILE, which may be a bundled one's name. Redirect the output to get a copy to edit."""
    if resolved or overrides:
        model = one_model(load_study(file, overrides), used=lambda run: run)
        click.echo(with_comment(str(model), "stress", run_label()), nl=False)
    else:
        click.echo(read_source(locate(file)).text, nl=False)
