"""Fitted weights."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

from stressdsl.analysis.fitting.priors import Prior
from stressdsl.analysis.fitting.results import Fit, Fits
from stressdsl.phrases import in_words, some
from stressdsl.report.document import Block, Cell, Columns, Paragraph, Styled, legend, notes
from stressdsl.report.views.fit_answer import fit_answer, share_right
from stressdsl.report.wording import counted, in_table, params_text, percent

DETAILED = 6  # with more fits than this, their weights are shown only on request
FORMS_SHOWN, PREDICTIONS_SHOWN, MORPHEMES_SHOWN = 10, 30, 20
MISFITS_SHOWN = 5
_MEANINGS = {
    "learned": "A pattern is learned if each of its forms gets a probability of 0.9 or more.",
    "right": "`right` is the share of the data, or of a lexicon's items, with the grammar's likeliest form.",
    "log-likelihood": "The log-likelihood says how probable the grammar makes the data: nearer 0 is better.",
    "at most": "`at most` is the log-likelihood of matching every observed share exactly.",
    "penalty": "The prior's penalty is reported separately from the log-likelihood.",
    "AIC": "AIC, Akaike's information criterion, charges for misfit and for constraints: lower is better.",
    "new words": "`new words` is the log-likelihood of the forms in the table that was predicted.",
}


def labelled_fits(found: Fits) -> list[tuple[str, str, Fit]]:
    """Each fit with its pattern and run, pattern by pattern."""
    runs = found.by_run
    entries = [(name, params, fit) for params, fits in runs for name, fit in fits.items()]
    names = list(dict.fromkeys(name for name, _, _ in entries))
    entries.sort(key=lambda entry: names.index(entry[0]))
    return [(name, params_text(params) if len(runs) > 1 else "", fit) for name, params, fit in entries]


def fits_view(found: Fits, everything: bool = False, *, every_form: bool = True) -> Iterator[Block]:
    """`everything` shows each fit, and with `every_form` all its forms."""
    labelled = labelled_fits(found)
    fits = [fit for _, _, fit in labelled]
    has_more = any(
        fit.tests or fit.predictions is not None or fit.underlying_left_open is not None for fit in fits
    )
    detailed = everything or len(fits) == 1 or (has_more and len(fits) <= DETAILED)
    yield from fit_answer(found, labelled)
    if detailed:
        for name, run, fit in labelled:
            yield from _weights(f"Weights for {name}  {run}".strip(), fit)
            yield from _underlying(fit, everything and every_form)
            yield from _forms(fit, everything and every_form, FORMS_SHOWN if everything else MISFITS_SHOWN)
            yield from _predictions(fit, everything and every_form)
    elif len(fits) <= DETAILED:
        yield _side_by_side(labelled)
    yield from _comparison(labelled, everything)
    yield from _between_runs(found)
    yield from _notes(fits, shows_weights=detailed or len(fits) <= DETAILED)
    if not detailed:
        yield from notes("--pattern NAME shows one pattern in detail, and --full shows every fit.")


def _side_by_side(labelled: Sequence[tuple[str, str, Fit]]) -> Columns:
    names = dict.fromkeys(name for _, _, fit in labelled for name in fit.weights)
    has_one_pattern = len({name for name, _, _ in labelled}) == 1
    headers = [run if has_one_pattern else f"{name} {run}".strip() for name, run, _ in labelled]
    rows = [
        [name, *(_weight_cell(fit, name) if name in fit.weights else "" for _, _, fit in labelled)]
        for name in names
    ]
    return Columns(["constraint", *headers], rows, 1, "Weights", keyed=range(1, 1 + len(headers)))


def weight_text(fit: Fit, name: str) -> str:
    """With no more decimals than the data support."""
    weight = fit.weights[name]
    if name in fit.diverging:
        return "∞" if weight >= 0 else "-∞"
    if name in fit.at_bound:
        return "0"
    if fit.status(name) and fit.standard_errors[name] is None:
        return f"({weight:z.1f})"
    return f"{weight:z.{decimals(fit, name)}f}"


def _weight_cell(fit: Fit, name: str) -> Cell:
    """One that grows without end is shown where the search stopped."""
    text = weight_text(fit, name)
    return Styled(f"{fit.weights[name]:.1f} → {text}", "warning") if name in fit.diverging else text


def decimals(fit: Fit, name: str) -> int:
    """Two figures of the standard error."""
    error = fit.standard_errors[name]
    return min(4, max(0, 1 - math.floor(math.log10(error)))) if error else 3


def p_text(p: float) -> str:
    return "<0.0001" if p < 0.0001 else f"{p:.4f}" if p < 0.01 else f"{p:.3f}"


def _filled(rows: Sequence[Mapping[str, Cell]], left: Sequence[str], title: str) -> Columns:
    """A table without its empty columns."""
    headers = [header for header in rows[0] if any(row[header] for row in rows)]
    cells = [[row[header] for header in headers] for row in rows]
    return Columns(headers, cells, len(set(left) & set(headers)), title)


def _weights(title: str, fit: Fit) -> Iterator[Block]:
    rows: list[dict[str, Cell]] = []
    intervals = fit.intervals
    for name in sorted(fit.weights, key=lambda name: -fit.weights[name]):
        places, interval = decimals(fit, name), intervals[name]
        test = fit.tests[name] if fit.tests else None
        rows.append(
            {
                "constraint": name,
                "weight": _weight_cell(fit, name),
                "s.e.": f"{fit.standard_errors[name]:.{places}f}" if interval else "",
                "95% interval": " to ".join(f"{end:z.{places}f}" for end in interval or ()),
                "χ² if dropped": f"{test.statistic:,.2f}" if test else "",
                "p": p_text(test.p) if test else "",
                "note": fit.status(name),
            }
        )
    yield _filled(rows, ["constraint"], title) if rows else Columns(["constraint", "weight"], [], 2, title)
    if any(intervals.values()):
        yield from legend(
            "s.e. is the standard error: how far the weight could move with another sample of data."
        )
    if fit.tests:
        yield from legend(
            "χ² says how much worse the fit is without the constraint. A p below 0.05 means that chance "
            "would seldom make such a difference."
        )
    for group in fit.indistinguishable:
        if len(group) > 1:
            doubt = f"The data cannot tell apart {in_words(group)}: other weights for them fit as well."
            yield Paragraph(doubt, "warning")


def _forms(fit: Fit, everything: bool, most: int) -> Iterator[Block]:
    residuals = fit.residuals
    is_exact, are_few = (
        fit.learned and math.exp(residuals.logs.min()) >= 0.9995,
        len(residuals.data) <= FORMS_SHOWN,
    )
    if everything or (are_few and not is_exact):
        cells = [
            [f.word, f.form, f"{f.tokens:.6g}", f"{f.observed:.3f}", f"{f.predicted:.3f}"] for f in fit.forms
        ]
        yield Columns(["word", "form", "frequency", "observed", "predicted"], cells, 2, "Forms")
    if is_exact or fit.deviance < 1e-6 * fit.tokens or (are_few and not fit.items):
        return
    worst = residuals.misfits(most)
    rows = [
        {
            "word": one.word,
            "form": one.form,
            "as in": ", ".join(one.examples),
            "the word's data": f"{one.tokens:,.6g}",
            "observed": f"{one.observed:.3f}",
            "predicted": f"{one.predicted:.3f}",
            "share of misfit": percent(one.share),
        }
        for one in worst
    ]
    title = f"The {len(worst)} of {counted(residuals.word_count, 'word')} that fit worst"
    yield _filled(rows, ["word", "form", "as in"], title)
    yield from legend(
        "Each row has the form that the grammar underrates most, with its observed and predicted share of "
        "that word's data. The share of misfit is the word's part of the deviance."
    )


def _predictions(fit: Fit, everything: bool) -> Iterator[Block]:
    if fit.predictions is None:
        return
    rows = []
    for item, forms in islice(fit.predictions.items(), None if everything else PREDICTIONS_SHOWN):
        best, *others = islice(forms.items(), 4)
        shown = [best, *((form, p) for form, p in others if p >= 0.01)]
        observed = sorted((fit.observed or {}).get(item, {}).items(), key=lambda entry: -entry[1])[:4]
        rows.append({"item": item, "likeliest forms": _shares(shown), "observed": _shares(observed)})
    more = len(fit.predictions) - len(rows)
    note = f"{more:,} more with --full, --json or --out." if more else ""
    if fit.prediction_correlation is not None:
        correlation = f"Observed and predicted shares correlate with r = {fit.prediction_correlation:.3f}."
        note = f"{correlation} {note}".strip()
    yield replace(_filled(rows, list(rows[0]), "Predictions"), note=note)


def _shares(forms: Iterable[tuple[str, float]]) -> str:
    return ", ".join(f"{form} ({share:.3f})" for form, share in forms)


def _underlying(fit: Fit, everything: bool) -> Iterator[Block]:
    if fit.underlying_left_open is None or fit.underlying_features is None:
        return

    def place_text(feature: str, morpheme: str, place: int) -> str:
        others = [one for one in left_open.get(feature, {}).get(morpheme, ()) if one != place]
        first, *rest = (f"syllable {one}" if one else "no" for one in (place, *others))
        return f"{first} (or {', '.join(rest)})" if rest else first

    features, left_open = fit.underlying_features, fit.underlying_left_open
    morphemes = list(dict.fromkeys(chain(*features.values())))
    rows = [
        [name, *(place_text(feature, name, places.get(name, 0)) for feature, places in features.items())]
        for name in morphemes[: None if everything else MORPHEMES_SHOWN]
    ]
    undecided = len(set(chain(*left_open.values())))
    note = "The data decide every one."
    if undecided:
        note = f"The data leave {undecided:,} of {len(morphemes):,} open: what is in brackets fits as well."
    if len(rows) < len(morphemes):
        note += f" {len(morphemes) - len(rows):,} more with --full, --json or --out."
    yield Columns(["morpheme", *features], rows, 1 + len(features), "Underlying forms", note)


def _number(value: float | None, places: int) -> str:
    return "" if value is None else f"{value:z,.{places}f}"


def _between_runs(found: Fits) -> Iterator[Block]:
    runs = [params_text(params) for params, _ in found.by_run]
    headings = {"aic": "ΔAIC", "aicc": "ΔAICc", "bic": "ΔBIC"}
    rows = [
        {"pattern": one.pattern, "run": runs[one.run - 1]}
        | {heading: _number(one.differences[name], 2) for name, heading in headings.items()}
        | {"AIC weight": _number(one.shares["aic"], 3)}
        for one in sorted(found.standings, key=lambda one: (one.pattern, one.differences["aic"]))
    ]
    if rows:
        yield _filled(rows, ["pattern", "run"], "Differences from the best run")
        yield from legend(
            "Δ is the difference from the best run: over 10, a run has almost no support. AICc and BIC are "
            "like AIC, but charge more for each constraint. The AIC weight is a run's share of the "
            "evidence."
        )
    tests = []
    for nested in found.nested:
        test, run = nested.test, runs[nested.larger - 1]
        tests.append([nested.pattern, run, some(test.dropped), f"{test.statistic:,.2f}", p_text(test.p)])
    if tests:
        yield Columns(["pattern", "run", "without", "χ²", "p"], tests, 3, "Likelihood-ratio tests")
    if any(fit.prior and (fit.tests or tests) for _, _, fit in labelled_fits(found)):
        yield from legend("Each test compares the two models at their best weights with no prior.")
    if any(not fit.negative and (fit.tests or tests) for _, _, fit in labelled_fits(found)):
        yield from legend("The p-values allow for the fact that a weight cannot go below 0.")


def _comparison(fits: Sequence[tuple[str, str, Fit]], everything: bool) -> Iterator[Block]:
    rows = [
        {
            "pattern": name,
            "run": run,
            "learned": {True: "yes", False: "no", None: ""}[fit.learned],
            "right": "" if fit.learned else share_right(fit),
            "log-likelihood": _number(fit.log_likelihood, 4),
            "at most": _number(fit.ceiling or None, 4),
            "penalty": _number(fit.penalty if fit.prior else None, 4),
            "AIC": _number(fit.aic, 2),
            "AICc": _number(fit.aicc if everything else None, 2),
            "BIC": _number(fit.bic if everything else None, 2),
            "held out": _number(fit.cross_validation.log_likelihood if fit.cross_validation else None, 4),
            "new words": _number(fit.predicted_log_likelihood, 4),
            "optimum": _optimum(fit),
        }
        for name, run, fit in fits
    ]
    table = _filled(rows, ["pattern", "run"], "Fits")
    yield replace(table, rest="" if everything else in_table("fits"))
    yield from legend(*(meaning for header, meaning in _MEANINGS.items() if header in table.headers))
    if any(not fit.is_global for _, _, fit in fits):
        yield from legend(
            "Hidden structure can trap the search, so it is started many times. If several starts reach the "
            "same best weights, those can be trusted."
        )


def _optimum(fit: Fit) -> str:
    if not fit.converged:
        return "not converged"
    if fit.is_global:
        return "the best possible"
    if not fit.starts_agreeing:
        return f"above all {counted(fit.starts, 'start')}"
    return f"reached by {fit.starts_agreeing:,} of {counted(fit.starts, 'start')}"


def prior_text(prior: Prior) -> str:
    if not (isinstance(prior.mu, Mapping) or isinstance(prior.sigma, Mapping)):
        return f"Gaussian prior: mu = {prior.mu:g}, sigma = {prior.sigma:g} (variance {prior.sigma**2:g})."

    def text(values: float | Mapping[str, float | None]) -> str:
        if not isinstance(values, Mapping):
            return f"{values:g}"
        texts = {name: "none" if number is None else f"{number:g}" for name, number in values.items()}
        ((usual, _),) = Counter(reversed(texts.values())).most_common(1)
        return ", ".join(
            [*(f"{own} for {name}" for name, own in texts.items() if own != usual), f"else {usual}"]
        )

    return f"Gaussian prior: mu = {text(prior.mu)}; sigma = {text(prior.sigma)}."


def _notes(fits: Sequence[Fit], *, shows_weights: bool) -> Iterator[Block]:
    if validation := next((fit.cross_validation for fit in fits if fit.cross_validation), None):
        yield from legend(
            f"`held out` is the log-likelihood of {validation.held_out} that the fit did not see, over "
            f"{validation.folds} folds."
        )
    if shows_weights and any(weight_text(fit, name)[0] == "(" for fit in fits for name in fit.weights):
        yield from legend("A weight in brackets is one of many that fit the data as well.")
    if prior := max(fits, key=lambda fit: len(fit.weights)).prior:
        yield from notes(prior_text(prior))
    if any(fit.diverging for fit in fits):
        which = "Weights marked ∞" if shows_weights else "Some weights"
        yield from legend(
            f"{which} have no finite optimum: larger ones always fit better, as happens when a pattern has "
            "no exceptions. --sigma 10 keeps them finite, with a prior."
        )
    if not all(fit.has_counts for fit in fits):
        yield from legend("The frequencies are proportions. For standard errors, AIC and BIC, give --tokens.")
    if any(not fit.is_global and fit.starts_agreeing < 2 for fit in fits):
        doubt = (
            "Doubt: An optimum that was reached only once may not be the best. Try more starts with "
            "--restarts."
        )
        yield Paragraph(doubt, "warning")
