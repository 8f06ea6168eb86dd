"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from stressdsl import limits
from stressdsl.errors import StressError
from stressdsl.files import refuse_to_replace
from stressdsl.phrases import in_words

Decorated = Callable[..., None]
PICTURES = (".png", ".svg", ".pdf")


def _assignments(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for assignment in given:
        if "=" not in assignment:
            raise click.BadParameter(f"write NAME=VALUE, as in p=0.3, not `{assignment}`")
    return {name.strip(): value for name, _, value in (assignment.partition("=") for assignment in given)}


file_argument = click.argument("file")
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print the result as JSON, for another program to read."
)
set_option = click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_assignments,
    help="Give a parameter or a setting another value, as in rate=0.5. May be repeated.",
)
accents_option = click.option("--accents", is_flag=True, help="Write stress as σ́σ̀ rather than in digits.")
distribution_option = click.option(
    "--distribution", metavar="FILE", help="The file of data that goes with a Praat grammar."
)
captions_option = click.option(
    "--captions/--no-captions", default=True, help="Whether plots have their titles and footnotes."
)
pattern_option = click.option(
    "--pattern", "patterns", multiple=True, metavar="NAME", help="Take only this pattern. May be repeated."
)


def time_limit_option(
    help: str = "How long to search for each pattern, before calling it undecided.",
    default: float = limits.SEARCH_SECONDS,
) -> Callable[[Any], Any]:
    return click.option(
        "--time-limit",
        type=click.FloatRange(0),
        default=default,
        show_default=True,
        metavar="SECONDS",
        help=help,
    )


seed_option = click.option(
    "--seed", type=click.IntRange(0, limits.SEED), help="Fix the random draws, so that a run can be repeated."
)
trials_option = click.option(
    "--trials", type=click.IntRange(1, limits.LEARNERS), help="How many learners each teacher has."
)
data_option = click.option(
    "--data", type=click.IntRange(0, limits.DATA), help="How many examples each learner hears."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 4096), help="How many threads to use. The default is one for each core."
)
plot_option = click.option(
    "--plot",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Draw the theories side by side, as .png, .svg or .pdf.",
)
force_option = click.option("--force", is_flag=True, help="Replace files that already exist.")


def out_option(help: str, metavar: str = "FILE") -> Callable[[Decorated], Decorated]:
    return click.option("--out", type=click.Path(path_type=Path), metavar=metavar, help=help)


def study_options(command: Decorated) -> Decorated:
    """FILE, --distribution, --set and --json, for a command that also reads other tools' tableaux."""
    return file_argument(distribution_option(set_option(json_option(command))))


def check_out(path: Path | None, force: bool) -> None:
    """Raises StressError unless a file can be written there, so that no work is done in vain."""
    if path is None:
        return
    if path.is_dir():
        raise StressError(f"{path} is a folder", hint="Give the name of a file.")
    if not path.parent.is_dir():
        raise StressError(f"there is no folder {path.parent}")
    if not force:
        refuse_to_replace(path, "Choose another name, or replace it with --force.")


def check_picture(path: Path | None, force: bool) -> None:
    """The same for a plot, whose name must also give its format."""
    if path and path.suffix.lower() not in PICTURES:
        raise StressError(f"cannot draw to {path}", hint=f"End the name in {in_words(PICTURES, 'or')}.")
    check_out(path, force)


def full_option(help: str) -> Callable[[Any], Any]:
    """Every command prints its answer first and briefly, and the rest on request."""
    return click.option("--full", "--all", "everything", is_flag=True, help=help)
