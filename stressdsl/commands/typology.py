"""`stressdsl typology`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from stressdsl.api.analyses import typology
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import (
    accents_option,
    check_out,
    check_picture,
    force_option,
    out_option,
    study_options,
    time_limit_option,
)
from stressdsl.commands.output import Output
from stressdsl.commands.theories import compile_and_warn, framework_option, full_option, plot_option
from stressdsl.errors import StressError
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.views.tableaux import notation_for
from stressdsl.report.views.typology import typology_view


@define("typology")
@framework_option
@click.option("--no-ties", is_flag=True, help="Leave out the languages in which overt forms tie.")
@click.option("--obeying", metavar="CONSTRAINTS", help="Keep the languages that never violate one of these.")
@click.option("--violating", metavar="CONSTRAINTS", help="Keep the languages that violate each of these.")
@click.option(
    "--family",
    "families",
    multiple=True,
    metavar="PATTERNS",
    help="Take these patterns as the theory. Repeatable.",
)
@click.option("--beside", is_flag=True, help="With --family, take the constraints as a theory too.")
@click.option("--no-list", is_flag=True, help="Only try the patterns, and do not list the languages.")
@time_limit_option
@full_option
@out_option("Write the languages as patterns.", "FILE.stress")
@plot_option
@force_option
@accents_option
@study_options
def command(
    output: Output,
    given: Given,
    no_ties: bool,
    no_list: bool,
    full: bool,
    out: Path | None,
    plot: Path | None,
    force: bool,
    accents: bool,
    **settings: Any,
) -> None:
    """List every language that some ranking (ot) or some weights (hg) give.

    If the study has observed counts, say how many of those languages the theory covers, what it misses and
    what it overgenerates. FILE is a .stress file or another tool's tableaux. Each run of a sweep is a theory.
    """
    study = given.study()
    check_out(out, force)
    check_picture(plot, force)
    if out and no_list:
        raise StressError("--out writes the list of languages, so it cannot go with --no-list")
    if plot and not study.model.plan.observed:
        hint = "Add, for example: study { observed = { Initial: 92, Final: 51 } }"
        raise StressError("the plot shows what is covered, and the study has no observed counts", hint=hint)
    compile_and_warn(output, study, full)
    listed = True if out else False if no_list else None
    with progress_bar() as progress:
        found = typology(study, ties=not no_ties, listed=listed, progress=progress, **settings)
    view = () if output.as_json else typology_view(found, notation_for(study.model, accents), full)
    output.present(found, view)
    files: dict[Path, str | bytes] = {out: found.as_patterns()} if out else {}
    if plot:
        from stressdsl.report.plots.theories import coverage_plot

        files[plot] = coverage_plot(found).rendered(plot.suffix[1:].lower())
    if files:
        output.save(files, force)
