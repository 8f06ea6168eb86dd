"""Where a command's results and remarks go."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import click

from stressdsl.api.loading import Warnings, review
from stressdsl.commands.options import check_out
from stressdsl.files import write_together
from stressdsl.model import Params, Study
from stressdsl.read_summary import ReadSummary
from stressdsl.report.document import WIDEST_LINE, Block, Paragraph, told_once
from stressdsl.report.progress_bar import progress_bar
from stressdsl.report.terminal import new_console, say, show, show_diagnostics
from stressdsl.report.views.reading import reading_view
from stressdsl.report.wording import clipped, counted, params_text
from stressdsl.result import Result, plain

WARNINGS_SHOWN, WARNINGS_IN_DETAIL = 2, 4


def _reviewed(study: Study) -> Warnings:
    with progress_bar() as progress:
        return review(study, progress=progress)


class Output:
    """Results go to standard output, as a view or as JSON, and remarks to standard error."""

    def __init__(self, as_json: bool = False, told: set[str] | None = None):
        """`told` are the legends that the user has seen already."""
        self.as_json, self._told = as_json, set() if told is None else told
        self.result: Result | None = None  # what was presented
        self.run: Params = {}  # the swept values of the run that is shown, if it is one of several
        self._read: list[ReadSummary] = []

    @property
    def run_label(self) -> str | None:
        """A sentence that names that run."""
        if not self.run:
            return None
        return f"This is the first run of the sweep: {params_text(self.run)}. Choose another with --set."

    def note(self, message: str) -> None:
        say(new_console(stderr=True), message, "muted")

    def say_how_read(self, summaries: Iterable[ReadSummary | None], *, shown: bool = True) -> None:
        """Prints how each table was read, and keeps that for the JSON."""
        for summary in summaries:
            if summary and summary not in self._read:
                self._read.append(summary)
                show(new_console(stderr=True), reading_view(summary) if shown else ())

    def compile_and_warn(self, study: Study, everything: bool = True) -> Warnings:
        warnings = _reviewed(study)
        shown = list(warnings)[: None if everything else WARNINGS_IN_DETAIL]
        show_diagnostics(new_console(stderr=True), shown)
        if len(shown) < len(warnings):
            self.note(f"--full shows all {len(warnings):,} warnings.")
        return warnings

    def warn_before_scoring(self, study: Study, everything: bool) -> None:
        """A survey's many patterns draw many warnings, so each takes one line unless `everything` is shown.

        That GEN lacks an observed pattern is no warning here, since the score says so.
        """
        patterns = (pattern for run in study.runs if run.plan.observed for pattern in run.patterns)
        answered = {one.outside_gen.errors[0].message for one in patterns if one.outside_gen}
        kept = [one for one in _reviewed(study) if one.message not in answered]
        if everything or not study.model.plan.observed:
            show_diagnostics(new_console(stderr=True), kept)
            return
        for warning in kept[:WARNINGS_SHOWN]:
            self.note(clipped(f"warning: {warning.message}", WIDEST_LINE))
        if kept:
            self.note(f"--full shows {counted(len(kept), 'warning')} in detail.")

    def show_view(self, view: Iterable[Block], *, full: bool = False) -> None:
        label = [Paragraph(self.run_label, "warning")] if self.run_label else []
        show(new_console(), told_once([*label, *view], self._told), full=full)

    def present(self, result: Result, view: Iterable[Block], *, full: bool = False, **extra: object) -> None:
        """Prints the view, or else the result's JSON with any extra keys."""
        self.result = result
        if self.as_json:
            self.print_json(result.to_json() | extra)
        else:
            self.show_view(view, full=full)

    def print_json(self, content: object, *, keys_are_names: bool = False) -> None:
        """Adds how any tables were read. Where the keys are a user's names, that goes to standard error."""
        if self.run and isinstance(content, dict):
            content = content | {"(params)" if "params" in content else "params": dict(self.run)}
        if self._read and keys_are_names:
            click.echo(json.dumps({"read": plain(self._read)}, ensure_ascii=False), err=True)
        elif self._read and isinstance(content, dict):
            content = content | {"read": plain(self._read)}
        click.echo(json.dumps(content, ensure_ascii=False, allow_nan=False))

    def save(self, files: Mapping[Path, str | bytes], force: bool) -> None:
        """Writes all of the files, or none."""
        for path in files:
            check_out(path, force)
        write_together(files)
        for path in files:
            self.note(f"Wrote {path}")
