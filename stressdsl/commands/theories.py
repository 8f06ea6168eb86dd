"""What the commands that score theories share."""

from __future__ import annotations

from pathlib import Path

import click

from stressdsl.api.analyses import FRAMEWORKS
from stressdsl.api.loading import review
from stressdsl.commands.output import Output
from stressdsl.model import Study
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.screen import clipped
from stressdsl.report.terminal import new_console, show_diagnostics

WARNINGS_SHOWN = 3

framework_option = click.option(
    "--framework",
    type=click.Choice(FRAMEWORKS, case_sensitive=False),
    default="ot",
    show_default=True,
    help="Whether constraints are ranked (ot) or weighted (hg).",
)
full_option = click.option(
    "--full", "--all", "full", is_flag=True, help="Show everything, not only one screen."
)
plot_option = click.option(
    "--plot",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Draw the theories side by side, as .png, .svg or .pdf.",
)


def compile_and_warn(output: Output, study: Study, full: bool) -> None:
    """Without `full`, a warning takes one line. That GEN lacks a pattern is none, since the answer says so."""
    with progress_bar() as progress:
        warnings = review(study, progress=progress)
    patterns = (pattern for run in study.runs if run.plan.observed for pattern in run.patterns)
    answered = {one.outside_gen.errors[0].message for one in patterns if one.outside_gen}
    kept = [one for one in warnings if one.message not in answered]
    if full:
        show_diagnostics(new_console(stderr=True), kept)
        return
    for warning in kept[:WARNINGS_SHOWN]:
        output.note(clipped(f"warning: {warning.message}"))
    if len(kept) > WARNINGS_SHOWN:
        output.note(f"--full shows all {len(kept):,} warnings, with their places.")
