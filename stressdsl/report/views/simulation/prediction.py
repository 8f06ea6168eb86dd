"""A run's predicted counts of languages."""

from __future__ import annotations

from collections.abc import Iterator

from stressdsl.estimates import Estimate
from stressdsl.report.document import Bar, Block, Cell, Columns, Paragraph, Plots, notes
from stressdsl.report.views.simulation.remarks import gap_notes, marked
from stressdsl.report.wording import in_table, interval
from stressdsl.simulation.results import Prediction, Run

SURVEYS_OVERLAP = "Surveys share many languages, so another one is not an independent test."


def doubts_view(fit: Prediction | None, lead: str = "") -> list[Paragraph]:
    if fit is None or fit.doubts is None:
        return []
    if not fit.doubts:
        return [Paragraph(f"{lead}No check raises a doubt.", "good")]
    return [Paragraph(f"{lead}Doubt: {doubt.text}", "warning") for doubt in fit.doubts]


def prediction_view(run: Run, fit: Prediction) -> Iterator[Block]:
    """An undetermined prediction shows only its intervals."""
    determined = fit.status == "determined"
    largest = max(*fit.observed.values(), *(count.high for count in fit.counts.values()))

    def predicted(count: Estimate) -> list[Cell]:
        value: list[Cell] = [f"{count.value:,.1f}", Bar(count.value / largest)] if determined else []
        return [*value, interval(count, 1)]

    headers = [*(["predicted", ""] if determined else []), "95% interval"]
    rows: list[list[Cell]] = [
        [marked(run, name), f"{fit.observed[name]:,g}", Bar(fit.observed[name] / largest), *predicted(count)]
        for name, count in fit.counts.items()
    ]
    title = "Predicted languages" if determined else "Predicted languages: undetermined"
    yield Plots(("prediction",))
    yield Columns(["", "observed", "", *headers], rows, title=title, rest=in_table("predictions"))
    yield from map(Paragraph, gap_notes(fit))
    if run.params:  # otherwise the headline has them
        yield from doubts_view(fit)
    if fit.other_surveys:
        rows = [
            [name, f"{score.sse:,.0f}", f"{score.baseline_sse:,.0f}", f"{score.log_likelihood:,.1f}"]
            for name, score in fit.other_surveys.items()
        ]
        names = ["survey", "squared error", "equal shares", "log-likelihood"]
        yield Columns(names, rows, title="On other surveys, without refitting", note=SURVEYS_OVERLAP)
    every = fit.pattern_counts | fit.group_counts
    if set(every) != set(fit.counts):
        rows = [[marked(run, name), *predicted(count)] for name, count in every.items()]
        yield Columns(["", *headers], rows, title="Languages for each pattern and group", detail=True)
    yield from notes(
        "The prediction is the shares at the generation that fits best, scaled to the observed "
        "total. Its intervals allow for the limited number of learners, and fit the generation again "
        "each time; they do not allow for doubt about the model or the observed counts.",
        detail=True,
    )
