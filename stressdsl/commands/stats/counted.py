"""The `stats` commands that take a file's patterns and their `observed` counts."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from stressdsl.api.statistics import correlates_of, families, statistics
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import check_picture, file_argument, force_option, json_option, set_option
from stressdsl.commands.output import Output
from stressdsl.commands.stats.presenting import draw, plot_option, resamples_option, seed_option
from stressdsl.model import Model
from stressdsl.report.views import statistics as report


@define("edges")
@file_argument
@click.option(
    "--own-frequencies",
    is_flag=True,
    help="Use the file's own word frequencies, in place of the uniform and exponential distributions.",
)
@click.option(
    "--pairing",
    type=click.Choice(["mirror", "same"]),
    default="mirror",
    show_default=True,
    help="Compare #10 with its mirror image 01#, or with the same sequence 10#.",
)
@click.option(
    "--alpha",
    default=0.05,
    show_default=True,
    help="The significance level, before it is corrected for the number of tests.",
)
@click.option(
    "--tests",
    type=int,
    help="The number of tests that --alpha is divided by (the Bonferroni correction). The default is the "
    "number of comparisons made.",
)
@resamples_option
@seed_option
@plot_option
@force_option
@set_option
@json_option
def edges(
    output: Output, given: Given, own_frequencies: bool, plot: Path | None, force: bool, **options: Any
) -> None:
    """Find which stresses are favoured at each edge of the word.

    Sequences of one or two syllables at an edge (n-grams) are compared with chance, and with the other edge.
    Each pattern of FILE counts once for each language that is observed to have it.
    """
    check_picture(plot, force)
    observed = _observed(output, given.model())
    distributions = {"own": observed.frequencies} if own_frequencies else None
    result = statistics.edge_statistics(observed.patterns, observed.counts, distributions, **options)
    output.present(result, report.edges_view(result))
    draw(result, plot)


@define("chi-squared")
@file_argument
@click.option("--family", metavar="NAME", help="The family of patterns to test, if several have counts.")
@click.option(
    "--cross",
    type=(int, int),
    metavar="ROWS COLUMNS",
    help="Which of the family's parameters give the rows and the columns. The default is 1 2.",
)
@click.option("--equal", is_flag=True, help="Test whether all counts are equal, even if they form a table.")
@resamples_option
@seed_option
@set_option
@json_option
def chi_squared(
    output: Output,
    given: Given,
    family: str | None,
    cross: tuple[int, int] | None,
    equal: bool,
    **options: Any,
) -> None:
    """Test the observed counts with a chi-squared test.

    If the patterns are a family with two parameters, such as Fixed(left,1), it tests whether the parameters
    are independent. Otherwise it tests whether the patterns are equally common.
    """
    if equal and (family or cross):
        raise click.UsageError("--equal tests every count, so it goes with neither --family nor --cross.")
    counts = statistics.observed_in(given.model()).stated
    members = (arguments for cells in families(counts).values() for arguments in cells)
    if not equal and (family or cross or any(len(each) - each.count("_") > 1 for each in members)):
        rows, columns = cross or (1, 2)
        table = statistics.contingency_table(counts, family, rows=rows, columns=columns)
        test, result = "independence", statistics.independence_test(table, **options)
    else:
        test, result = "equal shares", statistics.goodness_of_fit(counts, **options)
    output.present(result, report.chi_squared_view(result), test=test)


@define("correlates")
@file_argument
@click.option(
    "--no-rankings", is_flag=True, help="Do not count the rankings that give each pattern, which can be slow."
)
@click.option(
    "--among",
    type=click.Choice(["ot", "hg"]),
    help="Measure confusability against the factorial typology too, in Optimality Theory or Harmonic "
    "Grammar.",
)
@resamples_option
@seed_option
@set_option
@json_option
def correlates(output: Output, given: Given, no_rankings: bool, among: str | None, **options: Any) -> None:
    """Ask what the common patterns have in common.

    The number of languages with each pattern of FILE is correlated with how regular the pattern is (entropy),
    how hard it is to tell from the others (confusability), and how many rankings of any constraints give it.
    """
    model = given.model()
    result = correlates_of(
        model, _observed(output, model), count_rankings=not no_rankings, among=among, **options
    )
    output.present(result, report.correlates_view(result))


def _observed(output: Output, model: Model) -> statistics.Observed:
    observed = statistics.observed_in(model)
    if observed.groups:
        output.note(
            "The count of each of these groups is divided equally among its patterns: "
            f"{', '.join(observed.groups)}."
        )
    return observed
