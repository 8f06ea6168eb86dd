"""The page of a simulation, and writing it with its figures into a folder."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from stressdsl.errors import StressError
from stressdsl.files import refuse_to_replace, write_together
from stressdsl.progress import Progress, Task
from stressdsl.report.document import Section, told_once
from stressdsl.report.html import Draw, Html, document, image, render, tag
from stressdsl.report.views.simulation.outline import outline_of_results, outline_view
from stressdsl.report.views.simulation.study import (
    headline,
    provenance,
    results_view,
    runs_in_detail,
)
from stressdsl.simulation.results import Results, Run
from stressdsl.simulation.storage.folder import MANIFEST, open_results

PAGE, PLOT_FOLDER = "report.html", "plots"
FORMATS = ("svg", "pdf", "png")


def page(
    results: Results, shown: Sequence[int], power: int | None = None, draw: Draw = lambda source, names: ()
) -> str:
    """`shown` are the runs to show in detail."""
    title, _, description = (results.description or results.name or "Results").partition("\n")
    found = sorted(
        results_view(results, shown, power), key=lambda one: one.title not in ("The sweep", "Prediction")
    )
    sections = [
        Section("What was run", [outline_view(outline_of_results(results))]),
        *found,
        Section("To repeat it", list(provenance(results, shown))),
    ]
    links = (tag("a", one.title.partition(":")[0], href=f"#part-{n}") for n, one in enumerate(sections))
    opening = [tag("p", paragraph) for paragraph in re.split(r"\n\s*\n", description.strip()) if paragraph]
    summary = [tag("h1", title), *opening, render([headline(results)]), tag("nav", *links)]
    return document(title, *summary, render(told_once(sections, set()), draw))


def write_report(
    results: Results,
    folder: str | Path,
    *,
    runs: Sequence[int] = (),
    power: int | None = None,
    formats: Sequence[str] = FORMATS,
    captions: bool = True,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Path:
    """Writes report.html and plots/ into the folder, and returns the page's path.

    `runs`, numbered from 1, are shown in detail in place of the best and the first. `power` adds the
    transitions over that many generations. The results' own folder is redrawn; anywhere else, a report
    that is already there stays unless `overwrite`. Without `captions`, plots have no titles or footnotes.
    """
    from stressdsl.report.plots.registry import gallery

    folder = Path(folder)
    _check(results, runs, formats)
    if not overwrite:
        _refuse_if_taken(results, folder)
    shown = [number - 1 for number in dict.fromkeys(runs)] or runs_in_detail(results)
    sources: dict[str, Run | Results] = {"": results.run}
    if len(results.runs) > 1:
        sources = {"": results, **{f"run-{number + 1}-": results.runs[number] for number in shown}}
    figures = [(prefix, *figure) for prefix, one in sources.items() for figure in gallery(one, power).items()]
    task = Task(progress, "Drawing", len(figures))
    (folder / PLOT_FOLDER if formats else folder).mkdir(parents=True, exist_ok=True)
    images: dict[int, dict[str, Html]] = defaultdict(dict)
    for prefix, name, draw in figures:
        figure = draw() if captions else draw().without_captions()
        figure.fix_layout()
        contents = {format: figure.rendered(format) for format in {"svg", *formats}}
        write_together({folder / PLOT_FOLDER / f"{prefix}{name}.{one}": contents[one] for one in formats})
        images[id(sources[prefix])][name] = image(
            contents["svg"], "svg", figure.get_suptitle(), figure.get_figwidth()
        )
        task.advance()

    def drawn(source: object, names: tuple[str, ...]) -> list[Html]:
        return [one for name, one in images[id(source)].items() if name.startswith(names)]

    write_together({folder / PAGE: page(results, shown, power, drawn)})
    return folder / PAGE


def _check(results: Results, runs: Sequence[int], formats: Sequence[str]) -> None:
    for number in runs:
        if not 1 <= number <= len(results.runs):
            raise StressError(f"there is no run {number}", hint=f"Runs go from 1 to {len(results.runs):,}.")
    if not set(formats) <= set(FORMATS):
        raise StressError(f"`formats` is a list of any of {', '.join(FORMATS)}")


def _refuse_if_taken(results: Results, folder: Path) -> None:
    hint = "Nothing was changed. Choose another folder, or pass overwrite=True."
    if (folder / MANIFEST).exists():
        if open_results(folder).runs != results.runs:
            raise StressError(f"`{folder}` holds other results", hint=hint)
        return
    for name in (PAGE, PLOT_FOLDER):
        refuse_to_replace(folder / name, hint)
