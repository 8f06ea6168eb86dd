"""How results show themselves in Jupyter and IPython."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from rich.console import Console

from stressdsl.analysis.explanations.competition import ComparativeTableau
from stressdsl.analysis.explanations.derivation import Derivation
from stressdsl.analysis.explanations.difference import Difference
from stressdsl.analysis.explanations.marks import Marking
from stressdsl.analysis.fitting.results import Fit, Fits
from stressdsl.analysis.identification import Identification
from stressdsl.analysis.language_search import FoundLanguages
from stressdsl.analysis.ranking import PatternRanking, Rankings
from stressdsl.analysis.representability import Representabilities
from stressdsl.analysis.serial.tableau import SerialComparison, SerialTableau
from stressdsl.analysis.statistics import ChiSquared, Correlates, EdgeStatistics, LengthFit, Resampling
from stressdsl.analysis.subsets.results import BestSubsets
from stressdsl.analysis.tableau import WordTableau
from stressdsl.analysis.typology.languages import Typology
from stressdsl.claims.replication import Replication
from stressdsl.errors import StressError
from stressdsl.report.document import Block, Columns, Paragraph, notes, told_once
from stressdsl.report.html import Html, fragment, image, render
from stressdsl.report.terminal import show
from stressdsl.report.views import explanations, statistics
from stressdsl.report.views.fitting import fits_view
from stressdsl.report.views.held_out import held_out_view
from stressdsl.report.views.identification import identification_view
from stressdsl.report.views.languages import languages_view
from stressdsl.report.views.ranking import rankings_view
from stressdsl.report.views.replication import replication_view
from stressdsl.report.views.representability import representability_view
from stressdsl.report.views.serial import serial_comparison_view, serial_view
from stressdsl.report.views.simulation.difficulty import difficulty_view
from stressdsl.report.views.simulation.outline import outline_of_results, question_view
from stressdsl.report.views.simulation.run import run_view
from stressdsl.report.views.simulation.study import summary_view
from stressdsl.report.views.subsets import subsets_view
from stressdsl.report.views.tableaux import tableau_view
from stressdsl.report.views.typology import typology_view
from stressdsl.result import Result
from stressdsl.simulation.difficulty import Difficulty
from stressdsl.simulation.results import Results, Run
from stressdsl.simulation.scoring.results import HeldOutScores

if TYPE_CHECKING:
    from stressdsl.report.plots.style import PaperFigure

MOST_ROWS, MOST_COLUMNS = 60, 40
_DPI = 150


def _results_view(results: Results) -> Iterator[Block]:
    yield from question_view(results.title, outline_of_results(results))
    yield from summary_view(results)
    yield from notes(
        "`.run` shows every table and plot."
        if len(results.runs) == 1
        else "Each of `.runs` shows its own tables and plots."
    )


# By the result's class. Any other shows its tables.
_VIEWS: dict[type, Callable[[Any], Iterable[Block]]] = {
    Results: _results_view,
    Run: run_view,
    WordTableau: lambda tableau: tableau_view(replace(tableau, rows=tableau.rows[:MOST_ROWS])),
    SerialTableau: serial_view,
    SerialComparison: serial_comparison_view,
    Typology: typology_view,
    BestSubsets: subsets_view,
    Fits: fits_view,
    Fit: lambda fit: fits_view(Fits((({}, {"Fit": fit}),), 0)),
    Representabilities: representability_view,
    Rankings: rankings_view,
    PatternRanking: lambda ranking: rankings_view(Rankings((({}, {"Ranking": ranking}),))),
    Identification: identification_view,
    FoundLanguages: languages_view,
    Marking: explanations.marks_view,
    Derivation: explanations.derivation_view,
    Difficulty: difficulty_view,
    HeldOutScores: held_out_view,
    Difference: explanations.difference_view,
    ComparativeTableau: explanations.comparison_view,
    Replication: replication_view,
    EdgeStatistics: statistics.edges_view,
    ChiSquared: statistics.chi_squared_view,
    Correlates: statistics.correlates_view,
    LengthFit: statistics.lengths_view,
    Resampling: statistics.resampling_view,
}


def _view(result: Result) -> Iterable[Block]:
    return told_once(_VIEWS.get(type(result), _tables_view)(result), set())


def _tables_view(result: Result) -> Iterator[Block]:
    for name, make in result.tables().items():
        records = list(islice(make(), MOST_ROWS + 1))
        headers = list(records[0]) if records else []
        rows = [[_written(record[key]) for key in headers[:MOST_COLUMNS]] for record in records[:MOST_ROWS]]
        cut = len(records) > MOST_ROWS or len(headers) > MOST_COLUMNS
        note = f'This is only the start of .frame("{name}").' if cut else ""
        yield Columns(headers[:MOST_COLUMNS], rows, note=note) if records else Paragraph(f"No {name}.")


def _written(value: object) -> str:
    if value is None or isinstance(value, bool):
        return {None: "–", True: "yes", False: "no"}[value]
    return f"{value:.6g}" if isinstance(value, float) else str(value)


def _images(source: Run | Results, names: tuple[str, ...]) -> Iterator[Html]:
    """As PNG, which every viewer of notebooks shows."""
    from stressdsl.report.plots.registry import gallery

    for name, draw in gallery(source).items():
        if name.startswith(names):
            figure = draw()
            yield image(figure.rendered("png", dpi=_DPI), "png", figure.get_suptitle(), figure.get_figwidth())


def as_html(result: Result) -> str:
    return blocks_as_html(_view(result), result)


def as_text(result: Result) -> str:
    return blocks_as_text(_view(result))


def blocks_as_html(blocks: Iterable[Block], source: Result | None = None) -> str:
    """`source` is the result that their plots are of."""
    return fragment(render(blocks, _images, source, level=3))


def blocks_as_text(blocks: Iterable[Block]) -> str:
    printed = io.StringIO()
    show(Console(file=printed, width=100, force_jupyter=False, color_system=None), blocks)
    return printed.getvalue().strip("\n")


def plot(source: Result, kind: str, *, captions: bool = True, **options: Any) -> PaperFigure:
    from stressdsl.report.plots.registry import PLOTS

    kinds = [name for name, one in PLOTS.items() if isinstance(source, Results) or not one.of_sweep]
    if kind not in kinds:
        raise StressError(f"there is no plot `{kind}` here", hint=f"The plots are: {', '.join(kinds)}.")
    figure = PLOTS[kind].draw(source, **options)
    return figure if captions else figure.without_captions()
