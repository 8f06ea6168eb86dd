"""The figure of `score`."""

from __future__ import annotations

import math
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from stressdsl.report.plots import charts
from stressdsl.report.plots.style import COLOURS, GREY, INK, WIDTH, PaperFigure, label, new_figure, styled
from stressdsl.report.views.held_out import sample_title, theory_name
from stressdsl.report.wording import params_text
from stressdsl.simulation.scoring.results import HeldOutScores, ScoredSample

MOST_THEORIES, MOST_SAMPLES = 24, 6
_PITCH = 0.2  # inches for each theory


@styled
def held_out_plot(scores: HeldOutScores) -> PaperFigure:
    """Each theory's scores between the baselines, with a panel for each set of languages."""
    samples = scores.samples[:MOST_SAMPLES]
    heights = [_PITCH * min(len(sample.theories), MOST_THEORIES) + 0.1 for sample in samples]
    notes = [
        "Each family is predicted from what was fitted to the others. Bars are 95% intervals over families."
    ]
    if len(samples) < len(scores.samples):
        notes.append(f"Only the first {MOST_SAMPLES} sets of languages are shown.")
    if any(len(sample.theories) > MOST_THEORIES for sample in samples):
        notes.append(f"Only the best {MOST_THEORIES} theories are shown.")
    title = "How well each theory predicts the languages of an unseen family"
    figure = new_figure(max(sum(heights) + 0.55 * len(samples) + 0.2, 1.9), title, notes, WIDTH + 1)
    stack = figure.subplots(len(samples), squeeze=False, height_ratios=heights)[:, 0]
    key: dict[str, Artist] = {}
    for axes, sample in zip(stack, samples, strict=True):
        key |= _draw_theories(axes, sample) | _draw_baselines(axes, sample)
        axes.set_title(label(sample_title(sample), 70, 1))
        axes.xaxis.set_major_formatter(charts.PLAIN_NUMBERS)
    stack[-1].set_xlabel("log-likelihood per language (higher is better)")
    charts.side_key(stack[0], list(key.values()), list(key), handlelength=2)
    return figure


def _draw_theories(axes: Axes, sample: ScoredSample) -> dict[str, Artist]:
    theories = sample.theories[:MOST_THEORIES]
    rows, drawn = range(len(theories)), dict[str, Artist]()
    value, low, high = charts.columns([one.learners.score for one in theories])
    axes.hlines(rows, low, high, COLOURS[0], linewidth=1, alpha=0.45)
    drawn["learners"] = axes.plot(value, rows, "o", color=COLOURS[0], markersize=5, zorder=4)[0]
    if len(theories[0].runs) > 1:
        first = theories[0].runs[0].params
        own = {name: first[name] for name in first if name not in {**sample.params, **theories[0].params}}
        hollow: dict[str, Any] = {"color": COLOURS[0], "markerfacecolor": "white", "zorder": 3}
        values = [one.runs[0].score.value for one in theories]
        drawn[label(f"learners with {params_text(own)}", 24)] = axes.plot(values, rows, "o", **hollow)[0]
    rankings = [one.rankings.score.value if one.rankings else math.nan for one in theories]
    drawn["share of rankings"] = axes.plot(rankings, rows, "D", color=COLOURS[1], markersize=3.5)[0]
    axes.set_yticks(rows, [label(theory_name(one), 30, 1) for one in theories])
    axes.set_ylim(len(theories) - 0.4, -0.6)
    return drawn


def _draw_baselines(axes: Axes, sample: ScoredSample) -> dict[str, Artist]:
    lines = {
        "equal shares": (sample.equal_shares, GREY, "-"),
        "other families' shares": (sample.other_families.value, COLOURS[2], "--"),
        "observed shares (ceiling)": (sample.observed_shares, INK, ":"),
    }
    return {
        name: axes.axvline(score, color=colour, linestyle=dashes, linewidth=1, zorder=1)
        for name, (score, colour, dashes) in lines.items()
    }
