"""`stressdsl check`."""

from __future__ import annotations

from stressdsl.api.analyses import rank, representability
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import full_option, study_options, time_limit_option
from stressdsl.commands.output import Output
from stressdsl.report.document import Paragraph
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.terminal import new_console, say
from stressdsl.report.views.ranking import rankings_view
from stressdsl.report.views.representability import representability_view
from stressdsl.report.wording import sizes
from stressdsl.result import Result


@define("check")
@time_limit_option()
@full_option("Show the margins, and the reason for every answer.")
@study_options
def command(output: Output, given: Given, time_limit: float, everything: bool) -> None:
    """Look for mistakes in FILE, and say whether its constraints can give each pattern.

    It shows weights that do, or a smallest set of words that conflict. A valid file exits with 0 either way.
    """
    study = given.study()
    warnings = output.compile_and_warn(study)
    which = f" in the first of {len(study.runs):,} runs" if len(study.runs) > 1 else ""
    valid = f"{study.name} has no errors. It has {sizes(study.model)}{which}."
    if not any(run.patterns for run in study.runs):
        valid = f"Yes: {valid} There is no pattern to check."
    if any(run.space.hidden_underlying for run in study.runs):
        said = f"Yes: {valid} Its underlying forms are hidden, so only `fit` can say whether it is learned."
        undecided = {one.name: None for one in study.model.patterns}
        if output.as_json:
            output.print_json({"representable": undecided, "warnings": warnings.to_json()})
        say(new_console(stderr=output.as_json), said)
        return
    with progress_bar() as progress:
        if any(run.space.is_directional and run.patterns for run in study.runs):
            # Such a constraint has no weight, so the question is whether some ranking gives the pattern.
            ranked = rank(study, time_limit=time_limit, conditions=everything, progress=progress)
            answers = {name: one.rankable for name, one in ranked.items()}
            found: Result = ranked
            view, extra = rankings_view(ranked, everything), {"representable": answers}
        else:
            margins = everything or output.as_json
            found = weighed = representability(study, time_limit, margins=margins, progress=progress)
            view, extra = representability_view(weighed, everything), {}
    output.present(found, [*view, Paragraph(valid)], full=everything, warnings=warnings.to_json(), **extra)
