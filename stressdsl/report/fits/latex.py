"""Fitted weights as a LaTeX table, with a column for each fit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stressdsl.analysis.fitting.results import Fit
from stressdsl.report.views.fitting import decimals, p_text, prior_text, weight_text
from stressdsl.typesetting.latex import escape, fragment

FITS_IN_A_TABLE = 4
_MARKS = {
    "at the bound": "a",
    "no finite optimum": "b",
    "indistinguishable": "c",
    "no effect on the fit": "d",
    "not determined": "e",
}


def weights_tables(fits: Sequence[tuple[str, Fit]]) -> str:
    tables = (_table(fits[start : start + FITS_IN_A_TABLE]) for start in range(0, len(fits), FITS_IN_A_TABLE))
    return fragment(["\n".join(lines) for lines in tables], ["booktabs"])


def _math(text: str) -> str:
    return "$" + text.replace("∞", r"\infty").replace(",", "{,}") + "$"


def _cells(fit: Fit, name: str) -> list[str]:
    if name not in fit.weights:
        return [""] * (3 if fit.tests else 2)
    error, status = fit.standard_errors[name], fit.status(name)
    weight = weight_text(fit, name) + (rf"\rlap{{$^{_MARKS[status]}$}}" if status else "")
    cells = [_math(weight), "" if error is None else f"{error:.{decimals(fit, name)}f}"]
    return [*cells, _math(p_text(fit.tests[name].p))] if fit.tests else cells


def _table(fits: Sequence[tuple[str, Fit]]) -> Iterator[str]:
    headings = [["Weight", "SE", "$p$"][: 3 if fit.tests else 2] for _, fit in fits]

    def across(label: str, cells: Sequence[str]) -> str:
        spans = (
            rf"\multicolumn{{{len(own)}}}{{c}}{{{cell}}}" for own, cell in zip(headings, cells, strict=True)
        )
        return " & ".join([label, *spans]) + r" \\"

    width = 1 + sum(map(len, headings))
    yield rf"\begin{{tabular}}{{l{'r' * (width - 1)}}}"
    yield r"\toprule"
    yield across("", [escape(title) for title, _ in fits])
    yield " & ".join(["Constraint", *(heading for own in headings for heading in own)]) + r" \\ \midrule"
    for name in dict.fromkeys(name for _, fit in fits for name in fit.weights):
        yield " & ".join([escape(name), *(cell for _, fit in fits for cell in _cells(fit, name))]) + r" \\"
    yield r"\midrule"
    for label, figure in (("Log-likelihood", "log_likelihood"), ("AIC", "aic"), ("BIC", "bic")):
        values = [getattr(fit, figure) for _, fit in fits]
        if any(value is not None for value in values):
            yield across(label, ["" if value is None else _math(f"{value:z,.2f}") for value in values])
    yield across("$N$", [_math(f"{fit.tokens:,.10g}") if fit.has_counts else "" for _, fit in fits])
    yield r"\bottomrule"
    statuses = {fit.status(name) for _, fit in fits for name in fit.weights}
    notes = [f"$^{mark}${status.capitalize()}." for status, mark in _MARKS.items() if status in statuses]
    notes += dict.fromkeys(escape(prior_text(fit.prior)) for _, fit in fits if fit.prior)
    if notes:
        yield rf"\multicolumn{{{width}}}{{p{{{1.5 + 1.5 * width}cm}}}}{{\footnotesize {' '.join(notes)}}}"
    yield r"\end{tabular}"
