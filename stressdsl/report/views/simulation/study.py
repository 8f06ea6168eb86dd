"""A whole simulation: what was run, its headline, the sweep, and the runs shown in detail."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from stressdsl.model import Params, Study
from stressdsl.model.printing import settings_summary
from stressdsl.phrases import some
from stressdsl.report.document import (
    Block,
    Cell,
    Code,
    Columns,
    Fields,
    Paragraph,
    Plots,
    Section,
    Stacked,
    notes,
)
from stressdsl.report.views.simulation.prediction import SURVEYS_OVERLAP, doubts_view
from stressdsl.report.views.simulation.remarks import (
    best_run_notes,
    mark_of,
    marked,
    marks_explained,
    predicted_text,
    prediction_notes,
)
from stressdsl.report.views.simulation.run import run_view
from stressdsl.report.wording import counted, in_table, interval, percent, with_interval
from stressdsl.simulation.results import Prediction, Results, Run

RUNS_IN_DETAIL = 3
_TEACHERS_SHOWN = 8


def runs_in_detail(results: Results) -> list[int]:
    """The best-fitting first. Of a long sweep, only those and the first run."""
    others = range(len(results.runs)) if len(results.runs) <= RUNS_IN_DETAIL else [0]
    return list(dict.fromkeys([*results.best_runs[:RUNS_IN_DETAIL], *others]))


def results_view(results: Results, shown: Sequence[int] = (), power: int | None = None) -> Iterator[Section]:
    """The runs with these numbers in detail, and the sweep."""
    if len(results.runs) == 1:
        yield from (replace(section, figures_of=results.run) for section in run_view(results.run, power))
        return
    shown = shown or runs_in_detail(results)
    for number in shown:
        run = results.runs[number]
        yield Section(f"Run {_starred(results, number)}: {run.label}", list(run_view(run, power)), "run", run)
    yield Section("The sweep", list(_sweep(results, shown)), figures_of=results)


def _starred(results: Results, number: int) -> str:
    return f"{number + 1} ★" if number in results.best_runs else str(number + 1)


def headline(results: Results) -> Section:
    run, lines = results.run, [Paragraph(note) for note in best_run_notes(results)]
    if len(results.runs) > 1 and not lines:
        lines.append(Paragraph(f"In the first of {len(results.runs):,} runs ({run.label}):"))
    if fit := run.prediction:
        if fit.status == "determined":
            counts = [
                f"{marked(run, name)} {n.value:,.0f} ({interval(n, 0)}; observed {fit.observed[name]:,g})"
                for name, n in fit.counts.items()
            ]
            lines.append(Paragraph(f"Predicted languages: {some(counts, 8)}."))
        lines += map(Paragraph, prediction_notes(run, fit))
        lines += doubts_view(fit)
        for number in results.best_runs[1:]:
            lines += doubts_view(results.runs[number].prediction, f"Run {number + 1}: ")
    ordered = sorted(run.error, key=lambda name: run.error[name].value)
    least, most = (
        f"{marked(run, name)}, {with_interval(run.error[name])}" for name in (ordered[0], ordered[-1])
    )
    lines.append(
        Paragraph(f"Least error: {least}. Most: {most}." if len(ordered) > 1 else f"Error: {least}.")
    )
    marks = notes("Ranges are 95% intervals.", *marks_explained([run]), detail=True)
    return Section("In short", [*lines, *marks], "headline")


def plan_view(
    names: Mapping[str, Sequence[str]],
    candidates: int,
    settings: Mapping[str, str],
    sweep: Sequence[Params],
    seed: int,
) -> Fields:
    """`names` has the words, constraints and teachers of one run, and `sweep` every run's values."""
    lines = [(kind, f"{len(own):,}: {some(own)}") for kind, own in names.items()]
    lines.insert(1, ("candidates", f"{candidates:,}"))
    fixed = (f"{key} = {value}" for key, value in settings.items() if key not in sweep[0])
    lines.append(("settings", "; ".join(fixed)))
    if values := {name: list(dict.fromkeys(run[name] for run in sweep)) for name in sweep[0]}:
        swept = "; ".join(f"{name} in {{{some(own, 6)}}}" for name, own in values.items())
        lines.append(("sweep", f"{counted(len(sweep), 'run')}, of which the first is shown above: {swept}"))
    return Fields([*lines, ("seed", str(seed))])


