"""`stressdsl rank`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from stressdsl.api.analyses import rank
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import (
    captions_option,
    check_picture,
    force_option,
    full_option,
    out_option,
    pattern_option,
    study_options,
    time_limit_option,
)
from stressdsl.commands.output import Output
from stressdsl.errors import StressError
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.views.ranking import rankings_view


@define("rank")
@pattern_option
@time_limit_option()
@full_option("Find the necessary conditions of every pattern.")
@out_option("Draw a Hasse diagram, as .svg, .pdf or .png.")
@captions_option
@force_option
@study_options
def command(
    output: Output,
    given: Given,
    everything: bool,
    out: Path | None,
    captions: bool,
    force: bool,
    **settings: Any,
) -> None:
    """Find a ranking that gives each pattern in OT, with the conditions that any such ranking meets.

    Where there is none, gives a smallest set of words that conflict. FILE may be another tool's tableaux.
    """
    study = given.study()
    check_picture(out, force)
    output.compile_and_warn(study, everything)
    with progress_bar() as progress:
        found = rank(study, conditions=everything or None, progress=progress, **settings)
    output.present(found, rankings_view(found, everything))
    if out:
        from stressdsl.report.plots.hasse import hasse

        (name, ranking), *others = (entry for _, own in found.by_run for entry in own.items())
        if others:
            hint = "Choose with --pattern, and end any sweep with --set."
            raise StressError(f"a diagram is of one ranking, and there are {len(others) + 1:,}", hint=hint)
        if not ranking.rankable:
            raise StressError(f"there is no ranking for `{name}` to draw")
        figure = hasse(ranking, f"{name}: necessary rankings")
        figure = figure if captions else figure.without_captions()
        output.save({out: figure.rendered(out.suffix[1:].lower())}, force)
