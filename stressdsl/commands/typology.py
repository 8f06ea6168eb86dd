"""`stressdsl typology`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from stressdsl.api.analyses import FRAMEWORKS, typology
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import (
    accents_option,
    captions_option,
    check_out,
    check_picture,
    force_option,
    full_option,
    out_option,
    plot_option,
    study_options,
    time_limit_option,
)
from stressdsl.commands.output import Output
from stressdsl.errors import StressError
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.views.tableaux import notation_for
from stressdsl.report.views.typology import typology_view

framework_option = click.option(
    "--framework",
    type=click.Choice(FRAMEWORKS, case_sensitive=False),
    default="ot",
    show_default=True,
    help="Rank the constraints, as in Optimality Theory (ot), or weight them, as in Harmonic Grammar (hg).",
)


@define("typology")
@framework_option
@click.option(
    "--no-ties", is_flag=True, help="Leave out the languages in which some word has forms that tie."
)
@click.option(
    "--obeying",
    metavar="CONSTRAINTS",
    help="Keep only the languages in which at least one of these constraints is never violated.",
)
@click.option(
    "--violating",
    metavar="CONSTRAINTS",
    help="Keep only the languages that violate each of these constraints in some word.",
)
@click.option(
    "--family",
    "families",
    multiple=True,
    metavar="PATTERNS",
    help="Take a family or group of patterns as the theory, in place of the constraints. May be repeated.",
)
@click.option("--beside", is_flag=True, help="With --family, compare the constraints with the family.")
@click.option(
    "--list/--no-list",
    "listed",
    default=None,
    help="List the languages however long it takes, or only say which patterns are generated. "
    "By default, a study with observed counts does without a list that is too long.",
)
@time_limit_option()
@full_option("Show every language, with the grammars that give it.")
@out_option("Write the languages to a file, as patterns that another study can use.", "FILE.stress")
@plot_option
@captions_option
@force_option
@accents_option
@study_options
def command(
    output: Output,
    given: Given,
    no_ties: bool,
    listed: bool | None,
    everything: bool,
    out: Path | None,
    plot: Path | None,
    captions: bool,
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
    if out and listed is False:
        raise StressError("--out writes the list of languages, so it cannot go with --no-list")
    if plot and not study.model.plan.observed:
        hint = "Add, for example: study { observed = { Initial: 92, Final: 51 } }"
        raise StressError("the plot shows what is covered, and the study has no observed counts", hint=hint)
    output.warn_before_scoring(study, everything)
    with progress_bar() as progress:
        found = typology(
            study, ties=not no_ties, listed=True if out else listed, progress=progress, **settings
        )
    view = typology_view(found, notation_for(study.model, accents), everything)
    output.present(found, view, full=everything)
    files: dict[Path, str | bytes] = {out: found.as_patterns()} if out else {}
    if plot:
        from stressdsl.report.plots.theories import coverage_plot

        figure = coverage_plot(found)
        files[plot] = (figure if captions else figure.without_captions()).rendered(plot.suffix[1:].lower())
    if files:
        output.save(files, force)
