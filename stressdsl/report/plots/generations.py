"""Figures of iterated learning, and of what it predicts."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.ticker import FixedLocator, NullLocator

from stressdsl import estimates
from stressdsl.errors import StressError
from stressdsl.estimates import Estimate
from stressdsl.report.plots import charts
from stressdsl.report.plots.choosing import Names, at_most, chosen, run_of, titled
from stressdsl.report.plots.matrices import history_of
from stressdsl.report.plots.registry import plot
from stressdsl.report.plots.style import GREY, INK, PALE, PaperFigure
from stressdsl.report.views.simulation.remarks import (
    marked,
    marks_explained,
    predicted_text,
    squared_error_text,
)
from stressdsl.simulation.prediction import iterated
from stressdsl.simulation.results import Results, Run, Trajectories

Members = Mapping[str, Sequence[str]]


def _shown(run: Run, patterns: Names, groups: Names | bool) -> tuple[Members, list[str]]:
    """The patterns behind each line, and the notes that these lines call for."""
    members: dict[str, Sequence[str]] = {}
    if patterns is not None or not groups:
        members |= {name: [name] for name in chosen(run, patterns, run.patterns)}
    if groups:
        wanted = chosen(run, None if groups is True else groups, run.groups, "group")
        members |= {name: run.groups[name] for name in wanted}
    if not members:
        raise StressError("this run has no groups", hint="Name one with `group Name = A, B`.")
    names, cut = at_most(list(members), charts.MOST_LINES)
    return {name: members[name] for name in names}, cut + marks_explained([run], names)


@plot(
    lambda run: run.patterns[1:] and run.trajectories,
    variants=lambda run, power: {"group_trajectories": {"groups": True}} if run.groups else {},
)
def trajectories(
    source: Run | Results, *, patterns: Names = None, groups: Names | bool = None, renormalise: bool = False
) -> PaperFigure:
    """Shares under powers of the transition matrix, with 95% bands.

    `groups=True` shows every group. With `renormalise`, shares are of the patterns shown.
    """
    run = run_of(source)
    if not (course := run.trajectories):
        raise StressError("shares over generations need every pattern to be among the teachers")
    members, notes = _shown(run, patterns, groups)
    shares = _renormalised(run, course, members) if renormalise else course.shares | course.group_shares
    lines = [charts.Line(marked(run, name), course.generations, shares[name]) for name in members]
    method = "Powers of the transition matrix, with 95% bands."
    fit = run.prediction if run.settings.get("predict") != "chains" else None
    fitted = fit.generations if fit and fit.status == "determined" else None
    method += " The dotted upright marks the fitted generation." if fitted else ""
    figure = _shares_chart(lines, titled(run, "Shares over generations"), [method, *notes], renormalise)
    axes, last = figure.axes[0], course.generations[-1]
    axes.set_xscale("symlog", linthresh=1, linscale=0.4)
    axes.set_xlim(0, last)
    axes.xaxis.set_major_locator(FixedLocator([0, *(10**n for n in range(len(str(last))))]))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(charts.PLAIN_NUMBERS)
    if fitted:
        for panel in figure.axes:
            panel.axvline(fitted.value, color=GREY, linewidth=0.8, linestyle=":", clip_on=False)
    return figure


def _shares_chart(
    lines: Sequence[charts.Line], title: str, notes: Sequence[str], renormalised: bool
) -> PaperFigure:
    ylabel = "share of those shown" if renormalised else "share"
    figure = charts.line_chart(charts.in_panels(lines), title, notes, "generation", ylabel)
    figure.axes[0].set_ylim(0, min(figure.axes[0].get_ylim()[1], 1.02))
    return figure


def _renormalised(run: Run, course: Trajectories, members: Members) -> dict[str, list[Estimate]]:
    """The band of a ratio does not follow from the bands of its parts, so the matrices are drawn again."""
    start = np.array([course.shares[name][0].value for name in run.patterns])
    columns = iterated.membership(run.patterns, list(members.values()))

    def shown(matrices: np.ndarray) -> np.ndarray:
        shares = iterated.after(start, matrices, course.generations)
        return shares @ columns / np.maximum(shares @ columns.max(axis=1), 1e-300)[..., None]

    return dict(
        zip(members, iterated.bands(run.transition_counts, shown, np.random.default_rng(0)), strict=True)
    )


@plot(lambda run: run.patterns[1:] and run.chain_history)
def chains(
    source: Run | Results,
    *,
    patterns: Names = None,
    groups: Names | bool = None,
    teachers: Names = None,
    renormalise: bool = False,
) -> PaperFigure:
    """Shares in each generation of the direct chains, pooled over the `teachers` that began them."""
    run = run_of(source)
    history = history_of(run)
    members, notes = _shown(run, patterns, groups)
    starts = chosen(run, teachers, history.shares, "teacher")
    counts = history.count * np.sum([list(history.shares[name].values()) for name in starts], axis=0).T
    columns = iterated.membership(run.patterns, list(members.values()))
    totals = (counts @ columns.max(axis=1) if renormalise else counts.sum(axis=1)).tolist()
    points: list[Sequence[Estimate]] = [
        estimates.shares(row, total) if total else [Estimate(math.nan, 0, 1)] * len(members)
        for row, total in zip(counts @ columns, totals, strict=True)
    ]
    begun = np.array([name in starts for name in run.patterns], dtype=float)
    whole = begun @ columns.max(axis=1) if renormalise else len(starts)
    from_patterns = bool(begun.sum() == len(starts) and whole)
    if from_patterns:
        points.insert(0, [Estimate(share, share, share) for share in (begun @ columns / whole).tolist()])
    generations = range(not from_patterns, len(counts) + 1)
    lines = [
        charts.Line(marked(run, name), generations, [point[number] for point in points])
        for number, name in enumerate(members)
    ]
    origin = starts[0] if len(starts) == 1 else f"each of {len(starts):,} teachers"
    method = f"Chains: {history.count:,} from {origin}, with 95% bands."
    return _shares_chart(lines, titled(run, "Shares in direct chains"), [method, *notes], renormalise)


@plot(lambda run: run.prediction)
def prediction(source: Run | Results, *, patterns: Names = None) -> PaperFigure:
    """Predicted against observed counts, beside equal shares. If undetermined, only the intervals."""
    run = run_of(source)
    if not (fit := run.prediction):
        raise StressError("this run predicts no counts", hint="Give `observed` in `study`.")
    names, cut = at_most(chosen(run, patterns, fit.counts), charts.MOST_LABELS)
    determined = fit.status == "determined"
    generation = predicted_text(fit, fit.generations) + (", at its bound" if fit.at_bound else "")
    notes = [f"Generation {generation}. {squared_error_text(fit)}"]
    notes += [f"Doubt: {doubt.text.replace('`', '')}" for doubt in fit.doubts or ()]
    notes += [*cut, *marks_explained([run], names)]
    title = titled(run, "Predicted against observed" + ("" if determined else ": undetermined"))
    figure, axes = charts.row_chart(
        [marked(run, name) for name in names], title, notes, "languages", keyed=True
    )
    rows = range(len(names))
    observed = axes.barh(rows, [fit.observed[name] for name in names], 0.7, color=PALE)
    sizes = {name: len(run.groups.get(name, [name])) for name in fit.observed}
    each = sum(fit.observed.values()) / sum(sizes.values())
    (equal,) = axes.plot([each * sizes[name] for name in names], rows, "x", color=INK, zorder=5)
    counts = [fit.counts[name] if determined else replace(fit.counts[name], value=math.nan) for name in names]
    predicted = charts.row_intervals(axes, counts)
    meaning = "predicted, 95% interval" if determined else "95% interval"
    charts.top_key(axes, {"observed": observed, meaning: predicted, "equal shares": equal})
    axes.grid(False, axis="y")
    return figure
