"""Heat maps of where learners end."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from stressdsl.errors import StressError
from stressdsl.report.plots.charts import heat_map
from stressdsl.report.plots.choosing import Names, chosen, run_of, titled
from stressdsl.report.plots.registry import Options, plot
from stressdsl.report.plots.style import PaperFigure
from stressdsl.report.views.simulation.remarks import marked, marks_explained
from stressdsl.report.wording import counted
from stressdsl.simulation.results import ChainHistory, Results, Run


def _to_the_power(run: Run, power: int | None) -> Options:
    return {f"transitions_power_{power}": {"power": power}} if run.trajectories and power is not None else {}


@plot(lambda run: run.patterns[1:], variants=_to_the_power)
def transitions(source: Run | Results, *, patterns: Names = None, power: int = 1) -> PaperFigure:
    """The share of each teacher's learners that end nearest each pattern, or that matrix to a power."""
    run = run_of(source)
    if not run.patterns or power < 0:
        raise StressError("a plot of transitions needs patterns, and a power of 0 or more")
    if power == 1:
        shares = {name: [share.value for share in row.values()] for name, row in run.transitions.items()}
        unlisted = {name: share.value for name, share in run.unlisted.items()}
        return _matrix(run, patterns, shares, unlisted, "Transitions")
    powers = dict(zip(run.patterns, run.matrix(power).tolist(), strict=True))
    return _matrix(run, patterns, powers, None, f"Transitions over {counted(power, 'generation')}")


@plot(lambda run: run.patterns[1:] and run.chain_history)
def chain_transitions(source: Run | Results, *, patterns: Names = None) -> PaperFigure:
    """The share of each teacher's direct chains that end nearest each pattern."""
    run = run_of(source)
    history = history_of(run)
    last = {name: [line[-1] for line in lines.values()] for name, lines in history.shares.items()}
    unlisted = {name: line[-1] for name, line in history.unlisted.items()}
    length = counted(len(next(iter(history.unlisted.values()))), "generation")
    return _matrix(run, patterns, last, unlisted, f"Direct chains after {length}")


def history_of(run: Run) -> ChainHistory:
    if not (run.chain_history and run.patterns):
        raise StressError("this run has no direct chains among patterns", hint="Set `chains` in `study`.")
    return run.chain_history


def _matrix(
    run: Run,
    patterns: Names,
    shares: Mapping[str, list[float]],
    unlisted: Mapping[str, float] | None,
    title: str,
) -> PaperFigure:
    outcomes = chosen(run, patterns, run.patterns)
    teachers = [name for name in outcomes if name in shares]
    teachers += [name for name in shares if name not in run.patterns or not teachers]
    values = np.array([shares[name] for name in teachers])[:, [run.patterns.index(name) for name in outcomes]]
    headers, notes = [marked(run, name) for name in outcomes], marks_explained([run], [*teachers, *outcomes])
    if unlisted is not None:
        values = np.column_stack([values, [unlisted[name] for name in teachers]])
        headers.append("unlisted")
        notes.insert(0, "Unlisted: most probable forms are no pattern's. These also count for the nearest.")
    return heat_map(
        values,
        [marked(run, name) for name in teachers],
        headers,
        titled(run, title),
        notes,
        names=("teacher", "nearest pattern", "share"),
        shares=True,
        written=[list(map(_written, row)) for row in values.tolist()],
        apart=unlisted is not None,
    )


def _written(share: float) -> str:
    if share in (0, 1):
        return "1" if share else ""
    return "<.001" if share < 0.0005 else f"{min(share, 0.999):.3f}".removeprefix("0")
