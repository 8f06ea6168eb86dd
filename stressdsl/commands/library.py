"""`stressdsl list`."""

from __future__ import annotations

from typing import get_args

from stressdsl.bundled import Shelf, bundled
from stressdsl.commands.definition import define
from stressdsl.commands.options import json_option
from stressdsl.commands.output import Output
from stressdsl.report.document import Fields, Paragraph
from stressdsl.report.terminal import new_console, show

_TITLES = {
    "grammars": "Library: write `use NAME` in a file",
    "examples": "Examples: run `stressdsl simulate NAME`",
}


@define("list", takes_study=False)
@json_option
def command(output: Output) -> None:
    """List the bundled files. Any command takes one by name, and `stressdsl show NAME` prints it."""
    shelves = {
        shelf: {
            name: path.read_text("utf-8").partition("\n")[0].lstrip("/ ")
            for name, path in bundled(shelf).items()
        }
        for shelf in get_args(Shelf)
    }
    if output.as_json:
        output.print_json(shelves)
        return
    for shelf, files in shelves.items():
        show(new_console(), [Paragraph(_TITLES[shelf], "strong"), Fields(list(files.items())), Paragraph("")])
