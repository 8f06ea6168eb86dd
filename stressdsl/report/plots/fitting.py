"""The plots of a fitted grammar."""

from __future__ import annotations

import math

import numpy as np

from stressdsl.analysis.fitting.results import Fit
from stressdsl.report.plots.style import COLOURS, GREY, LINE, PALE, PaperFigure, label, new_figure, styled

NAMED = 3
MOST_DISCS = 3_000  # more are drawn as one picture, which keeps the file small
MOST_WEIGHTS = 60


@styled
def observed_against_predicted(fit: Fit, title: str = "Observed against predicted") -> PaperFigure:
    """A disc for each form that occurs, with an area that follows its word's frequency."""
    notes = [
        "Each disc is a form that occurs; its area follows its word's frequency. The worst misfits are named."
    ]
    figure = new_figure(3.9, title, notes, width=4.2)
    axes = figure.subplots()
    predicted, observed, tokens = np.array([(f.predicted, f.observed, f.tokens) for f in fit.forms]).T
    of_word = tokens / observed
    axes.plot([0, 1], [0, 1], color=PALE, zorder=0)
    axes.scatter(
        predicted,
        observed,
        1 + 160 * of_word / of_word.max(),
        COLOURS[0],
        alpha=0.4,
        linewidths=0,
        rasterized=len(tokens) > MOST_DISCS,
    )
    for one in fit.residuals.misfits(NAMED):
        if one.observed - one.predicted > 0.02:
            text, side = label(f"{one.word} {one.form}", 24, 2), "left" if one.predicted < 0.3 else "right"
            offset, place = (4 if side == "left" else -4, 4), (one.predicted, one.observed)
            axes.annotate(text, place, offset, textcoords="offset points", ha=side, fontsize=7, color=GREY)
    axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.06), xlabel="Predicted probability", ylabel="Observed share")
    return figure


@styled
def weights_with_intervals(fit: Fit, title: str = "Fitted weights") -> PaperFigure:
    """Each weight with its 95% interval, the heaviest at the top."""
    largest = sorted(fit.weights, key=lambda name: -abs(fit.weights[name]))[:MOST_WEIGHTS]
    names, intervals = sorted(largest, key=lambda name: fit.weights[name]), fit.intervals
    notes = ["A line is a 95% interval. A hollow mark has none."]
    if fit.diverging:
        notes.append("An arrowhead is a weight with no finite optimum.")
    if len(names) < len(fit.weights):
        notes.append(f"These are the {len(names)} largest of {len(fit.weights):,} weights.")
    figure = new_figure(0.7 + 1.35 * LINE * len(names), title, notes, width=5.0)
    axes = figure.subplots()
    finite = [
        end for name in names if name not in fit.diverging for end in intervals[name] or [fit.weights[name]]
    ]
    far = 1.15 * max([1.0, *map(abs, finite)])
    axes.axvline(0, color=PALE, zorder=0)
    for row, name in enumerate(names):
        weight, interval = fit.weights[name], intervals[name]
        if name in fit.diverging:
            axes.plot(math.copysign(far, weight), row, ">" if weight > 0 else "<", color=COLOURS[1])
            continue
        if interval:
            axes.plot(interval, [row, row], color=COLOURS[0])
        axes.plot(weight, row, "o", color=COLOURS[0], markerfacecolor=COLOURS[0] if interval else "white")
    axes.set_yticks(range(len(names)), [label(name, 30, 1) for name in names])
    axes.set(ylim=(-0.7, len(names) - 0.3), xlabel="Weight")
    axes.grid(axis="y")
    return figure


@styled
def new_words(fit: Fit, title: str = "New words") -> PaperFigure:
    """For held-out or wug words, each form's observed share against its predicted probability."""
    correlation = fit.prediction_correlation
    notes = [
        "Each dot is one form of one item." + ("" if correlation is None else f" r = {correlation:.3f}.")
    ]
    figure = new_figure(3.9, title, notes, width=4.2)
    axes = figure.subplots()
    observed, predicted = np.array([row[2:] for row in fit.observed_beside_predicted()]).T
    axes.plot([0, 1], [0, 1], color=PALE, zorder=0)
    axes.scatter(
        predicted, observed, 12, COLOURS[0], alpha=0.5, linewidths=0, rasterized=len(observed) > MOST_DISCS
    )
    axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.06), xlabel="Predicted probability", ylabel="Observed share")
    return figure
