"""The `stats` commands that take a file's patterns and their `observed` counts."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from stressdsl.analysis import statistics
from stressdsl.analysis.statistics.chi_squared import families
from stressdsl.cli.options import (
    check_picture,
    file_argument,
    force_option,
    json_option,
    load_model,
    note,
    present,
    set_option,
)
from stressdsl.cli.stats.presenting import draw, plot_option, resamples_option, seed_option
from stressdsl.errors import StressError
from stressdsl.language.model import Model
from stressdsl.report.views import statistics as report


@click.command()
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
    file: str,
    own_frequencies: bool,
    plot: Path | None,
    force: bool,
    overrides: dict[str, str],
    as_json: bool,
    **options: Any,
) -> None:
    """Edge n-grams against chance, and left against right.

    Each pattern of FILE is weighted by its observed count.
    """
    check_picture(plot, force)
    observed = _observed(load_model(file, overrides))
    distributions = {"own": observed.frequencies} if own_frequencies else None
    result = statistics.edge_statistics(observed.patterns, observed.counts, distributions, **options)
    present(result, report.edges_view(result), as_json)
    draw(result, plot)


@click.command("chi-squared")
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
    file: str,
    family: str | None,
    cross: tuple[int, int] | None,
    equal: bool,
    overrides: dict[str, str],
    as_json: bool,
    **options: Any,
) -> None:
    """Chi-squared test of the observed counts.

    Counts of a family such as Fixed(left,1) form a table, which is tested for independence. Other counts
    are tested against equal shares.
    """
    if equal and (family or cross):
        raise click.UsageError("--equal tests every count, so it goes with neither --family nor --cross.")
    counts = statistics.observed_in(load_model(file, overrides)).stated
    members = (arguments for cells in families(counts).values() for arguments in cells)
    if not equal and (family or cross or any(len(each) - each.count("_") > 1 for each in members)):
        rows, columns = cross or (1, 2)
        table = statistics.contingency_table(counts, family, rows=rows, columns=columns)
        test, result = "independence", statistics.independence_test(table, **options)
    else:
        test, result = "equal shares", statistics.goodness_of_fit(counts, **options)
    present(result, report.chi_squared_view(result, f"Test of {test}"), as_json, test=test)


@click.command()
@file_argument
@click.option("--no-rankings", is_flag=True, help="Do not count the OT rankings that give each pattern.")
@click.option("--among", type=click.Choice(["ot", "hg"]), help="Add this factorial typology to the rivals.")
@resamples_option
@seed_option
@set_option
@json_option
def correlates(
    file: str, no_rankings: bool, among: str | None, overrides: dict[str, str], as_json: bool, **options: Any
) -> None:
    """Entropy, confusability and rankings against the counts.

    Confusability is measured among the patterns of FILE. Rankings are counted if it has constraints.
    """
    from stressdsl.analysis.typology import rankings_for, typology

    model = load_model(file, overrides)
    observed = _observed(model)
    if among and not model.constraints:
        raise StressError("a factorial typology needs constraints, and `con` is empty")
    rankings = rankings_for(model) if model.constraints and not no_rankings else None
    languages = typology(model, among).languages if among else ()
    rivals = ({word: dict.fromkeys(tied, 1.0) for word, tied in each.forms.items()} for each in languages)
    result = statistics.correlates(
        observed.patterns, observed.counts, observed.frequencies, rankings, rivals=rivals, **options
    )
    present(result, report.correlates_view(result), as_json)


def _observed(model: Model) -> statistics.Observed:
    observed = statistics.observed_in(model)
    if observed.groups:
        note(f"Split equally among their patterns: the counts of {', '.join(observed.groups)}.")
    return observed
