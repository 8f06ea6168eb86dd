"""`stressdsl search`."""

from __future__ import annotations

from typing import Any

import click

from stressdsl.api.searching import LARGEST, SECONDS, search
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import accents_option, study_options
from stressdsl.commands.output import Output
from stressdsl.commands.theories import compile_and_warn, framework_option, full_option
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.views.subsets import subsets_view
from stressdsl.report.views.tableaux import notation_for


@define("search")
@framework_option
@click.option("--size", type=click.IntRange(1), help=f"The largest subset to look for; by default {LARGEST}.")
@click.option(
    "--time-limit",
    type=click.FloatRange(0),
    default=SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="After this, the best subsets so far are given, and marked as not exact.",
)
@full_option
@accents_option
@study_options
def command(output: Output, given: Given, full: bool, accents: bool, **settings: Any) -> None:
    """For each size, find the subset of `con` that covers most of the observed languages.

    It also shows what each subset overgenerates, and which of the library's constraints would capture the
    patterns that all of `con` misses. FILE needs `observed` counts.
    """
    study = given.study()
    compile_and_warn(output, study, full)
    with progress_bar() as progress:
        found = search(study, progress=progress, **settings)
    output.present(
        found, () if output.as_json else subsets_view(found, notation_for(study.model, accents), full)
    )
