"""`stressdsl lsp`."""

from __future__ import annotations

from importlib.util import find_spec

import click

from stressdsl.errors import missing_extra


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, help="Some editors pass this; it changes nothing.")
def command() -> None:
    """Run the language server on standard input and output. An editor starts it for you."""
    if find_spec("pygls") is None:
        raise missing_extra("the language server needs pygls, which is not installed", "lsp")
    from stressdsl.editor.server import new_server

    new_server().start_io()
