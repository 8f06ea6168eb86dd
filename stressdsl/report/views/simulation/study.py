"""A whole simulation: its answer, and the runs that are shown in detail."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from stressdsl.report.document import (
    Block,
    Code,
    Fields,
    Paragraph,
    Plots,
    Section,
    notes,
)
from stressdsl.report.views.simulation.answer import answer, answer_table
from stressdsl.report.views.simulation.remarks import (
    best_run_notes,
    doubts_of,
)
from stressdsl.report.views.simulation.run import powers_table, run_view
from stressdsl.report.views.simulation.sensitivity import sensitivity_summary
from stressdsl.report.views.simulation.sweep import error_across, fit_across, starred, sweep_view
from stressdsl.simulation.results import Results

RUNS_IN_DETAIL = 3


def runs_in_detail(results: Results) -> list[int]:
    """The best-fitting first. Of a long sweep, only those and the first run."""
    others = range(len(results.runs)) if len(results.runs) <= RUNS_IN_DETAIL else [0]
    return list(dict.fromkeys([*results.best_runs[:RUNS_IN_DETAIL], *others]))


def results_view(results: Results, shown: Sequence[int] = (), power: int | None = None) -> Iterator[Section]:
    """The runs with these numbers in detail, and the sweep."""
    if len(results.runs) == 1:
        yield from (replace(section, figures_of=results.run) for section in run_view(results.run, power))
        return
    shown = shown or runs_in_detail(results)
    for number in shown:
        run = results.runs[number]
        yield Section(f"Run {starred(results, number)}: {run.label}", list(run_view(run, power)), "run", run)
    yield Section("The sweep", list(sweep_view(results, shown)), figures_of=results)


def headline(results: Results) -> Section:
    """The answer in sentences, with every doubt."""
    return Section("In short", [*_sentences(results), *_doubts(results)], "headline")


def _sentences(results: Results) -> list[Block]:
    run, lines = results.run, [Paragraph(note) for note in best_run_notes(results)]
    if len(results.runs) > 1 and not lines:
        lines.append(
            Paragraph(f"This is the answer in the first of {len(results.runs):,} runs ({run.label}).")
        )
    return [*lines, *answer(run)]


def _doubts(results: Results) -> list[Paragraph]:
    others = (doubts_of(results.runs[number], f"Run {number + 1}: ") for number in results.best_runs[1:])
    return [*doubts_of(results.run), *chain(*others)]


def summary_view(results: Results, power: int | None = None) -> Iterator[Block]:
    """The answer, the table that gives it, and the doubts. A sweep has a table of its runs too."""
    run = results.run
    yield from _sentences(results)
    if len(results.runs) == 1 or run.prediction:
        yield from answer_table(run)
        yield Section("", [Plots(("prediction" if run.prediction else "errors",))], figures_of=run)
    if len(results.runs) > 1:
        across = fit_across(results) if run.prediction else error_across(results)
        yield Section("", list(across), figures_of=results)
    if power is not None:
        yield powers_table(run, power)
    if run.sensitivity is not None:
        yield from sensitivity_summary(run, run.sensitivity)
    if doubts := _doubts(results):
        yield from [Paragraph(""), *doubts]


def provenance(results: Results, shown: Sequence[int]) -> Iterator[Block]:
    versions = ", ".join(f"{name} {version}" for name, version in results.versions.items())
    yield Fields([("seed", str(results.seed)), ("versions", versions)])
    if any(results.models):
        yield from notes("A resolved model has every name and default written out, and runs as it is.")
    for number in shown:
        if len(results.models) > number and results.models[number]:
            which = f" of run {number + 1}" if len(results.runs) > 1 else ""
            yield Code(results.models[number], f"The resolved model{which}")
