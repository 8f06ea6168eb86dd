"""What each typological statistic shows, in a sentence or two."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from stressdsl.analysis.statistics.attestation import Correlates
from stressdsl.analysis.statistics.chi_squared import ChiSquared
from stressdsl.analysis.statistics.edge_ngrams import EdgeStatistics
from stressdsl.analysis.statistics.resampling import Resampling
from stressdsl.analysis.statistics.word_lengths import LengthFit
from stressdsl.phrases import in_words, some
from stressdsl.report.wording import percent

SIGNIFICANT = 0.05
RELIABLE = 0.95  # the share of resamples in which an order must hold
_ORDER_SHOWN = 4  # values
_PAIRS = {"00": "lapse", "01": "rise", "10": "fall", "11": "clash"}
_ENDS_OF_MEASURES = {
    "entropy": ("lower entropy", "higher entropy"),
    "conditional_entropy": ("lower conditional entropy", "higher conditional entropy"),
    "confusability": ("lower confusability", "higher confusability"),
    "rankings": ("fewer rankings", "more rankings"),
}


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def ngram_name(ngram: str) -> str:
    edge, stresses = "initial" if ngram[0] == "#" else "final", ngram.strip("#")
    if stresses in _PAIRS:
        return f"{edge} {_PAIRS[stresses]}"
    return f"{edge} stress" if stresses == "1" else f"no {edge} stress"


def edges_answer(result: EdgeStatistics) -> Iterator[str]:
    languages = f"these {result.languages:,.10g} languages"
    if not result.tendencies:
        yield f"In {languages}, no sequence of stresses at an edge differs reliably from chance."
    for tendency, degree in (("favoured", "commoner"), ("disfavoured", "rarer")):
        ngrams = [f"{ngram_name(one)} ({one})" for one, own in result.tendencies.items() if own == tendency]
        if ngrams:
            verb = "is" if len(ngrams) == 1 else "are"
            yield f"In {languages}, {in_words(ngrams)} {verb} {degree} than chance."
            languages = "the same languages"
    differences = [
        f"{left} is {'commoner' if side == 'left' else 'rarer'} than {result.pairs[left]}"
        for left, side in result.asymmetries.items()
    ]
    yield (
        f"The two edges differ: {in_words(differences)}."
        if differences
        else "The two edges do not differ reliably."
    )


class Hypothesis(NamedTuple):
    """What a chi-squared test assumes, and its opposite."""

    assumed: str
    denied: str


_INDEPENDENT = Hypothesis("the rows and columns were independent", "the two parameters are related")
_EQUAL = Hypothesis("all were equally common", "some patterns are commoner than others")
_AS_GIVEN = Hypothesis("the given shares were right", "the given shares are wrong")


def hypothesis_of(result: ChiSquared) -> Hypothesis:
    rows = list(result.expected.values())
    if len(rows[0]) > 1:
        return _INDEPENDENT
    return _EQUAL if all(row == rows[0] for row in rows) else _AS_GIVEN


def chi_squared_answer(result: ChiSquared) -> Iterator[str]:
    """With small expected counts, the p of the random tables decides."""
    p = result.simulated_p if result.small_cells and result.simulated_p is not None else result.p
    hypothesis = hypothesis_of(result)
    if p >= SIGNIFICANT:
        yield f"The counts do not show that {hypothesis.denied}: chance could explain them ({p_text(p)})."
        return
    yield f"The counts show that {hypothesis.denied}: chance is unlikely to explain them ({p_text(p)})."
    cells = [(row, column) for row, own in result.residuals.items() for column in own]
    row, column = max(cells, key=lambda cell: abs(result.residuals[cell[0]][cell[1]]))
    cell = f"row {row} and column {column}" if hypothesis is _INDEPENDENT else row
    yield (
        f"The most surprising count is that of {cell}, with "
        f"{result.observed[row][column]:,.10g} observed and {result.expected[row][column]:,.1f} expected."
    )


def correlates_answer(result: Correlates) -> Iterator[str]:
    found = {measure: one for measure, one in result.with_count.items() if one}
    if not found:
        yield (
            "No measure can be correlated with these counts: too few patterns have counts, or nothing varies."
        )
    elif all(one.p >= SIGNIFICANT for one in found.values()):
        yield "No measure is correlated with the number of languages by more than chance."
    for measure, one in found.items():
        if one.p < SIGNIFICANT:
            end = _ENDS_OF_MEASURES[measure][one.rho > 0]
            yield f"Patterns with {end} are found in more languages (ρ = {one.rho:+.2f}, {p_text(one.p)})."


def lengths_answer(fit: LengthFit) -> Iterator[str]:
    yield (
        f"On the curve that fits best, each length of word is {1 / fit.base:.3g} times as common as the "
        "length before it."
    )


def resampling_answer(result: Resampling) -> Iterator[str]:
    if len(result.order) < 2:
        for value in result.order:
            means = [one.counts[value].value for one in result.divisions]
            yield (
                f"The count of {value} is {result.observed[value]:,.10g} in the sample, and on average "
                f"{_span(f'{min(means):.1f}', f'{max(means):.1f}')} in a resample."
            )
        return
    order = (
        " > ".join(result.order)
        if len(result.order) <= _ORDER_SHOWN
        else f"of the {len(result.order)} values"
    )
    shares = [one.order_holds for one in result.divisions]
    holds = f"It holds in {_span(percent(min(shares)), percent(max(shares)))} of the resamples."
    if min(shares) >= RELIABLE:
        yield f"Yes: the order {order} survives resampling. {holds}"
        return
    yield f"No: the order {order} does not reliably survive resampling. {holds}"
    if len(result.order) > 2:
        by_step = zip(*(one.steps for one in result.divisions), strict=True)
        least = dict(zip(pairwise(result.order), map(min, by_step), strict=True))
        more, less = min(least, key=least.__getitem__)
        yield f"Its weakest step is {more} > {less}."


def counts_answer(counts: Mapping[str, float]) -> str:
    most = round(max(counts.values(), default=0), 3)
    leaders = [value for value, count in counts.items() if round(count, 3) == most]
    if not most:
        return "No language has any of these values."
    if len(leaders) == 1:
        return f"The commonest value is {leaders[0]}, with a count of {most:,.10g}."
    return f"The commonest values are {some(leaders, 4)}, with a count of {most:,.10g} each."


def _span(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"
