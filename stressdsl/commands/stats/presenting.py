"""What the `stats` commands share: their options for random draws, and drawing a result."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from stressdsl.files import whole_file

seed_option = click.option(
    "--seed",
    type=int,
    help="Fix the random draws, to get the same result again. Without it, a seed is chosen and reported.",
)
resamples_option = click.option(
    "--resamples",
    default=10_000,
    show_default=True,
    help="How many random samples to draw. More give a more precise result.",
)
plot_option = click.option(
    "--plot", type=click.Path(path_type=Path), help="Draw the figure to this .png, .svg or .pdf file."
)


def draw(result: Any, plot: Path | None) -> None:
    if plot:
        from stressdsl.report.statistics_plots import figure_of

        with whole_file(plot, "wb") as file:
            figure_of(result).savefig(file, format=plot.suffix[1:].lower())
