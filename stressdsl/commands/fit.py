"""`stressdsl fit`."""

from __future__ import annotations

from pathlib import Path
from typing import Any, get_args

import click

from stressdsl.api.fitting import FOLDS, HeldOut, Spread, fit, write_fits
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import (
    captions_option,
    force_option,
    full_option,
    out_option,
    pattern_option,
    study_options,
)
from stressdsl.commands.output import Output
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.views.fitting import fits_view


def _numbers(context: click.Context, option: click.Parameter, given: str | None) -> float | str | None:
    """Anything but one plain number is left for the file's names to settle."""
    try:
        return None if given is None else float(given)
    except ValueError:
        return given


@define("fit")
@pattern_option
@click.option(
    "--sigma",
    callback=_numbers,
    metavar="NUMBERS",
    help="The standard deviation of a Gaussian prior: 10, or 'A=0.5, else=10'. Without it there is none.",
)
@click.option(
    "--mu",
    default="0",
    callback=_numbers,
    metavar="NUMBERS",
    help="The prior's mean: 0, or 'A=1, else=0'.  [default: 0]",
)
@click.option("--prior", metavar="FILE", help="A file of priors, from maxent.ot or the MaxEnt Grammar Tool.")
@click.option(
    "--spread",
    type=click.Choice(get_args(Spread)),
    help="What that file's third column is, if it has no header.",
)
@click.option("--negative", is_flag=True, help="Allow weights below 0.")
@click.option("--tests", is_flag=True, help="Test each constraint, by fitting again without it.")
@click.option("--predict", metavar="TABLE", help="Predict the forms of these held-out or wug words.")
@click.option("--temperature", type=float, default=1.0, help="Divide the weights by this for --predict.")
@click.option("--tokens", type=float, help="Scale the frequencies to this many observations.")
@click.option(
    "--folds",
    type=click.IntRange(0),
    help="Cross-validate over this many parts of the data.  "
    f"[default: {FOLDS} over a sweep of constraint sets, otherwise 0]",
)
@click.option(
    "--hold-out",
    type=click.Choice(get_args(HeldOut), case_sensitive=False),
    help="What cross-validation leaves out.  [default: items if there are any, otherwise words]",
)
@click.option(
    "--restarts",
    type=click.IntRange(0),
    help="How many random starts to try where the fit may be a local optimum.  "
    "[default: until the best has been reached several times]",
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, show_default=True, help="Fix the random starts and folds."
)
@full_option("Show every fit's weights, forms and information criteria.")
@out_option("Save tables, plots, a report and the fitted grammar in this new folder.", "FOLDER")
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
    """Find the MaxEnt weights that make each pattern's overt forms most likely.

    FILE is a .stress file or another tool's tableaux. The constraint sets of a sweep are compared.
    """
    study = given.study()
    if out:
        from stressdsl.report.fits.folder import refuse_if_taken

        refuse_if_taken(out, force)
    output.compile_and_warn(study, everything)
    with progress_bar() as progress:
        fits = fit(study, progress=progress, **settings)
    output.say_how_read(fits.read)
    if out:
        page = write_fits(fits, out, captions=captions, overwrite=force)
    output.present(fits, fits_view(fits, everything))
    if out:
        output.note(f"Tables, plots and the grammar are in {out}. The report is {page}")
