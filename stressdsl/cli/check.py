"""`stressdsl check`."""

from __future__ import annotations

import click

from stressdsl.analysis.representability import representability
from stressdsl.cli.options import (
    compile_and_warn,
    pass_study,
    present,
    time_limit_option,
)
from stressdsl.language.model import Study
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.terminal import new_console, say
from stressdsl.report.views.representability import representability_view
from stressdsl.report.wording import sizes


@click.command("check")
@time_limit_option
@click.option("--all", "everything", is_flag=True, help="Over a sweep, show the reasons for every answer.")
@pass_study
def command(study: Study, time_limit: float, everything: bool, as_json: bool) -> None:
    """Look for mistakes in FILE, and say whether some weights make each pattern win outright.

    Gives such weights, or a smallest set of words that conflict. A valid file exits with 0 either way.
    """
    console = new_console(stderr=as_json)
    which = f" in the first of {len(study.runs):,} runs" if study.runs[1:] else ""
    say(console, f"{study.name}: {sizes(study.model)}{which}")
    warnings = compile_and_warn(study)
    with progress_bar() as progress:
        found = representability(study, time_limit, progress=progress)
    present(found, representability_view(found, everything), as_json, warnings=warnings.to_json())
    if not as_json and not any(run.patterns for run in study.runs):
        say(console, "The file is valid. `patterns` is empty, so there is none to represent.")
