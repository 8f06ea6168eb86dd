"""Typological statistics, and declarations to paste into a `.stress` file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from stressdsl.analysis.statistics.attestation import Correlates, Correlation
from stressdsl.analysis.statistics.chi_squared import SMALL_EXPECTED, ChiSquared
from stressdsl.analysis.statistics.divisions import Division
from stressdsl.analysis.statistics.edge_ngrams import EdgeComparison, EdgeStatistics, Regression
from stressdsl.analysis.statistics.resampling import Resampling
from stressdsl.analysis.statistics.word_lengths import LengthFit
from stressdsl.errors import printable
from stressdsl.estimates import Estimate
from stressdsl.model.spelling import braced, quote_name
from stressdsl.report.document import Bar, Block, Cell, Code, Columns, Paragraph, Styled, legend, notes
from stressdsl.report.views import statistics_answers as answers
from stressdsl.report.wording import counted

_FEW_LANGUAGES = 30
_MEMBER = re.compile(r"[^\W\d][\w.-]*\([\w ,.-]+\)")
_CLASSES = {
    "depth": "A class is a group of related languages: a family at depth 1, and a smaller group at each "
    "greater depth.",
    "areas": "A class is a named area.",
}
_METHODS = {
    "uniform": "in which every class is equally likely to supply each language",
    "biased": "in which the sizes of the classes are shuffled among them",
    "biased-replace": "in which the size of each class is given to a class chosen at random",
}


def _leading(sentences: Iterable[str]) -> Iterator[Block]:
    return (Paragraph(sentence, "strong") for sentence in sentences)


def edges_view(result: EdgeStatistics) -> Iterator[Block]:
    yield from _leading(answers.edges_answer(result))
    runs = list(result.distributions.values())
    headers = [cell for label in result.distributions for cell in (label, "95% interval")]
    rows: list[Sequence[Cell]] = [
        [
            f"{ngram:4} {answers.ngram_name(ngram)}",
            *(cell for run in runs for cell in _difference(run.against_chance[ngram])),
            result.tendencies.get(ngram, ""),
        ]
        for ngram in runs[0].against_chance
    ]
    title = "The share of words that have each n-gram, minus the share expected by chance"
    yield Columns(["n-gram", *headers, "tendency"], rows, len(headers) + 2, title)
    yield from _edges_legend(result)
    rows = [
        [
            f"{left} - {right}",
            *(cell for run in runs for cell in _difference(run.left_against_right[left])),
            result.asymmetries.get(left, ""),
        ]
        for left, right in result.pairs.items()
    ]
    title = "The share at the left edge, minus the share at the right edge"
    yield Columns(["n-grams", *headers, "commoner at"], rows, len(headers) + 2, title)
    rows = [
        [label, cases, *_regression(regression)]
        for label, run in result.distributions.items()
        for cases, regression in (
            ("languages", run.regression_over_languages),
            ("words", run.regression_over_words),
        )
    ]
    headers = ["distribution", "cases", "slope", "95% interval", "intercept", "r²", "p"]
    yield Columns(headers, rows, 2, "Initial stress predicted from an unstressed final syllable")
    yield from legend(
        "The slope is how much likelier initial stress is if the final syllable is unstressed, and the "
        "intercept is how likely it is otherwise. r² is the share of the variation that this explains, "
        "and p is the probability of such a slope by chance. The cases are either whole languages or "
        "single words."
    )


def _edges_legend(result: EdgeStatistics) -> Iterator[Block]:
    words = (
        "`uniform` makes every length of word equally common, and `exponential` makes each half as common "
        "as the last."
        if "uniform" in result.distributions
        else "`own` uses the word frequencies of the file."
    )
    yield from legend(
        "In an n-gram, # is the edge of the word, 1 is a stressed syllable and 0 an unstressed one. "
        "Chance is 0.5 for one syllable, and 0.25 for two.",
        words,
        f"A star marks a difference that is larger than chance (two-tailed p < {result.alpha:g} / "
        f"{result.tests} tests). The last column is filled in only if the difference has a star, and the "
        "same sign, under each distribution of words.",
        f"A 95% interval shows how far a figure could move with another sample of languages. It comes from "
        f"{result.resamples:,} resamples, with seed {result.seed}.",
    )
    if result.languages < _FEW_LANGUAGES:
        yield from notes(
            "With so few languages, the intervals and the stars make the results look more certain than "
            "they are."
        )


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


def chi_squared_view(result: ChiSquared) -> Iterator[Block]:
    yield from _leading(answers.chi_squared_answer(result))
    columns = list(next(iter(result.observed.values())))
    rows = [
        [row, *(f"{count:,.10g} ({result.expected[row][column]:,.1f})" for column, count in cells.items())]
        for row, cells in result.observed.items()
    ]
    assumption = answers.hypothesis_of(result).assumed
    yield Columns(
        ["", *columns], rows, title=f"Languages observed, and in brackets those expected if {assumption}"
    )
    yield Paragraph(f"χ² = {result.statistic:.2f}, df = {result.df}, p = {result.p:.2g}")
    yield from legend(
        "χ² (chi-squared) measures how far the observed counts are from the expected ones, and df is its "
        f"degrees of freedom. p is the probability of so large a χ² if {assumption}."
    )
    if result.small_cells:
        yield from notes(
            f"Fewer than {SMALL_EXPECTED} languages are expected in {counted(result.small_cells, 'cell')}, "
            "so that p is only approximate."
        )
    if result.simulated_p is not None:
        yield from notes(
            f"Drawing {result.resamples:,} random tables, which is valid for small counts too, gives "
            f"{answers.p_text(result.simulated_p)}. The seed is {result.seed}."
        )
    if result.left_out:
        yield from notes(
            f"These rows or columns have no languages, and are left out: {', '.join(result.left_out)}."
        )


def correlates_view(result: Correlates) -> Iterator[Block]:
    yield from _leading(answers.correlates_answer(result))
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
    headers = ["pattern", "languages", "entropy", "conditional entropy", "confusability"]
    headers += ["rankings"] if with_rankings else []
    yield Columns(headers, rows, title="The measures of each pattern")
    yield from legend(
        "Entropy says how varied the pattern's sequences of three stresses or word edges are, in bits. "
        "Conditional entropy says how hard the third is to predict from the first two. Both are lower in "
        "a more regular pattern.",
        "Confusability is the length of the longest words that one must hear to tell the pattern from all "
        "the others.",
        "`rankings` is how many total rankings of the constraints give the pattern." if with_rankings else "",
    )

    def cells(found: Correlation | None) -> list[str]:
        return [f"{found.rho:+.2f}", _p(found.p)] if found else ["-", "-"]

    rows = [
        [measure.replace("_", " "), *cells(found), *cells(result.with_attestation[measure])]
        for measure, found in result.with_count.items()
    ]
    headers = ["measure", "ρ with languages", "p", "ρ with being attested", "p"]
    yield Columns(headers, rows, title="How each measure goes with the counts")
    yield from legend(
        "ρ is Spearman's correlation: +1 if the measure puts the patterns in the same order as the counts "
        "do, -1 if in the opposite order, and 0 if the two are unrelated.",
        "p is the probability of so strong a correlation by chance, and is not corrected for the number "
        f"of tests. It comes from {result.resamples:,} shuffles of the patterns, with seed {result.seed}.",
    )
    if any("-" in row for row in rows):
        yield from legend(
            "A dash means that one side never varies, or that fewer than 3 patterns have counts."
        )


def lengths_view(fit: LengthFit) -> Iterator[Block]:
    yield from _leading(answers.lengths_answer(fit))
    rows: list[Sequence[Cell]] = [
        [str(length), f"{share:.4f}", f"{fit.fitted[length]:.4f}", Bar(share, 40)]
        for length, share in fit.observed.items()
    ]
    yield Columns(
        ["syllables", "observed", "fitted", ""], rows, 4, "The share of the words that have each length"
    )
    yield from legend(
        f"The fitted share for n syllables is proportional to exp(-k n), with k = {fit.k:.3f}. The bars "
        "show the observed shares."
    )
    yield from notes(
        f"The misfit is {fit.misfit:.1%}: that share of the words would have to change length to match the "
        "curve.",
        f"{100 * fit.left_out:.3g}% of the words have other lengths, and are left out."
        if fit.left_out
        else "",
    )
    yield from (
        Paragraph(""),
        Paragraph("To use this curve, put this line in a .stress file:"),
        Code(words_declaration(fit)),
    )


def words_declaration(fit: LengthFit) -> str:
    return f"words {{ syllables = {min(fit.fitted)}..{max(fit.fitted)}; frequency = exp({-fit.k:.3f} * n) }}"


def votes_note(division: Division, languages: str) -> str:
    """How balanced counts were made. `languages` says how many took part."""
    votes = f"The counts share out {counted(len(division.names), 'vote')} among {languages}."
    if division.label == "points":
        return f"{votes} A location's share is in proportion to the area that is nearest to it."
    classes = {"depth 1": "family", "areas": "area"}.get(division.label, f"group at {division.label}")
    return f"{votes} Each {classes} has one, divided equally among its languages."


def counts_declaration(name: str, counts: Mapping[str, float]) -> str:
    def key(value: str) -> str:
        return value if _MEMBER.fullmatch(value) else quote_name(printable(value))

    entries = (f"{key(value)}: {round(count, 3):.10g}" for value, count in counts.items())
    return f"counts {quote_name(printable(name))} = {braced(entries)}"


def resampling_view(result: Resampling) -> Iterator[Block]:
    yield from _leading(answers.resampling_answer(result))
    divisions = result.divisions
    if classes := [one for one in divisions if one.label != "points"]:
        rows = []
        for one in classes:
            largest = ", ".join(f"{name} {size:,}" for name, size in one.largest[:3])
            rows.append([one.label, largest, f"{one.classes:,}", f"{one.singletons:,}"])
        headers = ["", "largest classes", "classes", "with one language"]
        yield Columns(headers, rows, 2, f"How the {result.languages:,} languages are divided into classes")
        yield from legend(_CLASSES.get(classes[0].label.split()[0], ""))
    values = [*result.order, *(value for value in result.observed if value not in result.order)]
    grid = [["", *values], ["observed", *(f"{round(result.observed[value], 2):,}" for value in values)]]
    for one in divisions:
        counts = (one.counts[value] for value in values)
        grid.append([one.label, *(f"{each.value:.1f} ({each.low:.0f}-{each.high:.0f})" for each in counts)])
    yield _turned("The number of languages in a resample, on average", grid)
    drawn = (
        _METHODS[result.method]
        if classes
        else "in which each language is the nearest to a random point on the globe"
    )
    yield from legend(
        f"A resample is a new sample of the same size, {drawn}. The range in brackets holds the middle 95% "
        f"of {result.resamples:,} resamples, with seed {result.seed}."
    )
    if left_out := max(one.left_out for one in divisions):
        yield from notes(f"The resamples leave out {counted(left_out, 'language')} with no area or location.")
    if len(result.order) > 1:
        grid = [["", *(f"{more} > {less}" for more, less in pairwise(result.order)), "whole order"]]
        grid += [
            [one.label, *(f"{share:.1%}" for share in (*one.steps, one.order_holds))] for one in divisions
        ]
        yield _turned("The share of the resamples in which the order holds", grid)
        yield from legend(
            "A > B says that A has more languages than B. The order survives if all of it holds in at "
            f"least {answers.RELIABLE:.0%} of the resamples."
        )


def _turned(title: str, grid: list[list[str]]) -> Columns:
    """Turned whichever way is narrower."""

    def width(lines: list[list[str]]) -> int:
        return sum(max(map(len, column)) + 2 for column in zip(*lines, strict=True))

    headers, *rows = min(grid, [list(column) for column in zip(*grid, strict=True)], key=width)
    return Columns(headers, rows, title=title)
