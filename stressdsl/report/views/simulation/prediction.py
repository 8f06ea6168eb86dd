"""A run's predicted counts of languages."""

from __future__ import annotations

from collections.abc import Iterator

from stressdsl.estimates import Estimate
from stressdsl.report.document import Bar, Block, Cell, Columns, Paragraph, Plots, legend
from stressdsl.report.views.simulation.legends import SQUARED_ERROR, SURVEYS_OVERLAP, prediction_legend
from stressdsl.report.views.simulation.remarks import doubts_of, fit_statistics, gap_notes, marked
from stressdsl.report.wording import in_table, interval
from stressdsl.simulation.results import Prediction, Run


def _predicted(fit: Prediction, count: Estimate) -> list[Cell]:
    """An undetermined prediction shows only its intervals."""
    if fit.status != "determined":
        return [interval(count, 1)]
    return [f"{count.value:,.1f}", Bar(count.value / _largest(fit)), interval(count, 1)]


def _largest(fit: Prediction) -> float:
    return max(*fit.observed.values(), *(count.high for count in fit.counts.values()))


def _headers(fit: Prediction) -> list[str]:
    return [*(["predicted", ""] if fit.status == "determined" else []), "95% interval"]


def predicted_table(run: Run, fit: Prediction) -> Columns:
    rows: list[list[Cell]] = [
        [marked(run, name), f"{number:,g}", Bar(number / _largest(fit)), *_predicted(fit, count)]
        for name, count in fit.counts.items()
        for number in [fit.observed[name]]
    ]
    title = "Predicted languages" if fit.status == "determined" else "Predicted languages: undetermined"
    return Columns(
        ["pattern", "observed", "", *_headers(fit)], rows, title=title, rest=in_table("predictions")
    )


def prediction_view(run: Run, fit: Prediction) -> Iterator[Block]:
    yield Plots(("prediction",))
    yield predicted_table(run, fit)
    yield from map(Paragraph, [*fit_statistics(fit), *gap_notes(fit)])
    yield from legend(prediction_legend(fit), SQUARED_ERROR)
    if run.params:  # otherwise the headline has them
        yield from doubts_of(run)
    if fit.other_surveys:
        rows: list[list[Cell]] = [
            [name, f"{score.sse:,.0f}", f"{score.baseline_sse:,.0f}", f"{score.log_likelihood:,.1f}"]
            for name, score in fit.other_surveys.items()
        ]
        names = ["survey", "squared error", "equal shares", "log-likelihood"]
        yield Columns(names, rows, title="On other surveys, without refitting")
        yield from legend(SURVEYS_OVERLAP)
    every = fit.pattern_counts | fit.group_counts
    if set(every) != set(fit.counts):
        rows = [[marked(run, name), *_predicted(fit, count)] for name, count in every.items()]
        yield Columns(["", *_headers(fit)], rows, title="Languages for each pattern and group", detail=True)
    yield from legend(
        "The intervals of a prediction allow for the limited number of learners, and choose the generation "
        "again each time. They do not allow for doubt about the model or the observed counts."
    )
