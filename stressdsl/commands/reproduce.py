"""`stressdsl reproduce`."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from stressdsl import limits
from stressdsl.api.reproducing import (
    DEFAULT_SEED,
    QUICK_SHARE,
    VARIANT_SHARE,
    Replication,
    chosen_studies,
    reproduce,
    versions,
)
from stressdsl.commands.definition import define
from stressdsl.commands.options import jobs_option, json_option, out_option, set_option
from stressdsl.commands.output import Output
from stressdsl.errors import StressError
from stressdsl.files import refuse_to_replace, write_together
from stressdsl.model.spelling import quote_name
from stressdsl.report.claims_markdown import as_markdown
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.terminal import new_console, show
from stressdsl.report.views import replication as report

FIGURE_DPI = 150


@define("reproduce", takes_study=False)
@click.argument("names", nargs=-1, metavar="[STUDY]...")
@click.option(
    "--quick",
    is_flag=True,
    help=f"Run only {QUICK_SHARE:.0%} of the learners, and no variants. This leaves many claims undecided.",
)
@click.option(
    "--no-variants",
    is_flag=True,
    help="Leave out the variants, which repeat each study with learning rates of 0.01 and 1, and with all "
    "word lengths equally common.",
)
@click.option(
    "--readings",
    is_flag=True,
    help="Also try each `reading`, which is another way to interpret the published study. This is slow.",
)
@click.option(
    "--file",
    "files",
    multiple=True,
    metavar="NAME=PATH",
    help="Give the path of a data file that a study needs, and that does not come with stressdsl. May be "
    "repeated.",
)
@out_option("Save the verdicts and figures in this new folder.", "FOLDER")
@click.option(
    "--seed",
    type=click.IntRange(0, limits.SEED),
    default=DEFAULT_SEED,
    show_default=True,
    help="The seed of the random draws. The same seed gives the same results.",
)
@jobs_option
@set_option
@json_option
def command(
    output: Output,
    names: tuple[str, ...],
    no_variants: bool,
    files: tuple[str, ...],
    out: Path | None,
    overrides: dict[str, str],
    **options: Any,
) -> None:
    """Rerun published studies, check their claims and draw their figures.

    STUDY is a .stress file with claims, or a bundled one's name. The default is all the bundled ones.
    """
    chosen = chosen_studies(names, overrides | dict(map(_supplied, files)))
    if out:
        refuse_to_replace(out, "Nothing was changed. Choose another.", is_folder=True)
        out.mkdir(parents=True, exist_ok=True)
    console = new_console(stderr=output.as_json)
    run = {"seed": options["seed"], "quick": options["quick"], "set": overrides, "versions": versions()}
    studies: list[Replication] = []
    pictures: dict[str, list[str]] = {}
    for path, settings in chosen.items():
        with progress_bar() as progress:
            study = reproduce(path, settings, variants=not no_variants, progress=progress, **options)
        studies.append(study)
        if not output.as_json:
            show(console, report.replication_view(study))
        if out:  # after each study, so that a broken run keeps what it has
            pictures[study.name] = _save_figures(study, out)
            _save_verdicts(studies, run, pictures, out)
    if output.as_json:
        output.print_json(report.as_json(studies, run))
    else:
        where = f"Saved in {out}." if out else "Give --out DIR for the figures."
        show(console, report.summary_view(studies, f"{_method(studies, run)} {where}"))


def _supplied(assignment: str) -> tuple[str, str]:
    name, _, given = assignment.partition("=")
    if not name or not given:
        raise click.BadParameter(f"write NAME=PATH, not `{assignment}`", param_hint="--file")
    path = Path(given).expanduser()
    if not path.exists():
        raise StressError(f"there is no file `{given}`")
    return name.strip(), quote_name(str(path.resolve()))


def _method(studies: Sequence[Replication], run: Mapping[str, Any]) -> str:
    parts = [f"Seed {run['seed']}."]
    if run["set"]:
        parts.append(f"Set: {', '.join(f'{name} = {value}' for name, value in run['set'].items())}.")
    if run["quick"]:
        parts.append(f"A quick run of {QUICK_SHARE:.0%} of the learners leaves many claims undecided.")
    if any("variants" in study.seconds for study in studies):
        parts.append(f"Variants run {VARIANT_SHARE:.0%} of the learners, and are judged by direction.")
    return " ".join(parts)


def _save_figures(study: Replication, out: Path) -> list[str]:
    from stressdsl.report.plots.claims import draw

    saved: list[str] = []
    for drawing in study.drawings:
        stem = "-".join(re.findall(r"\w+", f"{study.name} {drawing.figure.place}".lower()))[:100]
        path, copies = out / "figures" / f"{stem}.png", 1
        while path.exists():
            copies += 1
            path = path.with_stem(f"{stem}-{copies}")
        path.parent.mkdir(exist_ok=True)
        write_together({path: draw(drawing).rendered("png", dpi=FIGURE_DPI)})
        saved.append(path.relative_to(out).as_posix())
    return saved


def _save_verdicts(
    studies: Sequence[Replication], run: Mapping[str, Any], pictures: Mapping[str, list[str]], out: Path
) -> None:
    verdicts = json.dumps(report.as_json(studies, run), ensure_ascii=False, indent=1)
    page = as_markdown(studies, _method(studies, run), pictures)
    write_together({out / "claims.md": page, out / "claims.json": verdicts})
