"""The files of a fit: its tables, plots, LaTeX table, page and grammar."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path

from stressdsl import limits
from stressdsl.analysis.fitting.results import Fit, Fits
from stressdsl.model import Grammar
from stressdsl.model.printing import grammar_text
from stressdsl.model.settings import written_block
from stressdsl.report.document import Columns
from stressdsl.report.fits.folder import refuse_if_taken, replace_earlier_fit
from stressdsl.report.fits.latex import weights_tables
from stressdsl.report.html import Html, document, image, render, tag
from stressdsl.report.page import FORMATS, PAGE
from stressdsl.report.views.fitting import DETAILED, fits_view, labelled_fits
from stressdsl.simulation.storage.csv_files import csv_text

EXCEPTIONS_SHOWN = 50


def write_files(fits: Fits, folder: Path, *, captions: bool, overwrite: bool) -> Path:
    """Returns the page's path."""
    from stressdsl.report.plots import fitting as plots

    refuse_if_taken(folder, overwrite)
    titled = [(f"{name} {run}".strip(), fit) for name, run, fit in labelled_fits(fits)]
    files: dict[str, str | bytes] = {"weights.tex": weights_tables(titled), **dict(_tables(fits))}
    groups = list(_sharing_a_model(fits))
    for number, by_pattern in groups:
        files[f"fitted-{number}.stress" if len(fits.by_run) > 1 or len(groups) > 1 else "fitted.stress"] = (
            _grammars(by_pattern)
        )
    shown: list[Html] = []
    for number, (title, fit) in enumerate(titled[:DETAILED], 1):
        figures = {"weights": plots.weights_with_intervals(fit, f"{title}: weights")} if fit.weights else {}
        figures["fit"] = plots.observed_against_predicted(fit, f"{title}: observed against predicted")
        if fit.observed:
            figures["predictions"] = plots.new_words(fit, f"{title}: new words")
        for name, figure in figures.items():
            (figure if captions else figure.without_captions()).fix_layout()
            drawn = {format: figure.rendered(format) for format in FORMATS}
            stem = f"{name}-{number}" if len(titled) > 1 else name
            files |= {f"{stem}.{format}": content for format, content in drawn.items()}
            shown.append(image(drawn["svg"], "svg", figure.get_suptitle(), figure.get_figwidth()))
        shown.append(render(_exceptions(title, fit)))
    view = render(fits_view(fits, everything=True, every_form=False))
    files[PAGE] = document("Fitted grammar", tag("h1", "Fitted grammar"), view, *shown)
    replace_earlier_fit(folder, files)
    return folder / PAGE


def _sharing_a_model(fits: Fits) -> Iterator[tuple[int, Mapping[str, Fit]]]:
    """The fits of each run, numbered. A fit that learned underlying forms has a model of its own."""
    every = [(name, fit) for _, by_pattern in fits.by_run for name, fit in by_pattern.items()]
    if any(fit.underlying_left_open is not None for _, fit in every):
        return ((number, {name: fit}) for number, (name, fit) in enumerate(every, 1))
    return ((number, by_pattern) for number, (_, by_pattern) in enumerate(fits.by_run, 1) if by_pattern)


def _tables(fits: Fits) -> Iterator[tuple[str, str]]:
    in_digits = labelled_fits(fits)[0][2].model.space.has_syllables
    for name, make in fits.tables().items():
        records = list(make())
        # In square brackets, a form keeps its leading zeros in R, pandas and spreadsheets alike.
        for key in {"form", "likeliest"} & records[0].keys() if records and in_digits else ():
            for record in records:
                record[key] = f"[{record[key]}]"
        if records:
            yield f"{name}.csv", csv_text(records)


def _exceptions(title: str, fit: Fit) -> Iterator[Columns]:
    found = (row for row in fit.tables()["residuals"]() if row["exception"] and fit.items)
    rows = [
        [row["item"], row["word"], row["form"], row["likeliest"], f"{row['predicted']:.2g}"]
        for row in islice(found, EXCEPTIONS_SHOWN)
    ]
    if rows:
        count = sum(item.form != fit.likeliest[item.word] for item in fit.items)
        note = f"{count:,} of {len(fit.items):,} rows lack their word's likeliest form: see residuals.csv."
        headers = ["item", "word", "form", "likeliest", "probability"]
        yield Columns(headers, rows, 4, f"{title}: the least expected exceptions", note)


def _grammars(fits: Mapping[str, Fit]) -> str:
    """The model, standing alone, with a grammar for each of its patterns."""
    model = next(iter(fits.values())).model.with_patterns(list(fits))
    names = [f"Fitted-{name}" for name in fits] if len(fits) > 1 else ["Fitted"]
    lines = ["// A model with its fitted MaxEnt weights.", ""]
    for name, fit in zip(names, fits.values(), strict=True):
        lines.append(grammar_text(Grammar(name, (tuple(fit.weights.values()),)), model.constraints))
    others = tuple(grammar for grammar in model.grammars if grammar.name not in names)
    plan = replace(model.plan, observed=(), start_from_observed=False, predict="matrix")
    alone = replace(model, grammars=others, teachers=model.patterns, groups={}, comparisons=(), plan=plan)
    whole = "\n".join([*lines, "", str(alone)])
    if len(whole.encode()) <= limits.FILE_BYTES:
        return whole
    lines[0] = (
        "// Fitted MaxEnt weights. The words are too many to list, so add this to the file that was fitted."
    )
    if any(fit.underlying_left_open is not None for fit in fits.values()):
        lines.append(
            f"// In its `gen`:\n// underlying = {' '.join(written_block('gen', model)['underlying'].split())}"
        )
    return "\n".join([*lines, ""])
