"""How a result differs from the last one of its kind."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from stressdsl.analysis.fitting.results import Fits
from stressdsl.analysis.typology.languages import Typology
from stressdsl.estimates import Estimate
from stressdsl.phrases import some
from stressdsl.report.document import Block, Columns, Paragraph, legend
from stressdsl.report.views.fit_answer import share_right
from stressdsl.report.views.fitting import labelled_fits, weight_text
from stressdsl.report.views.scores import amount
from stressdsl.report.wording import counted, percent
from stressdsl.result import Result
from stressdsl.simulation.results import Results

TITLE, ROWS_SHOWN, WORDS_SHOWN = "Before and after", 16, 7


def before_and_after(before: Result, after: Result) -> Iterator[Block]:
    """Both are simulations, fits or typologies."""
    if isinstance(before, Results) and isinstance(after, Results):
        yield from _simulations(before, after)
    elif isinstance(before, Fits) and isinstance(after, Fits):
        yield from _changed(_fit_figures(before), _fit_figures(after), "fit")
    elif isinstance(before, Typology) and isinstance(after, Typology):
        yield from _changed(_typology_figures(before), _typology_figures(after), "typology")
        yield from _languages(before, after)


def _table(headers: list[str], rows: list[list[str]], title: str = TITLE) -> Columns:
    note = f"{len(rows) - ROWS_SHOWN:,} more rows are not shown." if len(rows) > ROWS_SHOWN else ""
    return Columns(headers, rows[:ROWS_SHOWN], 1, title, note)


def _changed(before: Mapping[str, str], after: Mapping[str, str], what: str) -> Iterator[Block]:
    rows = [
        [name, before.get(name, "–"), after.get(name, "–")]
        for name in {**after, **before}
        if before.get(name) != after.get(name)
    ]
    yield (
        _table(["", "before", "after"], rows)
        if rows
        else Paragraph(f"These figures are as in the last {what}.")
    )


def _simulations(before: Results, after: Results) -> Iterator[Block]:
    old, new = before.run, after.run
    if old.error == new.error and old.prediction == new.prediction:
        yield Paragraph("These figures are as in the last simulation.")
        return
    rows = [
        [
            name,
            *(percent(run.accuracy[name].value) if name in run.error else "–" for run in (old, new)),
            *(f"{run.error[name].value:.3f}" if name in run.error else "–" for run in (old, new)),
            _verdict(old.error.get(name), new.error.get(name)),
        ]
        for name in {**new.error, **old.error}
    ]
    rows.sort(key=lambda row: row[-1] == "about the same")
    seeds = "on the same seed" if before.seed == after.seed else f"on seeds {before.seed} and {after.seed}"
    headers = ["teacher", "accuracy before", "after", "error before", "after", "it is now"]
    yield _table(headers, rows, f"{TITLE}, {seeds}")
    if settings := [
        f"{name} was {value} and is now {new.settings[name]}"
        for name, value in old.settings.items()
        if new.settings.get(name, value) != value
    ]:
        yield Paragraph(f"Since the last simulation, these settings have changed: {'; '.join(settings)}.")
    yield from legend("A pattern is called easier or harder if its error has moved by more than chance.")
    if old.prediction and new.prediction:
        counts = (
            {name: f"{count.value:,.0f}" for name, count in fit.counts.items()}
            | {"squared error": f"{fit.sse:,.0f}"}
            for fit in (old.prediction, new.prediction)
            if fit.status == "determined"
        )
        if len(both := list(counts)) == 2:
            rows = [[name, both[0].get(name, "–"), count] for name, count in both[1].items()]
            yield _table(["", "before", "after"], rows, "Predicted languages, before and after")


def _verdict(before: Estimate | None, after: Estimate | None) -> str:
    if before is None or after is None:
        return "new" if after else "gone"
    change = after - before
    return "easier" if change.high < 0 else "harder" if change.low > 0 else "about the same"


def _fit_figures(found: Fits) -> dict[str, str]:
    """How well each fits, and then its weights."""
    fits = {f"{name} {run}".strip(): fit for name, run, fit in labelled_fits(found)}
    figures = {}
    for name, fit in fits.items():
        if fit.learned is not None:
            figures[f"{name}: learned"] = "yes" if fit.learned else "no"
        figures[f"{name}: share right"] = share_right(fit)
        figures[f"{name}: log-likelihood"] = f"{fit.log_likelihood:z,.3f}"
        if fit.aic is not None:
            figures[f"{name}: AIC"] = f"{fit.aic:,.2f}"
    for name, fit in fits.items():
        figures |= {f"{name}: weight of {one}": weight_text(fit, one) for one in fit.weights}
    return figures


def _typology_figures(found: Typology) -> dict[str, str]:
    figures = {}
    if score := found.score:
        figures["observed languages covered"] = amount(score.coverage.languages)
        figures["observed patterns covered"] = f"{score.coverage.patterns:,}"
        if score.overgenerated_count is not None:
            figures["patterns overgenerated"] = f"{score.overgenerated_count:,}"
    if found.is_listed:
        figures["languages generated"] = f"{len(found.languages):,}"
        figures["patterns of overt forms"] = f"{found.overt_count:,}"
    for name in dict.fromkeys(name for own in found.generated for name in own):
        is_given = any(own.get(name) for own in found.generated)
        figures[f"gives {name}"] = "no" if name in found.missed else "yes" if is_given else "undecided"
    return figures


def _languages(before: Typology, after: Typology) -> Iterator[Block]:
    """The patterns of overt forms that only one of them has."""
    if before.words != after.words or not (before.is_listed and after.is_listed):
        return
    old, new = (
        dict.fromkeys(tuple(one.forms.values()) for one in found.languages) for found in (before, after)
    )
    for verb, ours, theirs in (("gains", new, old), ("loses", old, new)):
        if only := [forms for forms in ours if forms not in theirs]:
            yield Paragraph(f"The typology {verb} {counted(len(only), 'pattern')} of overt forms:", "strong")
            for forms in only[:3]:
                yield Paragraph("  " + some([" or ".join(tied) for tied in forms], WORDS_SHOWN))
            if len(only) > 3:
                yield Paragraph(f"  and {len(only) - 3:,} more", "muted")
