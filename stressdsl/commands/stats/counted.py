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
    "--own-frequencies", is_flag=True, help="Weight words as the file does, not uniformly and by 2^-n."
)
@click.option(
    "--pairing",
    type=click.Choice(["mirror", "same"]),
    default="mirror",
    show_default=True,
    help="Set #10 against 01# or against 10#.",
)
@click.option("--alpha", default=0.05, show_default=True, help="The significance level before correction.")
@click.option("--tests", type=int, help="The Bonferroni divisor.  [default: the comparisons made]")
@resamples_option
@seed_option
@plot_option
@force_option
@set_option
@json_option
def edges(
    output: Output, given: Given, own_frequencies: bool, plot: Path | None, force: bool, **options: Any
) -> None:
    """Edge n-grams against chance, and left against right.

    Each pattern of FILE is weighted by its observed count.
    """
    check_picture(plot, force)
    observed = _observed(output, given.model())
    distributions = {"own": observed.frequencies} if own_frequencies else None
    result = statistics.edge_statistics(observed.patterns, observed.counts, distributions, **options)
    output.present(result, report.edges_view(result))
    draw(result, plot)


@define("chi-squared")
@file_argument
@click.option("--family", help="The family to tabulate, if several are counted.")
@click.option(
    "--cross", type=(int, int), metavar="ROWS COLUMNS", help="Which two parameters to cross.  [default: 1 2]"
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
    """Chi-squared test of the observed counts.

    Counts of a family such as Fixed(left,1) form a table, which is tested for independence. Other counts
    are tested against equal shares.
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
    output.present(result, report.chi_squared_view(result, f"Test of {test}"), test=test)


@define("correlates")
@file_argument
@click.option("--no-rankings", is_flag=True, help="Do not count the OT rankings that give each pattern.")
@click.option("--among", type=click.Choice(["ot", "hg"]), help="Add this factorial typology to the rivals.")
@resamples_option
@seed_option
@set_option
@json_option
def correlates(output: Output, given: Given, no_rankings: bool, among: str | None, **options: Any) -> None:
    """Entropy, confusability and rankings against the counts.

    Confusability is measured among the patterns of FILE. Rankings are counted if it has constraints.
    """
    model = given.model()
    result = correlates_of(
        model, _observed(output, model), count_rankings=not no_rankings, among=among, **options
    )
    output.present(result, report.correlates_view(result))


def _observed(output: Output, model: Model) -> statistics.Observed:
    observed = statistics.observed_in(model)
    if observed.groups:
        output.note(f"Split equally among their patterns: the counts of {', '.join(observed.groups)}.")
    return observed
