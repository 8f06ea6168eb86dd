"""Figures that compare the runs of a sweep."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes

from stressdsl.errors import StressError
from stressdsl.estimates import Estimate
from stressdsl.report.plots import charts
from stressdsl.report.plots.choosing import Names, at_most, chosen
from stressdsl.report.plots.registry import plot
from stressdsl.report.plots.style import GREY, INK, PaperFigure
from stressdsl.report.views.simulation.remarks import mark_of, marks_explained
from stressdsl.simulation.results import Prediction, Results, Run

MOST_PANELS = 8
_UNDETERMINED = "A bar without a point is an undetermined prediction."


def _varied(runs: Sequence[Run]) -> dict[str, set[float | str]]:
    values = {name: {run.params[name] for run in runs} for name in runs[0].params}
    return {name: own for name, own in values.items() if len(own) > 1} or values


def _axis(results: Results, along: str | None) -> str | None:
    """The swept number to run along the bottom: the one asked for, or else the one with the most values."""
    if not results.runs[0].params:
        raise StressError("this study has no sweep", hint="Add a line such as `sweep rate in {0.1, 1}`.")
    varied = _varied(results.runs)
    numeric = [name for name, values in varied.items() if not any(isinstance(one, str) for one in values)]
    if along is not None and along not in numeric:
        raise StressError(
            f"`{along}` is not a swept number", hint=f"These are: {', '.join(numeric) or 'none'}."
        )
    return along or max(numeric, key=lambda name: len(varied[name]), default=None)


def _series(runs: Sequence[Run], along: str) -> dict[str, list[Run]]:
    """The runs in order of `along`, by what else was swept."""
    others = [name for name in _varied(runs) if name != along]
    series: dict[str, list[Run]] = {}
    for run in runs:
        series.setdefault(", ".join(f"{name} = {run.params[name]}" for name in others), []).append(run)
    return {name: sorted(own, key=lambda run: run.params[along]) for name, own in series.items()}


def _places(runs: Sequence[Run], along: str) -> list[float]:
    return [float(run.params[along]) for run in runs]


def _scale_sweep(axes: Axes, values: Sequence[float]) -> None:
    """Logarithmic where the values are spaced more evenly that way, as 0.01, 0.1, 1 are."""
    places = np.unique(values)
    if len(places) > 2 and places[0] > 0:
        plain, logged = (gaps.max() / gaps.min() for gaps in (np.diff(places), np.diff(np.log(places))))
        if places[-1] >= 10 * places[0] and logged < plain:
            axes.set_xscale("log")
            charts.log_ticks(axes.xaxis)
    spread = np.log(places) if axes.get_xscale() == "log" else places
    if len(places) == 1 or np.diff(spread).min() >= np.ptp(spread) / 10:
        axes.set_xticks(places)


def _row_names(runs: Sequence[Run]) -> tuple[str, list[str]]:
    """What was swept, and each run's values."""
    varied = list(_varied(runs))
    return "; ".join(varied), ["; ".join(str(run.params[name]) for name in varied) for run in runs]


def _fit(run: Run) -> Prediction:
    assert run.prediction
    return run.prediction


def _sse(run: Run) -> Estimate:
    fit = _fit(run)
    return fit.sse_interval if fit.status == "determined" else replace(fit.sse_interval, value=math.nan)


