"""`stressdsl report`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from stressdsl.api.simulating import Results, open_results, repair_folder, write_report
from stressdsl.commands.definition import define
from stressdsl.commands.options import captions_option, full_option, json_option
from stressdsl.commands.output import Output
from stressdsl.report.document import Block, Code, Paragraph, legend
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.terminal import new_console, show
from stressdsl.report.views.simulation.outline import (
    StudyOutline,
    outline_of_results,
    outline_view,
    question_view,
)
from stressdsl.report.views.simulation.study import headline, results_view, summary_view

every_table_option = full_option("Print every table of every run, and not only the answer.")
power_option = click.option(
    "--power",
    type=click.IntRange(0, 10**9),
    metavar="N",
    help="Also show what each pattern has become after N generations.",
)


def _view(results: Results, full: bool, power: int | None, *, saved: bool) -> list[Block]:
    if full:
        return [*headline(results).blocks, *results_view(results, range(len(results.runs)), power)]
    more = "" if saved else ", and --out FOLDER saves them with plots and a report"
    return [
        *summary_view(results, power),
        Paragraph("", is_legend=True),
        *legend(f"--full prints every table{more}."),
    ]


def show_question(output: Output, title: str, outline: StudyOutline, full: bool) -> None:
    view = [*question_view(title, outline), *([outline_view(outline)] if full else [])]
    show(new_console(stderr=output.as_json), view)


def present_results(
    output: Output,
    results: Results,
    folder: Path | None,
    full: bool,
    power: int | None,
    runs: Sequence[int] = (),
    captions: bool = True,
) -> None:
    """Prints the results and, if they have a folder, draws its plots and page."""
    output.result = results
    if output.as_json:
        content = results.to_json()
        if power is not None:
            for run, shown in zip(results.runs, content["runs"], strict=True):
                rows = zip(run.patterns, run.matrix(power).tolist(), strict=True)
                shown["power"] = {name: dict(zip(run.patterns, row, strict=True)) for name, row in rows}
        output.print_json(content)
    else:
        output.show_view([Paragraph(""), *_view(results, full, power, saved=bool(folder))], full=full)
    if folder:
        with progress_bar() as progress:
            page = write_report(
                results, folder, runs=runs, power=power, captions=captions, overwrite=True, progress=progress
            )
        restored, lost = repair_folder(folder, results)
        closing: list[Block] = [Paragraph("")]
        if restored:
            closing.append(Paragraph(f"Restored, as they were missing or cut short: {', '.join(restored)}."))
        if lost:
            again = f"To make them again, simulate into a new folder with --seed {results.seed}."
            closing.append(Paragraph(f"Missing or cut short: {', '.join(lost)}. {again}", "warning"))
        tables = "The other tables and the plots" if lost else "Tables and plots"
        show(
            new_console(stderr=output.as_json),
            [*closing, Code(f"{tables} are in {folder}. The report is {page}")],
        )


@define("report", takes_study=False)
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--run",
    "runs",
    type=click.IntRange(1),
    multiple=True,
    metavar="N",
    help="Draw this run of a sweep in detail, in place of the best and the first. May be repeated.",
)
@every_table_option
@power_option
@captions_option
@json_option
def command(
    output: Output, folder: Path, runs: tuple[int, ...], everything: bool, power: int | None, captions: bool
) -> None:
    """Print the results in FOLDER and redraw its plots and page, without simulating."""
    results = open_results(folder)
    if not output.as_json:
        show_question(output, results.title, outline_of_results(results), everything)
    present_results(output, results, folder, everything, power, runs, captions)
