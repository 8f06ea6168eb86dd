"""`stressdsl typology`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from stressdsl.api.analyses import FRAMEWORKS, typology
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import accents_option, check_out, force_option, out_option, study_options
from stressdsl.commands.output import Output
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.views.tableaux import notation_for
from stressdsl.report.views.typology import LANGUAGES_SHOWN, typology_view


@define("typology")
@click.option(
    "--framework", type=click.Choice(FRAMEWORKS, case_sensitive=False), default="ot", show_default=True
)
@click.option("--no-ties", is_flag=True, help="Leave out the languages in which overt forms tie.")
@click.option("--obeying", metavar="CONSTRAINTS", help="Keep the languages that never violate one of these.")
@click.option("--violating", metavar="CONSTRAINTS", help="Keep the languages that violate each of these.")
@click.option("--all", "everything", is_flag=True, help=f"Show every language, not only {LANGUAGES_SHOWN}.")
@out_option("Write the languages as patterns.", "FILE.stress")
@force_option
@accents_option
@study_options
def command(
    output: Output,
    given: Given,
    everything: bool,
    out: Path | None,
    force: bool,
    accents: bool,
    **settings: Any,
) -> None:
    """List every language that some ranking (ot) or some weights (hg) give.

    FILE is a .stress file or another tool's tableaux. Over a sweep, the typology is the union.
    """
    study = given.study()
    check_out(out, force)
    output.compile_and_warn(study)
    with progress_bar() as progress:
        found = typology(study, ties=not settings.pop("no_ties"), progress=progress, **settings)
    most = None if everything else LANGUAGES_SHOWN
    output.present(found, typology_view(found, notation_for(study.model, accents), most))
    if out:
        output.save({out: found.as_patterns()}, force)
