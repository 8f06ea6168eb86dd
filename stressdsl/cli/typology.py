"""`stressdsl typology`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from stressdsl.analysis.typology import FRAMEWORKS, typology
from stressdsl.cli.options import (
    accents_option,
    compile_and_warn,
    force_option,
    out_option,
    pass_study,
    present,
    refuse_to_replace,
    save,
)
from stressdsl.language.model import Study
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.views.tableaux import notation_for
from stressdsl.report.views.typology import LANGUAGES_SHOWN, typology_view


@click.command("typology")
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
@pass_study
def command(
    study: Study,
    everything: bool,
    out: Path | None,
    force: bool,
    accents: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """List every language that some ranking (ot) or some weights (hg) give.

    FILE is a .stress file or another tool's tableaux. Over a sweep, the typology is the union.
    """
    refuse_to_replace(out, force)
    compile_and_warn(study)
    with progress_bar() as progress:
        found = typology(study, ties=not settings.pop("no_ties"), progress=progress, **settings)
    most = None if everything else LANGUAGES_SHOWN
    present(found, typology_view(found, notation_for(study.model, accents), most), as_json)
    if out:
        save({out: found.as_patterns()}, force)
