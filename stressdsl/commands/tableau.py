"""`stressdsl tableau`."""

from __future__ import annotations

from pathlib import Path

import click

from stressdsl.api.tableaux import SerialTableau, WordTableau, tableau, typeset, with_comment
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import file_argument, force_option, json_option, out_option, set_option
from stressdsl.commands.output import Output
from stressdsl.errors import StressError
from stressdsl.report.document import Block
from stressdsl.report.paper_tableaux import WRITERS, notation_of, paper_layout
from stressdsl.report.views.serial import serial_view
from stressdsl.report.views.tableaux import layout_view, tableau_view

PAPER_ROWS = 8
_FORMATS = {".tex": "latex", ".html": "html"}


@define("tableau")
@file_argument
@click.argument("word")
@click.option(
    "--weights",
    "--grammar",
    "grammar",
    metavar="GRAMMAR",
    help="Weights such as 'Trochee=5, Iamb=1', a ranking such as 'Trochee >> Iamb', or a grammar's name.",
)
@click.option("--top", type=click.IntRange(1), help="Show only this many of the best candidates.")
@click.option("--form", help="Show only the parses of this overt form; serially, its best derivation.")
@click.option(
    "--candidate",
    "candidates",
    multiple=True,
    metavar="PARSE",
    help="Show this parse, or this form's best. May be repeated.",
)
@click.option("--comparative", is_flag=True, help="Mark each loser W or L against the winner.")
@click.option("--syllables", metavar="ba.na.na", help="Write the candidates with these syllables.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(WRITERS), case_sensitive=False),
    help=f"Write a LaTeX fragment, or HTML for a word processor: the best {PAPER_ROWS}, unless you choose.",
)
@out_option("Write it to this .tex or .html file.")
@force_option
@click.option(
    "--accents/--digits", default=None, help="Write stress as σ́σ̀, the default for a paper, or as 12."
)
@set_option
@json_option
def command(
    output: Output,
    given: Given,
    word: str,
    grammar: str | None,
    top: int | None,
    form: str | None,
    candidates: tuple[str, ...],
    comparative: bool,
    syllables: str | None,
    format_name: str | None,
    out: Path | None,
    force: bool,
    accents: bool | None,
) -> None:
    """List the candidates of WORD, such as LLH, with their feet and violations.

    With weights, also their harmony and MaxEnt probability; constraints left out weigh 0. A serial gen
    has a tableau for each step of the derivation.
    """
    model = given.model()
    if out and not (format_name := format_name or _FORMATS.get(out.suffix.lower())):
        raise StressError(f"`{out}` does not end in .tex or .html", hint="Rename it, or add --format.")
    if (format_name or comparative) and not candidates:
        if grammar is None and (comparative or not (top or form)):
            raise StressError(
                "there is no grammar to choose the best candidates",
                hint="Give --grammar, or each --candidate.",
            )
        top = top or PAPER_ROWS
    listed = tableau(model, word, grammar, top=top, form=form, candidates=candidates)
    if format_name:
        text = typeset(
            listed, format_name, comparative=comparative, accents=accents is not False, syllables=syllables
        )
        text = with_comment(text, format_name, output.run_label)
        output.save({out: text} if out else {}, force)
        if output.as_json:
            output.print_json(listed.to_json() | {"text": text})
        elif not out:
            click.echo(text, nl=False)
        return
    first = listed.steps[0].tableau if isinstance(listed, SerialTableau) else listed
    notation = notation_of(first, bool(accents), syllables)

    def view(one: WordTableau) -> list[Block]:
        if comparative:
            return layout_view(paper_layout(one, True, bool(accents), syllables))
        return tableau_view(one, notation)

    output.present(
        listed, serial_view(listed, notation, view) if isinstance(listed, SerialTableau) else view(listed)
    )
