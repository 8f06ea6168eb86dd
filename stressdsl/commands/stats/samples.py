"""The `stats` commands that take a sample of languages."""

from __future__ import annotations

import re
from functools import reduce
from pathlib import Path
from typing import Any

import click

from stressdsl.api.statistics import DEFAULT_RADIUS_KM, read_language_sample, statistics
from stressdsl.commands.definition import define
from stressdsl.commands.options import Decorated, check_picture, force_option, json_option
from stressdsl.commands.output import Output
from stressdsl.commands.stats.presenting import draw, plot_option, resamples_option, seed_option
from stressdsl.errors import StressError, printable
from stressdsl.report.views import statistics as report
from stressdsl.report.views.statistics_answers import counts_answer

_SAMPLE_OPTIONS = [
    click.argument("sample", type=click.Path(path_type=Path)),
    click.option(
        "--feature",
        help="What to count: a column of the table, or a feature of a CLDF data set, such as 14A.",
    ),
    click.option(
        "--as",
        "names",
        multiple=True,
        metavar="VALUE=PATTERN",
        help="Count this value under this name. May be repeated, and values that are not named are not "
        "counted.",
    ),
    click.option(
        "--by",
        type=click.Choice(["descent", "area", "points"]),
        default="descent",
        show_default=True,
        help="Group the languages by descent, by named area, or by which is nearest to random points on "
        "the globe.",
    ),
    click.option(
        "--classification",
        metavar="COLUMN,...",
        help="The columns that give a language's descent, from its family down.",
    ),
    click.option("--sheet", help="Which sheet to read, if the workbook has several."),
    click.option("--skip", is_flag=True, help="Leave out rows that cannot be read, and list them."),
    click.option(
        "--skip-up-to",
        type=click.FloatRange(0, 1),
        metavar="SHARE",
        help="Leave out up to this share of the rows, such as 0.3. --skip allows only a tenth.",
    ),
    click.option(
        "--area", metavar="COLUMN", help="The column that gives each language's area, for --by area."
    ),
    click.option(
        "--radius",
        type=float,
        metavar="KM",
        help="For --by points, how many kilometres a point may be from its language, or inf for no limit. "
        f"The default is {DEFAULT_RADIUS_KM:g}.",
    ),
]


def sample_options(command: Decorated) -> Decorated:
    return reduce(lambda decorated, option: option(decorated), reversed(_SAMPLE_OPTIONS), command)


@define("resample", takes_study=False)
@sample_options
@click.option(
    "--depth",
    "depths",
    type=int,
    multiple=True,
    help="The level of descent to group by, where 1 is the family. May be repeated. The default is every "
    "level.",
)
@click.option(
    "--method",
    type=click.Choice(["uniform", "biased", "biased-replace"]),
    default="uniform",
    show_default=True,
    help="uniform draws from every class equally often. biased shuffles the real sizes of the classes "
    "among them, and biased-replace gives each size to a random class.",
)
@click.option(
    "--order",
    metavar="'A > B > C'",
    help="The order to check, commonest value first. The default is the order of the observed counts.",
)
@resamples_option
@seed_option
@plot_option
@force_option
@json_option
def resample(
    output: Output,
    depths: tuple[int, ...],
    method: Any,
    order: str | None,
    resamples: int,
    seed: int | None,
    plot: Path | None,
    force: bool,
    **reading: Any,
) -> None:
    """Ask whether the counts survive a more even sample.

    New samples are drawn from SAMPLE, by descent or by area. It is a table with a row for each language, or a
    data set in the Cross-Linguistic Data Formats (CLDF).
    """
    check_picture(plot, force)
    sample, divisions = _divided(output, depths, **reading)
    claimed = [value.strip() for value in order.split(">")] if order else None
    result = statistics.resample(
        sample, divisions or None, method=method, order=claimed, resamples=resamples, seed=seed
    )
    output.present(result, report.resampling_view(result))
    draw(result, plot)


@define("counts", takes_study=False)
@sample_options
@click.option(
    "--depth",
    type=int,
    help="The level of descent whose groups each get a vote. The default is 1, the family.",
)
@click.option("--raw", is_flag=True, help="Give each language one vote, without balancing by family.")
@click.option(
    "--name",
    default="Sample",
    show_default=True,
    help="The name to give the counts in the line that is printed.",
)
@json_option
def counts(output: Output, depth: int | None, raw: bool, name: str, **reading: Any) -> None:
    """Print counts balanced by family, to use as `observed`.

    Each family has one vote, which is divided equally among its languages. SAMPLE is a table with a row for
    each language, or a data set in the Cross-Linguistic Data Formats (CLDF).
    """
    if raw and (depth is not None or reading["by"] != "descent"):
        raise click.UsageError("--raw does not balance, so it goes with neither --depth nor --by.")
    sample, divisions = _divided(output, () if depth is None else (depth,), **reading)
    found: dict[str, float] = dict(sample.counts)
    comment = f"Each of the {len(sample.languages):,} languages has one vote."
    # With no table of languages, there is no column that --classification could name.
    cannot_balance = sample.has_only_values and not sample.depth and not divisions
    if cannot_balance and not raw:
        comment += " The data set gives no families, so the counts are not balanced."
    elif not raw:
        (division,) = divisions or [statistics.by_descent(sample)]
        found = division.balanced_counts()
        languages = f"{len(sample.languages) - division.left_out:,} of {len(sample.languages):,} languages"
        comment = report.votes_note(division, languages)
    declaration = report.counts_declaration(name, found)
    if output.as_json:
        output.print_json(
            {"counts": found, "balanced": not (raw or cannot_balance), "declaration": declaration}
        )
    else:
        click.echo(f"// {printable(counts_answer(found))}\n// {comment}\n{declaration}")


def _divided(
    output: Output,
    depths: tuple[int, ...],
    sample: Path,
    feature: str | None,
    names: tuple[str, ...],
    by: str,
    classification: str | None,
    area: str | None,
    radius: float | None,
    sheet: str | None,
    skip: bool,
    skip_up_to: float | None,
) -> tuple[statistics.LanguageSample, list[statistics.Division]]:
    for option, given, needs in (
        ("--depth", depths or None, "descent"),
        ("--area", area, "area"),
        ("--radius", radius, "points"),
    ):
        if given is not None and by != needs:
            raise click.UsageError(f"{option} goes with --by {needs}.")
    columns = [column.strip() for column in classification.split(",")] if classification else []
    read = read_language_sample(
        sample, feature, classification=columns, area=area, sheet=sheet, skip=skip_up_to or skip
    )
    output.say_how_read([read.summary])
    renaming: dict[str, str] = {}
    for assignment in names:
        value, _, pattern = (part.strip() for part in assignment.rpartition("="))
        if not value or not pattern:
            raise click.BadParameter(
                f"write VALUE=PATTERN, as in 'Initial=Fixed(left,1)', not `{assignment}`", param_hint="--as"
            )
        pattern = re.sub(r"\s*,\s*", ",", pattern)
        if renaming.setdefault(value, pattern) != pattern:
            raise StressError(f"the value `{value}` is given two names, `{renaming[value]}` and `{pattern}`")
    read = read.renamed(renaming) if renaming else read
    if by == "area":
        return read, [statistics.by_area(read)]
    if by == "points":
        return read, [statistics.by_location(read, DEFAULT_RADIUS_KM if radius is None else radius)]
    return read, [statistics.by_descent(read, depth) for depth in sorted(set(depths))]
