"""What is said of a simulation in words: its marks, rare transitions and prediction."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

from stressdsl.estimates import Estimate
from stressdsl.phrases import some
from stressdsl.report.document import Paragraph
from stressdsl.report.wording import interval, percent, with_interval
from stressdsl.simulation.prediction.iterated import LAST_GENERATION
from stressdsl.simulation.results import Prediction, Results, Run

RARE = 10  # a transition made by fewer learners than this is shown with its count
RARE_HEADERS = ["from", "to", "learners", "share (95% interval)", "by"]
UNREPRESENTABLE = "† No {} this pattern, so even a perfect learner would get some words wrong."
UNDECIDED = "? It was not decided in the time allowed whether the grammar can represent this pattern."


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
            found[UNREPRESENTABLE.format("ranking gives" if ranked else "weights give")] = True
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
    return f"The squared error is {error}, and equal shares give {fit.baseline_sse:,.0f}."


def fit_statistics(fit: Prediction) -> list[str]:
    sentences = [f"The best generation is {predicted_text(fit, fit.generations)}. {squared_error_text(fit)}"]
    if fit.log_likelihood is not None and fit.fit_p is not None:
        chance = "< 0.001" if fit.fit_p < 0.001 else f"= {fit.fit_p:.3f}"
        sentences.append(
            f"The log-likelihood of the observed counts is {fit.log_likelihood:,.1f}, and the test of fit "
            f"gives p {chance}."
        )
    return sentences


def prediction_doubts(run: Run, fit: Prediction) -> Iterator[str]:
    if fit.learners_needed is not None:
        fixed = "chains" if run.settings.get("predict") == "chains" else "trials"
        is_fixed = run.settings.get(fixed, "auto") != "auto"
        remedy = f"leave `{fixed}` out, with a `budget` to match" if is_fixed else "raise `budget`"
        yield (
            f"After {fit.learners:,} learners, the interval of one pattern's share is still {fit.widest:.1%} "
            f"wide, and the `tolerance` is {fit.tolerance:.1%}. It would take about "
            f"{float(f'{fit.learners_needed:.2g}'):,.0f} learners: {remedy}."
        )
    if fit.at_bound and fit.generations.value == LAST_GENERATION:
        yield "The fit is best at the last generation tried, and might go on improving."
    elif fit.at_bound:
        yield (
            "The fit is best at the first generation, so further learning only leads away from the "
            "observed counts."
        )
    yield from (doubt.text for doubt in fit.doubts or ())


def doubts_of(run: Run, lead: str = "") -> list[Paragraph]:
    """The reasons not to take the run's answer at face value. `lead` names the run."""
    fit = run.prediction
    texts = [f"{lead}Doubt: {text}" for text in prediction_doubts(run, fit)] if fit else []
    found = [Paragraph(text, "warning") for text in texts]
    if fit and fit.doubts is not None and not found:
        found.append(Paragraph(f"{lead}No check raises a doubt about the prediction.", "good"))
    command = "rank" if run.settings.get("grammar") == "stochastic_ot" else "check"
    advice = f"`stressdsl {command}` says more."
    marked_names = {*run.error, *(fit.counts if fit else ())}  # a pattern that only learners reach has no row
    return [
        *found,
        *(
            Paragraph(f"{text} {advice}", "warning", is_legend=True)
            for text in marks_explained([run], marked_names)
        ),
    ]


def gap_notes(fit: Prediction) -> Iterator[str]:
    for name, chance in fit.gaps.items():
        yield f"The chance of finding no language with {name} is {predicted_text(fit, chance, 3)}."


def best_run_notes(results: Results) -> list[str]:
    notes = []
    for best in results.best_runs:
        run, rivals = results.runs[best], results.rivals(best)
        note = f"Run {best + 1} ({run.label}) fits the observed counts best"
        if run.prediction and run.prediction.status == "undetermined":
            note += ", though its prediction is undetermined"
        if run.prediction and run.prediction.chance_best is not None:
            chance = percent(run.prediction.chance_best, 0)
            note += (
                f". It stays best in {chance} of cases when the languages and the learners are drawn again"
            )
        numbers = some([number + 1 for number in rivals])
        notes.append(note + (f". These runs may fit as well, within chance: {numbers}." if rivals else "."))
    return notes
