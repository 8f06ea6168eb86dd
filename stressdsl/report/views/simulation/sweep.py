"""The runs of a sweep, side by side."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stressdsl.report.document import Block, Cell, Columns, Plots, Stacked, legend, notes
from stressdsl.report.views.simulation.legends import SQUARED_ERROR, SURVEYS_OVERLAP, error_legend
from stressdsl.report.views.simulation.remarks import mark_of, marks_explained, predicted_text
from stressdsl.report.wording import in_table, interval, percent
from stressdsl.simulation.results import Prediction, Results, Run

_TEACHERS_SHOWN = 8
_DOUBTS = {
    "chains": "chains disagree",
    "nearest": "depends on `nearest`",
    "unlisted": "learners match no pattern",
    "no_change": "no change",
    "saturated": "too few counts",
    "misfit": "poor fit",
}


def starred(results: Results, number: int) -> str:
    return f"{number + 1} ★" if number in results.best_runs else str(number + 1)


def _leads(results: Results) -> list[list[str]]:
    """Each run's number and swept values."""
    return [[starred(results, n), *map(str, run.params.values())] for n, run in enumerate(results.runs)]


def sweep_view(results: Results, shown: Sequence[int]) -> Iterator[Block]:
    """`shown` are the runs that have sections of their own."""
    if any(run.prediction for run in results.runs):
        yield from fit_across(results, in_full=True)
    yield from error_across(results)
    if len(shown) < len(results.runs):
        yield from notes(
            f"Of the {len(results.runs):,} runs, only these are shown in detail: "
            f"{', '.join(str(n + 1) for n in shown)}. `stressdsl report FOLDER --run N` draws others."
        )


def fit_across(results: Results, *, in_full: bool = False) -> Iterator[Block]:
    """`in_full` adds the scores on other surveys, and the kinds of doubt."""
    params = list(results.runs[0].params)
    fits = [(lead, run.prediction) for lead, run in zip(_leads(results), results.runs, strict=True)]
    scored = (fit.other_surveys or {} for _, fit in fits if fit and in_full)
    surveys = list(dict.fromkeys(name for scores in scored for name in scores))[:4]
    rows = [[*lead, *_fit_cells(fit, surveys, in_full)] for lead, fit in fits if fit]
    headers = ["run", *params, "squared error", "equal shares", "generation", "best in"]
    headers += [*(f"on {name}" for name in surveys), "doubts"]
    yield Plots(("sweep_fit",))
    yield Columns(headers, rows, 1 + len(params), "Fit across the sweep", rest=in_table("predictions"))
    yield from legend(
        SQUARED_ERROR,
        "★ marks the run that fits best. `best in` says how often a run is best when the languages and the "
        "learners are drawn again. 95% intervals are in brackets.",
    )
    if surveys:
        yield from legend(
            "`on` gives the squared error on another survey, without refitting.", SURVEYS_OVERLAP
        )


def error_across(results: Results) -> Iterator[Block]:
    runs, params = results.runs, list(results.runs[0].params)
    teachers = list(dict.fromkeys(name for run in runs for name in run.error))
    named, left = teachers[:_TEACHERS_SHOWN], 1 + len(params)
    errors: list[list[Cell]] = [
        [*lead, *(_error_cell(run, name) for name in named)]
        for lead, run in zip(_leads(results), runs, strict=True)
    ]
    yield Plots(("sweep_error",))
    yield Columns(
        ["run", *params, *named],
        errors,
        left,
        "Error across the sweep",
        f"These are the first {len(named)} teachers. {in_table('errors')}" if named != teachers else "",
        keyed=range(left, left + len(named)),
        rest=in_table("errors"),
        detail=any(run.prediction for run in runs),
    )
    yield from legend(error_legend(runs[0]), *marks_explained(runs))


def _fit_cells(fit: Prediction, surveys: Sequence[str], in_full: bool) -> list[str]:
    scores = fit.other_surveys or {}
    caveats = {"undetermined": fit.status != "determined", "first or last generation": fit.at_bound}
    said = [caveat for caveat, holds in caveats.items() if holds] + [
        _DOUBTS[doubt.kind] for doubt in fit.doubts or ()
    ]
    return [
        predicted_text(fit, fit.sse_interval),
        f"{fit.baseline_sse:,.0f}",
        predicted_text(fit, fit.generations),
        "" if fit.chance_best is None else percent(fit.chance_best, 0),
        *(f"{scores[name].sse:,.0f}" if name in scores else "" for name in surveys),
        ", ".join(said) if in_full else str(len(said) or ""),
    ]


def _error_cell(run: Run, name: str) -> Cell:
    if name not in run.error:
        return ""
    return Stacked(f"{run.error[name].value:.3f}{mark_of(run, name)}", interval(run.error[name], 3))
