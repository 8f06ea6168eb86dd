"""What is said of a simulation in words: its marks, rare transitions and prediction."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

from stressdsl.estimates import Estimate
from stressdsl.phrases import some
from stressdsl.report.wording import interval, percent, with_interval
from stressdsl.simulation.prediction.iterated import LAST_GENERATION
from stressdsl.simulation.results import Prediction, Results, Run

RARE = 10  # a transition made by fewer learners than this is shown with its count
RARE_HEADERS = ["from", "to", "learners", "share (95% interval)", "by"]
UNREPRESENTABLE = "† No {} this pattern, so its error is a limit of the grammar and not only of learning."
UNDECIDED = "? Whether the grammar can represent this pattern was not decided in the time allowed."


def mark_of(run: Run, name: str) -> str:
    return {True: "", False: " †", None: " ?"}[run.representable.get(name, True)]


def marked(run: Run, name: str) -> str:
    return name + mark_of(run, name)


def marks_explained(runs: Sequence[Run], names: Container[str] | None = None) -> list[str]:
    """The notes for the marks on these patterns, or on any."""
    found = {}
    for run in runs:
        ranked = run.settings.get("grammar") == "stochastic_ot"
        verdicts = {verdict for name, verdict in run.representable.items() if names is None or name in names}
        if False in verdicts:
            found[UNREPRESENTABLE.format("ranking gives" if ranked else "weights represent")] = True
        if None in verdicts:
            found[UNDECIDED] = True
    return list(found)


def rare_transitions(run: Run) -> Iterator[list[str]]:
    """Rows under RARE_HEADERS: those that few learners made, and those that only splitting found."""
    split = {(one.teacher, one.pattern): one.share for one in run.prediction.split} if run.prediction else {}
    for teacher, outcomes in run.transitions.items():
        for pattern, counted in outcomes.items():
            share = split.get((teacher, pattern), counted)
            if share.value > 0 and (counted.count < RARE or share is not counted) and pattern != teacher:
                how = "counting" if share is counted else "splitting"
                learners = f"{counted.count:.3g} of {run.trials[teacher]:,}"
                estimate = f"{share.value:.1e} ({share.low:.1e} to {share.high:.1e})"
                yield [teacher, pattern, learners, estimate, how]


def predicted_text(fit: Prediction, estimate: Estimate, digits: int = 0) -> str:
    """An undetermined prediction shows only its intervals."""
    return with_interval(estimate, digits) if fit.status == "determined" else interval(estimate, digits)


def squared_error_text(fit: Prediction) -> str:
    error = predicted_text(fit, fit.sse_interval)
    return f"Squared error {error}; equal shares give {fit.baseline_sse:,.0f}."


def prediction_notes(run: Run, fit: Prediction) -> list[str]:
    notes = [f"Fitted generation {predicted_text(fit, fit.generations)}. {squared_error_text(fit)}"]
    if fit.log_likelihood is not None and fit.fit_p is not None:
        chance = "< 0.001" if fit.fit_p < 0.001 else f"= {fit.fit_p:.3f}"
        notes[0] += f" Log-likelihood {fit.log_likelihood:,.1f}; test of fit, p {chance}."
    if fit.learners_needed is not None:
        fixed = "chains" if run.settings.get("predict") == "chains" else "trials"
        is_fixed = run.settings.get(fixed, "auto") != "auto"
        remedy = f"leave `{fixed}` out, with a `budget` to match" if is_fixed else "raise `budget`"
        notes.insert(
            0,
            f"Undetermined: after {fit.learners:,} learners, one share's interval is still {fit.widest:.1%} "
            f"wide, against a tolerance of {fit.tolerance:.1%}. It would take about "
            f"{float(f'{fit.learners_needed:.2g}'):,.0f} learners: {remedy}.",
        )
    if fit.at_bound:
        last = fit.generations.value == LAST_GENERATION
        end = "last generation tried, and might go on improving" if last else "first generation"
        notes.append(f"The fit sits at its bound: it is best at the {end}.")
    return notes


def gap_notes(fit: Prediction) -> Iterator[str]:
    for name, chance in fit.gaps.items():
        yield f"The chance of finding no language with {name} is {predicted_text(fit, chance, 3)}."


def best_run_notes(results: Results) -> list[str]:
    notes = []
    for best in results.best_runs:
        run, rivals = results.runs[best], results.rivals(best)
        note = f"Best fit: run {best + 1} ({run.label})"
        if run.prediction and run.prediction.status == "undetermined":
            note += ", whose prediction is undetermined"
        if run.prediction and run.prediction.chance_best is not None:
            chance = percent(run.prediction.chance_best, 0)
            note += f". It is best in {chance} of resamples of the languages and learners"
        numbers = some([number + 1 for number in rivals])
        notes.append(
            note + (f". Within their intervals these runs may fit as well: {numbers}." if rivals else ".")
        )
    return notes
