"""`stressdsl score`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from stressdsl.api.scoring import SECONDS, score
from stressdsl.api.simulating import resized
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import (
    check_picture,
    data_option,
    file_argument,
    force_option,
    full_option,
    jobs_option,
    json_option,
    plot_option,
    seed_option,
    set_option,
    time_limit_option,
    trials_option,
)
from stressdsl.commands.output import Output
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.views.held_out import held_out_view


@define("score")
@file_argument
@click.option(
    "--by",
    multiple=True,
    metavar="NAME",
    help="The swept name whose values are the theories. The default is the first sweep. May be repeated.",
)
@seed_option
@trials_option
@data_option
@jobs_option
@time_limit_option("How long to count each theory's rankings, before leaving that score out.", SECONDS)
@full_option("Also show every run by itself, the predicted counts, and each family's score.")
@plot_option
@force_option
@set_option
@json_option
def command(
    output: Output,
    given: Given,
    trials: int | None,
    data: int | None,
    everything: bool,
    plot: Path | None,
    force: bool,
    **settings: Any,
) -> None:
    """Compare theories by how well their learners predict the patterns of families that they have not seen.

    FILE needs `observed` counts that come from `language` records. Each family is held out in turn. The
    values of the first sweep are the theories, and any other sweep is fitted to the remaining families.
    """
    study = given.study(resized(trials, data))
    check_picture(plot, force)
    output.warn_before_scoring(study, everything)
    with progress_bar() as progress:
        found = score(study, progress=progress, **settings)
    output.present(found, held_out_view(found, everything), full=everything)
    if plot:
        from stressdsl.report.plots.held_out import held_out_plot

        output.save({plot: held_out_plot(found).rendered(plot.suffix[1:].lower())}, force)
