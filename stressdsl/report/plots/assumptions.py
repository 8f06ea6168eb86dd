"""The figure of `--sensitivity`."""

from __future__ import annotations

import math

import numpy as np

from stressdsl.errors import StressError
from stressdsl.estimates import Estimate
from stressdsl.report.plots import charts
from stressdsl.report.plots.choosing import Names, at_most, chosen, run_of, titled
from stressdsl.report.plots.registry import plot
from stressdsl.report.plots.style import PALE, WIDTH, PaperFigure, label, line_style, new_figure
from stressdsl.report.views.simulation.remarks import marked, marks_explained
from stressdsl.simulation.results import Results, Run


@plot(lambda run: run.sensitivity)
def sensitivity(source: Run | Results, *, patterns: Names = None) -> PaperFigure:
    """Errors and predicted counts with each assumption changed. Upright lines mark their values as given."""
    run = run_of(source)
    if not run.sensitivity:
        raise StressError("this run has no changed assumptions", hint="Simulate it with --sensitivity.")
    panels = {"error": [run.error, *(one.error for one in run.sensitivity)]}
    if run.prediction:
        panels["predicted languages"] = [run.prediction.counts, *(one.counts for one in run.sensitivity)]
    known = dict.fromkeys(name for rows in reversed(panels.values()) for name in rows[0])
    names, cut = at_most(chosen(run, patterns, known), charts.LINES_IN_A_PANEL)
    changes = [label(name, 26, 2) for name in ("as given", *(one.change for one in run.sensitivity))]
    method = "Bars are 95% intervals. Upright lines mark the values as given."
    notes = [method, *cut, *marks_explained([run], names)]
    pitch = max(0.3, 0.055 * len(names))
    figure = new_figure(
        pitch * len(changes) + 0.7, titled(run, "With each assumption changed"), notes, WIDTH + 1.5
    )
    stack = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    key = {}
    for axes, (unit, rows) in zip(stack, panels.items(), strict=True):
        for number, name in enumerate(names):
            if name in rows[0]:
                value, low, high = charts.columns([row.get(name, Estimate(*[math.nan] * 3)) for row in rows])
                places = np.arange(len(rows)) + 0.75 * ((number + 0.5) / len(names) - 0.5)
                style = line_style(number) | {"linestyle": "none", "markersize": 3.5, "clip_on": False}
                axes.axvline(value[0], color=style["color"], linewidth=0.5, alpha=0.5)
                axes.hlines(places, low, high, style["color"], linewidth=1)
                (key[label(marked(run, name), 22)],) = axes.plot(value, places, **style)
        for row in range(0, len(changes), 2):
            axes.axhspan(row - 0.5, row + 0.5, color=PALE, alpha=0.3, linewidth=0, zorder=0)
        axes.set(xlabel=unit, xlim=(0, None))
    stack[0].set_yticks(range(len(changes)), changes)
    stack[0].set_ylim(len(changes) - 0.5, -0.5)
    charts.side_key(stack[-1], list(key.values()), list(key), handlelength=1)
    return figure
