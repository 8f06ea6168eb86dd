"""`stressdsl check`."""

from __future__ import annotations

import click

from stressdsl.api.analyses import representability
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import study_options, time_limit_option
from stressdsl.commands.output import Output
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.terminal import new_console, say
from stressdsl.report.views.representability import representability_view
from stressdsl.report.wording import sizes


@define("check")
@time_limit_option
@click.option("--all", "everything", is_flag=True, help="Over a sweep, show the reasons for every answer.")
@study_options
def command(output: Output, given: Given, time_limit: float, everything: bool) -> None:
    """Look for mistakes in FILE, and say whether some weights make each pattern win outright.

    Gives such weights, or a smallest set of words that conflict. A valid file exits with 0 either way.
    """
    study = given.study()
    console = new_console(stderr=output.as_json)
    which = f" in the first of {len(study.runs):,} runs" if len(study.runs) > 1 else ""
    say(console, f"{study.name}: {sizes(study.model)}{which}")
    warnings = output.compile_and_warn(study)
    if any(run.space.hidden_underlying for run in study.runs):
        say(
            console,
            "The file is valid. Its underlying forms are hidden, so `fit` says whether it can be learned.",
        )
        if output.as_json:
            output.print_json(
                {
                    "representable": {one.name: None for one in study.model.patterns},
                    "warnings": warnings.to_json(),
                }
            )
        return
    with progress_bar() as progress:
        found = representability(study, time_limit, progress=progress)
    output.present(found, representability_view(found, everything), warnings=warnings.to_json())
    if not output.as_json and not any(run.patterns for run in study.runs):
        say(console, "The file is valid. `patterns` is empty, so there is none to represent.")