@plot(lambda results: any(run.prediction for run in results.runs), of_sweep=True)
def sweep_fit(results: Results, *, along: str | None = None) -> PaperFigure:
    """Each run's squared error against the observed counts, beside that of equal shares; ★ is the best.

    Lines if a number was swept, and otherwise a row for each run, best first.
    """
    along = _axis(results, along)
    runs = [run for run in results.runs if run.prediction]
    if not runs:
        raise StressError("no run of this sweep predicts counts", hint="Give `observed` in `study`.")
    best = [results.runs[number] for number in results.best_runs]
    notes = [_UNDETERMINED] if any(_fit(run).status != "determined" for run in runs) else []
    extent = [number for run in runs for number in (_sse(run).low, _sse(run).high, _fit(run).baseline_sse)]
    logged = 30 * min(extent) < max(extent) < 3000 * min(extent)
    if along is None or len(_series(runs, along)) > 2 * charts.LINES_IN_A_PANEL:
        return _fit_by_row(runs, best, notes, logged)

    series = _series(runs, along)
    lines = [charts.Line(name, _places(own, along), list(map(_sse, own))) for name, own in series.items()]
    panels = charts.in_panels(lines)
    notes.insert(0, "Bars are 95% intervals. The grey dashes are the fit of equal shares.")
    if best:
        notes.append(f"★ {'; '.join(run.label for run in best)}.")
    figure = charts.line_chart(panels, "Fit across the sweep", notes, along, "squared error", bands=False)
    for axes, (_, shown) in zip(figure.axes, panels, strict=True):
        own_runs = [series[line.name] for line in shown]
        for baseline in dict.fromkeys(
            tuple((run.params[along], _fit(run).baseline_sse) for run in own) for own in own_runs
        ):
            axes.plot(*zip(*baseline, strict=True), color=GREY, linewidth=0.9, dashes=(6, 3), zorder=1)
        for run in (run for own in own_runs for run in own if any(run is one for one in best)):
            place = float(run.params[along]), _sse(run).low
            axes.annotate("★ best", place, (0, -4), textcoords="offset points", ha="center", va="top")
    axes = figure.axes[0]
    _scale_sweep(axes, _places(runs, along))
    if logged:
        axes.set(yscale="log", ylim=(min(extent) / 3, max(extent) * 1.3))
        charts.log_ticks(axes.yaxis)
    else:
        axes.set_ylim(min(0, min(extent) - 0.12 * max(extent)), None)
    return figure


def _fit_by_row(runs: Sequence[Run], best: Sequence[Run], notes: list[str], logged: bool) -> PaperFigure:
    stars = [any(run is one for one in best) for run in runs]
    swept, names = _row_names(runs)
    order = sorted(range(len(runs)), key=lambda number: (not stars[number], _fit(runs[number]).sse))
    names, cut = at_most(
        [f"★ {names[number]}" if stars[number] else names[number] for number in order], charts.MOST_LABELS
    )
    shown = [runs[number] for number in order[: len(names)]]
    title, notes = f"Fit across the sweep of {swept}", ["★ marks the best fit.", *notes, *cut]
    figure, axes = charts.row_chart(names, title, notes, "squared error", keyed=True)
    (equal,) = axes.plot([_fit(run).baseline_sse for run in shown], range(len(shown)), "x", color=INK)
    model = charts.row_intervals(axes, list(map(_sse, shown)))
    charts.top_key(axes, {"model, 95% interval": model, "equal shares": equal})
    if logged:
        axes.set_xscale("log")
        charts.log_ticks(axes.xaxis)
    else:
        axes.set_xlim(left=0)
    return figure


@plot(of_sweep=True)
def sweep_error(results: Results, *, patterns: Names = None, along: str | None = None) -> PaperFigure:
    """Each teacher's error in each run: lines if a number was swept and they fit, or else a heat map."""
    along, runs = _axis(results, along), results.runs
    names = chosen(results.run, patterns, dict.fromkeys(name for run in runs for name in run.error))
    series = _series(runs, along) if along else {}
    if along and len(series) * math.ceil(len(names) / charts.LINES_IN_A_PANEL) <= MOST_PANELS:
        panels = [
            (heading, lines)
            for heading, own in series.items()
            for _, lines in charts.in_panels([_error_line(own, name, along) for name in names])
        ]
        notes = ["Bars are 95% intervals.", *marks_explained(runs, names)]
        figure = charts.line_chart(panels, "Error across the sweep", notes, along, "error", bands=False)
        _scale_sweep(figure.axes[0], _places(runs, along))
        figure.axes[0].set_ylim(bottom=0)
        return figure
    swept, rows = _row_names(runs)
    errors = [[run.error[name].value if name in run.error else math.nan for name in names] for run in runs]
    written = [
        [
            f"{run.error[name].value:.2f}{mark_of(run, name).strip()}" if name in run.error else ""
            for name in names
        ]
        for run in runs
    ]
    captions = "Error across the sweep", marks_explained(runs, names)
    sides = swept, "teacher", "mean error"
    return charts.heat_map(np.array(errors), rows, names, *captions, names=sides, written=written)


def _error_line(runs: Sequence[Run], name: str, along: str) -> charts.Line:
    taught = [run for run in runs if name in run.error]
    marks = {mark_of(run, name) for run in taught}
    shown = name + max(marks, default="") + (" in some" if len(marks) > 1 else "")
    return charts.Line(shown, _places(taught, along), [run.error[name] for run in taught])
