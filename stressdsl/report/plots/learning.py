"""Figures of how well one generation learns."""

from __future__ import annotations

from typing import Any

from stressdsl.errors import StressError
from stressdsl.report.plots import charts
from stressdsl.report.plots.choosing import Names, at_most, chosen, run_of, titled
from stressdsl.report.plots.registry import plot
from stressdsl.report.plots.style import (
    COLOURS,
    GREY,
    LINE,
    PaperFigure,
    inches_wide,
    label,
    line_count,
    line_style,
    new_figure,
)
from stressdsl.report.views.simulation.remarks import mark_of, marked, marks_explained
from stressdsl.report.wording import counted
from stressdsl.simulation.results import Results, Run


@plot(lambda run: run.curves.data[1:])
def curves(source: Run | Results, *, patterns: Names = None) -> PaperFigure:
    """Mean error against the examples heard, with 95% bands."""
    run = run_of(source)
    names, cut = at_most(chosen(run, patterns, run.curves.error), charts.MOST_LINES)
    lines = [charts.Line(marked(run, name), run.curves.data, run.curves.error[name]) for name in names]
    notes = [f"Means of up to {counted(run.curves.learners, 'learner')} each, with 95% bands.", *cut]
    notes += marks_explained([run], names)
    figure = charts.line_chart(
        charts.in_panels(lines), titled(run, "Learning curves"), notes, "examples heard", "error"
    )
    figure.axes[0].set(xlim=(0, run.curves.data[-1] or 1), ylim=(0, None))
    return figure


@plot()
def errors(source: Run | Results, *, patterns: Names = None) -> PaperFigure:
    """Each teacher's final error with its 95% interval, easiest first."""
    run = run_of(source)
    ordered = sorted(chosen(run, patterns, run.error), key=lambda name: run.error[name].value)
    names, cut = at_most(ordered, charts.MOST_LABELS)
    figure, axes = charts.row_chart(
        [marked(run, name) for name in names],
        titled(run, f"Error after {counted(run.curves.data[-1], 'example')}"),
        [*cut, *marks_explained([run], names)],
        "mean error, with 95% interval",
    )
    charts.row_intervals(axes, [run.error[name] for name in names])
    axes.set_xlim(left=0)
    return figure


@plot(lambda run: run.comparisons)
def comparisons(source: Run | Results, *, patterns: Names = None) -> PaperFigure:
    """The error of each pattern against that of its flip, or of whatever `compare` pairs it with."""
    run = run_of(source)
    if not run.comparisons:
        raise StressError(
            "this run compares no patterns", hint="Add a line such as `compare P with flip(P)`."
        )
    wanted = chosen(run, patterns, dict.fromkeys(n for c in run.comparisons for n in (c.first, c.second)))
    pairs = [(c.first, c.second) for c in run.comparisons if c.first in wanted or c.second in wanted]
    flips = all(second == f"flip({first})" for first, second in pairs)
    labels = [
        marked(run, first) + ("" if flips and not mark_of(run, second) else f" against {marked(run, second)}")
        for first, second in pairs
    ]
    names, cut = at_most(labels, charts.MOST_LABELS)
    pairs = pairs[: len(names)]
    numbered = len(pairs) > len(COLOURS)
    key = [label(f"{number}. {name}" if numbered else name, 40) for number, name in enumerate(names, 1)]
    side = max(3.2, min(4.6, 1.2 * LINE * len(key)))
    which = ("pattern", "its flip") if flips else ("first pattern", "second pattern")
    notes = [f"Bars are 95% intervals. Above the diagonal, the {which[0]} is learned better.", *cut]
    figure = new_figure(
        max(side + 0.45, sum(LINE * line_count(name) + 0.015 for name in key) + 0.55),
        titled(run, "Each pattern against its flip" if flips else "Pattern against pattern"),
        notes + marks_explained([run], [name for pair in pairs for name in pair]),
        side + inches_wide(key) + 1.2,
    )
    axes = figure.subplots()
    top = 1.08 * max(run.error[name].high for pair in pairs for name in pair) or 1
    axes.plot([0, top], [0, top], color=GREY, linewidth=0.8, linestyle="--")
    handles = []
    for number, (first, second) in enumerate(pairs):
        x, y = run.error[first], run.error[second]
        style: Any = line_style(0 if numbered else number) | {"linestyle": "none", "clip_on": False}
        axes.hlines(y.value, x.low, x.high, style["color"], linewidth=0.8)
        axes.vlines(x.value, y.low, y.high, style["color"], linewidth=0.8)
        handles += axes.plot(x.value, y.value, markersize=3 if numbered else 5, **style)
        if numbered:
            axes.annotate(str(number + 1), (x.value, y.value), (2, 2), textcoords="offset points", size=7)
    charts.side_key(axes, handles, key, handlelength=0 if numbered else 1, markerscale=not numbered)
    axes.set(xlim=(0, top), ylim=(0, top), xlabel=f"error of {which[0]}", ylabel=f"error of {which[1]}")
    axes.set_aspect("equal", anchor="NW")
    axes.locator_params(nbins=5)
    return figure
