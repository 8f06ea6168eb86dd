"""`stressdsl stats lengths`."""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path

import click

from stressdsl.api.loading import is_stress_file, load, read_words
from stressdsl.api.statistics import statistics
from stressdsl.commands.definition import Given, define
from stressdsl.commands.options import check_picture, force_option, json_option, set_option
from stressdsl.commands.output import Output
from stressdsl.commands.stats.presenting import draw, plot_option
from stressdsl.report.views import statistics as report

LONGEST = 8


@define("lengths", takes_study=False)
@click.argument("words", type=click.Path(path_type=Path))
@click.option(
    "--syllables",
    metavar="FROM..TO",
    help="The lengths to fit, such as 2..6. The default is from the shortest word's length to 8.",
)
@click.option("--types", is_flag=True, help="Count each row once, whatever its frequency.")
@plot_option
@force_option
@set_option
@json_option
def lengths(
    output: Output,
    words: Path,
    syllables: str | None,
    types: bool,
    plot: Path | None,
    force: bool,
    overrides: dict[str, str],
) -> None:
    """Measure how quickly words get rarer as they get longer.

    WORDS is a table of words, a table with the columns `syllables` and `count`, or a .stress file.
    An exponential curve is fitted to its lengths. --set takes the settings of `table`.
    """
    check_picture(plot, force)
    bounds = re.fullmatch(r"\s*(\d{1,4})\s*(?:\.\.|-)\s*(\d{1,4})\s*", syllables or "")
    if syllables is not None and not bounds:
        raise click.BadParameter(f"write a range such as 2..8, not `{syllables}`", param_hint="--syllables")
    if is_stress_file(words):
        model = Given(partial(load, words), overrides, output, str(words)).model()
        listed = [
            (word.length, count) for word, count in zip(model.space.inputs, model.frequencies, strict=True)
        ]
    else:
        rows = read_words(words, overrides, stress="none", heavy_if=())
        output.say_how_read([rows.summary])
        listed = [(len(shape), count) for shape, count in zip(rows.shapes, rows.counts, strict=True)]
    counts = statistics.length_counts((length, 1.0 if types else count) for length, count in listed)
    # Lists of stressed words often leave out monosyllables, and fitting that gap would flatten the curve.
    shortest = min((length for length, count in counts.items() if count and length < LONGEST), default=1)
    low, high = map(int, bounds.groups()) if bounds else (shortest, LONGEST)
    result = statistics.fit_word_lengths(counts, low, high)
    output.present(result, report.lengths_view(result), declaration=report.words_declaration(result))
    draw(result, plot)
