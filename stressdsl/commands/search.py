"""`stressdsl search`."""

from __future__ import annotations

from typing import Any

import click

from stressdsl.api.searching import LARGEST, SECONDS, search
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import accents_option, full_option, study_options, time_limit_option
from stressdsl.commands.output import Output
from stressdsl.commands.typology import framework_option
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.views.subsets import subsets_view
from stressdsl.report.views.tableaux import notation_for


@define("search")
@framework_option
@click.option(
    "--size",
    type=click.IntRange(1),
    metavar="N",
    help=f"Look for subsets of at most N constraints. The default is {LARGEST}.",
)
@time_limit_option(
    "How long to search, before giving the best subsets so far and marking them as not exact.", SECONDS
)
@full_option("Show every subset, with all that it misses and overgenerates.")
@accents_option
@study_options
def command(output: Output, given: Given, everything: bool, accents: bool, **settings: Any) -> None:
    """For each size, find the subset of `con` that covers most of the observed languages.

    It also shows what each subset overgenerates, and which of the library's constraints would capture the
    patterns that all of `con` misses. FILE needs `observed` counts.
    """
    study = given.study()
    output.warn_before_scoring(study, everything)
    with progress_bar() as progress:
        found = search(study, progress=progress, **settings)
    view = subsets_view(found, notation_for(study.model, accents), everything)
    output.present(found, view, full=everything)
