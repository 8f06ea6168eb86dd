"""`stressdsl rank`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from stressdsl.analysis.ranking import rank
from stressdsl.cli.options import (
    captions_option,
    check_picture,
    compile_and_warn,
    force_option,
    out_option,
    pass_study,
    pattern_option,
    present,
    save,
    time_limit_option,
)
from stressdsl.errors import StressError
from stressdsl.language.model import Study
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.views.ranking import rankings_view


@click.command("rank")
@pattern_option
@time_limit_option
@click.option("--all", "everything", is_flag=True, help="Find the necessary conditions of every pattern.")
@out_option("Draw a Hasse diagram, as .svg, .pdf or .png.")
@captions_option
@force_option
@pass_study
def command(
    study: Study,
    everything: bool,
    out: Path | None,
    captions: bool,
    force: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Find a ranking that gives each pattern in OT, with the conditions that any such ranking meets.

    Where there is none, gives a smallest set of words that conflict. FILE may be another tool's tableaux.
    """
    check_picture(out, force)
    compile_and_warn(study)
    with progress_bar() as progress:
        found = rank(study, conditions=everything or None, progress=progress, **settings)
    present(found, rankings_view(found, everything), as_json)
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
        save({out: figure.rendered(out.suffix[1:].lower())}, force)