def plan_of_study(study: Study, seed: int) -> Fields:
    model = study.model
    teachers = [one.name for one in model.teachers]
    names = {"words": model.words, "constraints": model.constraints, "teachers": teachers}
    candidates = model.space.candidate_count
    return plan_view(names, candidates, settings_summary(model), [run.params for run in study.runs], seed)


def plan_of_results(results: Results) -> Fields:
    run = results.runs[0]
    names = {"words": list(run.words), "constraints": run.constraints, "teachers": list(run.error)}
    if run.patterns != list(run.error):
        names["patterns"] = run.patterns
    names |= {f"group {name}": members for name, members in list(run.groups.items())[:60]}
    return plan_view(names, run.candidates, run.settings, [one.params for one in results.runs], results.seed)


def _sweep(results: Results, shown: Sequence[int]) -> Iterator[Block]:
    runs, params = results.runs, list(results.runs[0].params)
    leads = [
        [_starred(results, n), *(str(run.params[name]) for name in params)] for n, run in enumerate(runs)
    ]
    fitted, left = any(run.prediction for run in runs), 1 + len(params)
    if fitted:
        scored = (run.prediction.other_surveys or {} for run in runs if run.prediction)
        surveys = list(dict.fromkeys(name for scores in scored for name in scores))[:4]
        fits = [
            [*lead, *_fit_cells(run.prediction, surveys)]
            for lead, run in zip(leads, runs, strict=True)
            if run.prediction
        ]
        yield Plots(("sweep_fit",))
        headers = ["squared error", "equal shares", "generation", "best in"]
        headers += [*(f"on {name}" for name in surveys), "doubts"]
        note = "Best in: the share of resamples, of both languages and learners, in which the run fits best."
        if surveys:
            note += f" On: its squared error on another survey, without refitting. {SURVEYS_OVERLAP}"
        yield Columns(["run", *params, *headers], fits, left, "Fit across the sweep", note)
    teachers = list(dict.fromkeys(name for run in runs for name in run.error))
    named = teachers[:_TEACHERS_SHOWN]
    errors: list[list[Cell]] = [
        [*lead, *(_error_cell(run, name) for name in named)] for lead, run in zip(leads, runs, strict=True)
    ]
    cut = [f"The first {len(named)} teachers. {in_table('errors')}"] if named != teachers else []
    yield Plots(("sweep_error",))
    yield Columns(
        ["run", *params, *named],
        errors,
        left,
        "Error across the sweep",
        " ".join(cut + marks_explained(runs)),
        keyed=range(left, left + len(named)),
        detail=fitted,
    )
    if len(shown) < len(runs):
        yield from notes(
            f"Of the {len(runs):,} runs, only these are shown in detail: "
            f"{', '.join(str(n + 1) for n in shown)}. "
            "`--full` prints every run, and `stressdsl report FOLDER --run N` draws others."
        )


def _fit_cells(fit: Prediction, surveys: Sequence[str]) -> list[str]:
    scores = fit.other_surveys or {}
    caveats = {"undetermined": fit.status != "determined", "at its bound": fit.at_bound}
    said = [caveat for caveat, holds in caveats.items() if holds] + [doubt.kind for doubt in fit.doubts or ()]
    return [
        predicted_text(fit, fit.sse_interval),
        f"{fit.baseline_sse:,.0f}",
        predicted_text(fit, fit.generations),
        "" if fit.chance_best is None else percent(fit.chance_best, 0),
        *(f"{scores[name].sse:,.0f}" if name in scores else "" for name in surveys),
        ", ".join(said),
    ]


def _error_cell(run: Run, name: str) -> Cell:
    if name not in run.error:
        return ""
    return Stacked(f"{run.error[name].value:.3f}{mark_of(run, name)}", interval(run.error[name], 3))


def provenance(results: Results, shown: Sequence[int]) -> Iterator[Block]:
    versions = ", ".join(f"{name} {version}" for name, version in results.versions.items())
    yield Fields([("seed", str(results.seed)), ("versions", versions)])
    if any(results.models):
        yield from notes("A resolved model has every name and default written out, and runs as it is.")
    for number in shown:
        if len(results.models) > number and results.models[number]:
            which = f" of run {number + 1}" if len(results.runs) > 1 else ""
            yield Code(results.models[number], f"The resolved model{which}")
