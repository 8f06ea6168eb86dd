"""Rival theories side by side."""

from __future__ import annotations

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from stressdsl.analysis.typology.languages import Typology
from stressdsl.errors import StressError
from stressdsl.report.plots.charts import PLAIN_NUMBERS
from stressdsl.report.plots.style import (
    COLOURS,
    GREY,
    LINE,
    PALE,
    PaperFigure,
    label,
    line_count,
    new_figure,
    styled,
)
from stressdsl.report.views.scores import amount, from_the_best, theory_name

MOST_THEORIES = 40


@styled
def coverage_plot(
    typology: Typology, title: str = "What each theory covers and overgenerates"
) -> PaperFigure:
    """A row for each theory, from the best, with a bar for each of those two figures."""
    scored = from_the_best(typology.runs)
    if not scored:
        raise StressError("the plot shows what is covered, and the study has no observed counts")
    notes = [
        "A pale bar is all the observed languages. An overgenerated pattern is one that none of them has."
    ]
    if len(scored) > MOST_THEORIES:
        notes.append(f"These are the best {MOST_THEORIES} of {len(scored):,} theories.")
    names = [label(theory_name(run.params), 32) for run, _ in scored[:MOST_THEORIES]]
    scores = [score for _, score in scored[:MOST_THEORIES]]
    pitch = LINE * max(map(line_count, names)) + 0.1
    figure = new_figure(pitch * len(names) + 0.6, title, notes)
    covered, extra = figure.subplots(1, 2, sharey=True)
    observed = [score.observed.languages for score in scores]
    covered.barh(range(len(names)), observed, 0.6, color=PALE)
    bounds = ["≥ " if score.undecided else "" for score in scores]
    languages = [score.coverage.languages for score in scores]
    texts = [bound + amount(count) for bound, count in zip(bounds, languages, strict=True)]
    _bars(covered, languages, texts, observed, COLOURS[0], "Observed languages covered")
    counts = [score.overgenerated_count for score in scores]
    texts, lengths = ["not known" if n is None else f"{n:,}" for n in counts], [n or 0 for n in counts]
    _bars(extra, lengths, texts, lengths, COLOURS[1], "Patterns overgenerated")
    covered.set_yticks(range(len(names)), names)
    covered.set_ylim(len(names) - 0.4, -0.6)
    return figure


def _bars(
    axes: Axes, lengths: Sequence[float], texts: Sequence[str], ends: Sequence[float], colour: str, name: str
) -> None:
    """Each text is written just after its row's end."""
    axes.barh(range(len(lengths)), lengths, 0.6, color=colour)
    for row, (text, end) in enumerate(zip(texts, ends, strict=True)):
        axes.annotate(text, (end, row), (3, 0), textcoords="offset points", va="center", size=7.5, color=GREY)
    axes.set(xlim=(0, 1.2 * max(*ends, 1)), xlabel=name)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(PLAIN_NUMBERS)
