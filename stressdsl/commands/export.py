"""`stressdsl export`."""

from __future__ import annotations

from pathlib import Path

import click

from stressdsl.api.tableaux import FORMATS, exported, list_tableaux
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import check_out, force_option, out_option, study_options
from stressdsl.commands.output import Output
from stressdsl.errors import StressError
from stressdsl.model import Grammar, Model
from stressdsl.report.progress_bar import progress_bar


@define("export")
@click.option(
    "--format",
    "format_name",
    required=True,
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="The program to write for. latex and html make a document for people to read.",
)
@click.option(
    "--pattern",
    metavar="NAME",
    help="The pattern whose forms are written as the observed ones. It is needed if there are several.",
)
@click.option("--word", "words", multiple=True, metavar="WORD", help="Write only this word. May be repeated.")
@click.option(
    "--weights",
    metavar="GRAMMAR",
    help="Weights such as 'Trochee=5, Iamb=1', or a grammar's name, for praat, latex and html. "
    "Praat also takes a ranking.",
)
@click.option(
    "--tokens",
    type=click.FloatRange(1, 1e15),
    metavar="N",
    help="Turn the frequencies into counts that add up to this many observations.",
)
@out_option("The file to write. Without it, the tableaux are printed.")
@force_option
@study_options
def command(
    output: Output,
    given: Given,
    format_name: str,
    pattern: str | None,
    words: tuple[str, ...],
    weights: str | None,
    tokens: float | None,
    out: Path | None,
    force: bool,
) -> None:
    """Write the tableaux of FILE, with every candidate, for another tool, LaTeX or HTML.

    For Praat, the frequencies go in a second file beside --out.
    """
    model = given.model()
    check_out(out, force)
    if pattern is None and len(model.patterns) == 1:
        pattern = model.patterns[0].name
    with progress_bar() as progress:
        tableaux = list_tableaux(model, pattern, words, weights or _own_weights(model), progress=progress)
    if tableaux.ranking and weights and format_name != "praat":
        hint = "For example: 'Trochee=5, Iamb=1'"
        raise StressError("tableaux are written with weights, not a ranking, except for Praat", hint=hint)
    tableaux = tableaux.with_tokens(tokens) if tokens else tableaux
    content, data_kind, data = exported(tableaux, format_name, output.run_label)
    files = {out: content} if out else {}
    if out and data:
        if (beside := out.with_suffix(f".{data_kind}")) == out:
            raise StressError(
                f"the name {out} is needed for the second file, which has the frequencies",
                hint="End the name in .OTGrammar.",
            )
        files[beside] = data
    output.save(files, force)
    if output.as_json:
        texts = {} if out else {"text": content, "distribution": data}
        output.print_json(
            {"format": format_name, "pattern": pattern, "files": list(map(str, files)), **texts}
        )
    elif not out:
        click.echo(content.encode(), nl=False)  # as bytes, so that Windows keeps the line ends
        if data:
            output.note("Praat keeps frequencies in a second file, which is written only with --out.")
    if pattern is None and model.patterns:
        output.note("No frequencies were written. To write those of a pattern, name it with --pattern.")
    if weights and format_name not in ("praat", "latex", "html"):
        output.note(f"The weights were not written: {format_name} has no place for them.")
    if tableaux.fixed_rankings and format_name != "praat":
        output.note(f"The fixed rankings were not written: {format_name} has no place for them.")


def _own_weights(model: Model) -> Grammar | None:
    """Tableaux that came with weights or ranking values keep them."""
    weighted = [grammar for grammar in model.grammars if grammar.ranking_values or not grammar.ranked]
    return weighted[0] if not model.space.has_syllables and len(weighted) == 1 else None
