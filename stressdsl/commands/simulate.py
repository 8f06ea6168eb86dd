"""`stressdsl simulate`."""

from __future__ import annotations

from concurrent.futures import Executor
from contextlib import ExitStack
from pathlib import Path

import click

from stressdsl.api.simulating import Simulation, cluster_at, resized
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import (
    data_option,
    file_argument,
    jobs_option,
    json_option,
    out_option,
    seed_option,
    set_option,
    trials_option,
)
from stressdsl.commands.output import Output
from stressdsl.commands.report import every_table_option, power_option, present_results, show_question
from stressdsl.errors import StressError
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.views.simulation.outline import outline_of_study


@define("simulate")
@file_argument
@seed_option
@trials_option
@data_option
@jobs_option
@set_option
@out_option("Save tables, plots and a report here. A run that was interrupted is resumed.", "FOLDER")
@click.option("--cluster", metavar="ADDRESS", help="Run on the Dask scheduler at this address.")
@click.option("--sensitivity", is_flag=True, help="Repeat the study with each assumption changed in turn.")
@every_table_option
@power_option
@json_option
def command(
    output: Output,
    given: Given,
    seed: int | None,
    trials: int | None,
    data: int | None,
    jobs: int | None,
    out: Path | None,
    cluster: str | None,
    sensitivity: bool,
    everything: bool,
    power: int | None,
) -> None:
    """Teach each pattern of FILE to many learners, and predict how frequent it should be.

    FILE is a .stress file, or the name of a bundled one (see `stressdsl list`).
    """
    study = given.study(resized(trials, data))
    if power is not None and not all(run.every_pattern_teaches for run in study.runs):
        raise StressError("--power needs every pattern to be among the teachers")
    output.compile_and_warn(study, everything)
    with ExitStack() as stack:
        executor: Executor | None = None
        if cluster:
            executor, threads = stack.enter_context(cluster_at(cluster, output.note))
            if not threads:
                output.note("The cluster has no workers yet. Waiting for them.")
            jobs = jobs or threads or 16
        simulation = Simulation(study, seed, out, sensitivity=sensitivity)
        title = study.description.partition("\n")[0] or study.name
        show_question(output, title, outline_of_study(simulation.study, simulation.seed), everything)
        if simulation.folder and simulation.folder.is_complete:
            output.note(
                f"{out} already holds this study's results. They are only redrawn, not simulated again."
            )
        results = simulation.run(jobs, executor, stack.enter_context(progress_bar()))
    present_results(output, results, out, everything, power)
