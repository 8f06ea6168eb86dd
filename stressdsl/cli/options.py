"""What the commands share: options, loading a file, progress and JSON."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from operator import attrgetter
from pathlib import Path
from typing import Any

import click

from stressdsl import limits
from stressdsl.api import load
from stressdsl.errors import StressError
from stressdsl.files import write_together
from stressdsl.language.model import Model, Overrides, Params, Study
from stressdsl.language.review import Warnings, review
from stressdsl.phrases import in_words
from stressdsl.read_summary import ReadSummary
from stressdsl.report.document import Block, Paragraph
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.terminal import new_console, say, show, show_diagnostics
from stressdsl.report.views.reading import reading_view
from stressdsl.report.wording import params_text
from stressdsl.result import Result, plain

Command = Callable[..., None]
PICTURES = (".png", ".svg", ".pdf")


def _assignments(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for assignment in given:
        if "=" not in assignment:
            raise click.BadParameter(f"write NAME=VALUE, as in p=0.3, not `{assignment}`")
    return {name.strip(): value for name, _, value in (assignment.partition("=") for assignment in given)}


file_argument = click.argument("file")
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")
set_option = click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_assignments,
    help="Override a param or a setting.",
)
accents_option = click.option("--accents", is_flag=True, help="Write stress as σ́σ̀ rather than in digits.")
distribution_option = click.option("--distribution", metavar="FILE", help="The data for a Praat grammar.")
captions_option = click.option(
    "--captions/--no-captions", default=True, help="Whether plots have their titles and footnotes."
)
pattern_option = click.option(
    "--pattern", "patterns", multiple=True, metavar="NAME", help="Take only this pattern. Repeatable."
)
time_limit_option = click.option(
    "--time-limit",
    type=click.FloatRange(0),
    default=limits.SEARCH_SECONDS,
    show_default=True,
    metavar="SECONDS",
    help="For each pattern, after which it is undecided.",
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 4096), help="Threads to use; all cores by default."
)
force_option = click.option("--force", is_flag=True, help="Replace files that already exist.")


def out_option(help: str, metavar: str = "FILE") -> Callable[[Command], Command]:
    return click.option("--out", type=click.Path(path_type=Path), metavar=metavar, help=help)


def pass_study(command: Command) -> Command:
    """Adds FILE, --distribution and --set, for which the command is passed a study, and --json."""

    @wraps(command)
    def loading(file: str, distribution: str | None, overrides: Overrides, **options: Any) -> None:
        command(load_study(file, overrides, distribution), **options)

    return file_argument(distribution_option(set_option(json_option(loading))))


def load_study(file: str, overrides: Overrides, distribution: str | None = None) -> Study:
    """The study in FILE. The REPL gives its own instead, as a function in the context's `obj`."""
    session = click.get_current_context().obj
    if session and distribution:
        raise StressError("a session has no separate distribution", hint='Write: tableaux "grammar", "data"')
    study = session(overrides) if session else load(file, overrides, distribution=distribution)
    say_how_read([summary for run in study.runs for summary in run.read], shown=not session)
    return study


def say_how_read(summaries: Iterable[ReadSummary | None], *, shown: bool = True) -> None:
    """Prints how each table was read, and keeps that for the command's JSON."""
    known = tables_read()
    for summary in summaries:
        if summary and summary not in known:
            known.append(summary)
            show(new_console(stderr=True), reading_view(summary) if shown else ())


def tables_read() -> list[ReadSummary]:
    return click.get_current_context().meta.setdefault("stressdsl.read", [])


def one_model(study: Study, used: Callable[[Model], object] = attrgetter("theory")) -> Model:
    """A sweep's first run, which the output names if the others differ in what is `used`."""
    if study.distinct_runs(used)[1:]:
        click.get_current_context().meta["stressdsl.run"] = study.model.params
    return study.model


def run_shown() -> Params:
    """The swept values of the run that the output is of, if it is one of several."""
    return click.get_current_context().meta.get("stressdsl.run", {})


def run_label() -> str | None:
    if not run_shown():
        return None
    return f"This is the first run of the sweep: {params_text(run_shown())}. Choose another with --set."


def show_view(view: Iterable[Block]) -> None:
    label = run_label()
    show(new_console(), [*([Paragraph(label, "warning")] if label else []), *view])


def load_model(file: str, overrides: Overrides) -> Model:
    return one_model(load_study(file, overrides))


def compile_and_warn(study: Study) -> Warnings:
    with progress_bar() as progress:
        warnings = review(study, progress=progress)
    show_diagnostics(new_console(stderr=True), warnings)
    return warnings


def present(result: Result, view: Iterable[Block], as_json: bool, **extra: object) -> None:
    """Prints the view, or else the result's JSON with any extra keys."""
    if as_json:
        print_json(result.to_json() | extra)
    else:
        show_view(view)


def refuse_to_replace(path: Path | None, force: bool) -> None:
    if path is None:
        return
    if path.is_dir():
        raise StressError(f"{path} is a folder", hint="Give the name of a file.")
    if not path.parent.is_dir():
        raise StressError(f"there is no folder {path.parent}")
    if path.exists() and not force:
        raise StressError(f"{path} already exists", hint="Choose another name, or replace it with --force.")


def check_picture(path: Path | None, force: bool) -> None:
    if path and path.suffix.lower() not in PICTURES:
        raise StressError(f"cannot draw to {path}", hint=f"End the name in {in_words(PICTURES, 'or')}.")
    refuse_to_replace(path, force)


def save(files: Mapping[Path, str | bytes], force: bool) -> None:
    for path in files:
        refuse_to_replace(path, force)
    write_together(files)
    for path in files:
        note(f"Wrote {path}")


def note(message: str) -> None:
    say(new_console(stderr=True), message, "muted")


def print_json(content: object, *, keys_are_names: bool = False) -> None:
    """Adds how any tables were read. Where the keys are a user's names, that goes to standard error."""
    if run_shown() and isinstance(content, dict):
        content = content | {"(params)" if "params" in content else "params": dict(run_shown())}
    if (read := plain(tables_read())) and keys_are_names:
        click.echo(json.dumps({"read": read}, ensure_ascii=False), err=True)
    elif read and isinstance(content, dict):
        content = content | {"read": read}
    click.echo(json.dumps(content, ensure_ascii=False, allow_nan=False))
