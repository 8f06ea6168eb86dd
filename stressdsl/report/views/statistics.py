"""Typological statistics, and declarations to paste into a `.stress` file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from stressdsl.analysis.statistics.attestation import Correlates, Correlation
from stressdsl.analysis.statistics.chi_squared import SMALL_EXPECTED, ChiSquared
from stressdsl.analysis.statistics.edge_ngrams import EdgeComparison, EdgeStatistics, Regression
from stressdsl.analysis.statistics.resampling import Resampling
from stressdsl.analysis.statistics.word_lengths import LengthFit
from stressdsl.errors import printable
from stressdsl.estimates import Estimate
from stressdsl.model.spelling import braced, quote_name
from stressdsl.report.document import Bar, Block, Cell, Code, Columns, Paragraph, Styled
from stressdsl.report.wording import counted

_SEQUENCES = {"0": "stressless", "1": "stress", "00": "lapse", "01": "rise", "10": "fall", "11": "clash"}
_FEW_LANGUAGES = 30
_MEMBER = re.compile(r"[^\W\d][\w.-]*\([\w ,.-]+\)")


def edges_view(result: EdgeStatistics) -> Iterator[Block]:
    runs = list(result.distributions.values())
    headers = [cell for label in result.distributions for cell in (label, "95% interval")]
    rows: list[Sequence[Cell]] = [
        [
            f"{ngram:4} {'initial' if ngram[0] == '#' else 'final'} {_SEQUENCES[ngram.strip('#')]}",
            *(cell for run in runs for cell in _difference(run.against_chance[ngram])),
            result.tendencies.get(ngram, ""),
        ]
        for ngram in runs[0].against_chance
    ]
    title = f"Share of words minus chance, in {result.languages:,.10g} languages"
    yield Columns(["n-gram", *headers, "tendency"], rows, len(headers) + 2, title)
    rows = [
        [
            f"{left} - {right}",
            *(cell for run in runs for cell in _difference(run.left_against_right[left])),
            result.asymmetries.get(left, ""),
        ]
        for left, right in result.pairs.items()
    ]
    note = (
        f"* p < {result.alpha:g} / {result.tests} tests, two-tailed. The last column needs a star and one "
        f"sign under every distribution of words. {result.resamples:,} resamples, seed {result.seed}."
    )
    if result.languages < _FEW_LANGUAGES:
        note += " With so few languages, a bootstrap overstates certainty."
    yield Columns(
        ["n-grams", *headers, "more at"], rows, len(headers) + 2, "Left edge minus right edge", note
    )
    rows = [
        [label, cases, *_regression(regression)]
        for label, run in result.distributions.items()
        for cases, regression in (
            ("languages", run.regression_over_languages),
            ("words", run.regression_over_words),
        )
    ]
    headers = ["distribution", "cases", "slope", "95% interval", "intercept", "r²", "p"]
    yield Columns(headers, rows, 2, "Initial stress predicted from a stressless final syllable")


def _p(simulated: float) -> str:
    return "<0.001" if simulated < 0.001 else f"{simulated:.3f}"


def _interval(estimate: Estimate) -> str:
    return f"{estimate.low:+.2f} to {estimate.high:+.2f}"


def _difference(comparison: EdgeComparison) -> tuple[Cell, Cell]:
    value = f"{comparison.difference.value:+.3f}"
    starred = Styled(f"{value}*", "strong") if comparison.significant else value
    return starred, Styled(_interval(comparison.difference), "muted")


def _regression(found: Regression | None) -> list[str]:
    if found is None:
        return ["-", "no variation", "-", "-", "-"]
    fit = f"{found.intercept:.2f}", f"{found.r_squared:.2f}", _p(found.p)
    return [f"{found.slope.value:+.2f}", _interval(found.slope), *fit]


def chi_squared_view(result: ChiSquared, title: str = "Languages") -> Iterator[Block]:
    columns = list(next(iter(result.observed.values())))
    rows = [
        [row, *(f"{count:,.10g} ({result.expected[row][column]:,.1f})" for column, count in cells.items())]
        for row, cells in result.observed.items()
    ]
    verdict = f"χ² = {result.statistic:.2f}, df = {result.df}, p = {result.p:.2g}"
    notes = []
    if result.small_cells:
        notes.append(
            f"Under {SMALL_EXPECTED} are expected in {counted(result.small_cells, 'cell')}, so p is rough."
        )
    if result.simulated_p is not None:
        notes.append(
            f"From {result.resamples:,} random tables, p is {_p(result.simulated_p)} (seed {result.seed})."
        )
    if result.left_out:
        notes.append(f"Left out for having no languages: {', '.join(result.left_out)}.")
    yield Columns(["", *columns], rows, title=f"{title}: observed (expected)")
    yield from (Paragraph(""), Paragraph(verdict, "strong"), Paragraph(" ".join(notes), "muted"))


def correlates_view(result: Correlates) -> Iterator[Block]:
    with_rankings = "rankings" in result.with_count
    rows = [
        [
            name,
            "-" if one.count is None else f"{round(one.count, 2):,.10g}",
            f"{one.entropy:.3f}",
            f"{one.conditional_entropy:.3f}",
            str(one.confusability or "never"),
            *([f"{one.rankings or 0:,}"] if with_rankings else []),
        ]
        for name, one in result.patterns.items()
    ]
    headers = ["pattern", "languages", "entropy", "conditional", "confusability"]
    headers += ["rankings"] if with_rankings else []
    note = "Entropies are of trigrams, in bits. Confusability is the word length that singles a pattern out."
    yield Columns(headers, rows, title="Correlates of frequency", note=note)

    def cells(found: Correlation | None) -> list[str]:
        return [f"{found.rho:+.2f}", _p(found.p)] if found else ["-", "-"]

    rows = [
        [measure.replace("_", " "), *cells(found), *cells(result.with_attestation[measure])]
        for measure, found in result.with_count.items()
    ]
    note = (
        f"Two-tailed, uncorrected p from {result.resamples:,} shuffles, seed {result.seed}. "
        "A dash: one side never varies, or under 3 patterns are counted."
    )
    yield Columns(["measure", "with count", "p", "with attested", "p"], rows, title="Spearman's ρ", note=note)


def lengths_view(fit: LengthFit) -> Iterator[Block]:
    rows: list[Sequence[Cell]] = [
        [str(length), f"{share:.4f}", f"{fit.fitted[length]:.4f}", Bar(share, 40)]
        for length, share in fit.observed.items()
    ]
    note = f"{fit.misfit:.1%} of the words would have to change length to match the curve."
    if fit.left_out:
        note += f" {100 * fit.left_out:.3g}% have other lengths and are left out."
    title = f"Word lengths: p(n) ∝ exp(-k n), with k = {fit.k:.3f}"
    yield Columns(["syllables", "observed", "fitted", ""], rows, 4, title, note)
    yield from (Paragraph(""), Code(words_declaration(fit)))


def words_declaration(fit: LengthFit) -> str:
    return f"words {{ syllables = {min(fit.fitted)}..{max(fit.fitted)}; frequency = exp({-fit.k:.3f} * n) }}"


def counts_declaration(name: str, counts: Mapping[str, float]) -> str:
    def key(value: str) -> str:
        return value if _MEMBER.fullmatch(value) else quote_name(printable(value))

    entries = (f"{key(value)}: {round(count, 3):.10g}" for value, count in counts.items())
    return f"counts {quote_name(printable(name))} = {braced(entries)}"


def resampling_view(result: Resampling) -> Iterator[Block]:
    divisions = result.divisions
    if classes := [one for one in divisions if one.label != "points"]:
        rows = []
        for one in classes:
            largest = ", ".join(f"{name} {size:,}" for name, size in one.largest[:3])
            rows.append([one.label, largest, f"{one.classes:,}", f"{one.singletons:,}"])
        headers = ["", "largest classes", "classes", "of one language"]
        yield Columns(headers, rows, 2, f"Balance of the {result.languages:,} languages")
    values = [*result.order, *(value for value in result.observed if value not in result.order)]
    grid = [["", *values], ["observed", *(f"{round(result.observed[value], 2):,}" for value in values)]]
    for one in divisions:
        counts = (one.counts[value] for value in values)
        grid.append([one.label, *(f"{each.value:.1f} ({each.low:.0f}-{each.high:.0f})" for each in counts)])
    note = f"Mean (middle 95%) of {result.resamples:,} {result.method} resamples, seed {result.seed}."
    if left_out := max(one.left_out for one in divisions):
        note += f" Left out for having no area or location: {counted(left_out, 'language')}."
    yield from _turned("Languages in a resample", grid, note)
    if len(result.order) > 1:
        grid = [["", *(f"{more} > {less}" for more, less in pairwise(result.order)), "whole order"]]
        grid += [
            [one.label, *(f"{share:.1%}" for share in (*one.steps, one.order_holds))] for one in divisions
        ]
        yield from _turned("Resamples in which the order holds", grid, "")


def _turned(title: str, grid: list[list[str]], note: str) -> Iterator[Block]:
    """Turned whichever way is narrower."""

    def width(lines: list[list[str]]) -> int:
        return sum(max(map(len, column)) + 2 for column in zip(*lines, strict=True))

    headers, *rows = min(grid, [list(column) for column in zip(*grid, strict=True)], key=width)
    yield Columns(headers, rows, title=title, note=note)
