"""The look that all figures share, and saving them. Nothing here touches pyplot or lasts beyond a call."""

from __future__ import annotations

import io
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, Self, TypeVar

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from stressdsl.errors import printable

Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")

WIDTH = 6.5  # inches: the text of a page
LINE = 0.145  # inches that a line of labels needs
CHARACTER = 0.066  # and a typical character
INK, GREY, PALE = "#222222", "#6b6b6b", "#d4d4d4"
# Okabe and Ito's colours, with wine for their yellow. Dashes and markers repeat them for greyscale.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#222222", "#e69f00", "#56b4e9", "#882255")
MARKERS = "os^DvP<X"
DASHES = ((), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2))

# Tried, if installed, for the letters that matplotlib's own font lacks.
_SPARE_FONTS = ("Charis SIL", "Noto Sans", "Noto Sans CJK JP", "Arial Unicode MS", "Microsoft YaHei")
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_STYLE = {
    "font.size": 8.5,
    "text.parse_math": False,
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "grid.color": "#e8e8e8",
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "legend.labelspacing": 0.35,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    "ps.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "stressdsl",
}


@cache
def _settings() -> Any:
    """Over matplotlib's defaults, so that a user's matplotlibrc changes nothing."""
    installed = {font.name for font in fontManager.ttflist}
    fonts = ["DejaVu Sans", *(name for name in _SPARE_FONTS if name in installed), "sans-serif"]
    defaults = matplotlib.rcParamsDefault.items()
    kept = {key: value for key, value in defaults if not key.startswith(("backend", "interactive"))}
    return kept | _STYLE | {"font.family": fonts}


@contextmanager
def paper_style() -> Iterator[None]:
    with matplotlib.rc_context(_settings()), warnings.catch_warnings():
        # Such a letter shows as a box, and would be warned of again at every measurement.
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from|Matplotlib currently does not support")
        yield


def styled(draw: Callable[Arguments, Made]) -> Callable[Arguments, Made]:
    @wraps(draw)
    def in_style(*arguments: Arguments.args, **options: Arguments.kwargs) -> Made:
        with paper_style():
            return draw(*arguments, **options)

    return in_style


class PaperFigure(Figure):
    """Keeps its style whenever it is saved, gives the same bytes each time, and shows itself in Jupyter."""

    def savefig(self, fname: Any, **options: Any) -> None:
        named = Path(fname).suffix[1:] if isinstance(fname, str | Path) else ""
        if undated := _UNDATED.get((options.get("format") or named).lower()):
            options["metadata"] = undated | (options.get("metadata") or {})
        with paper_style():
            super().savefig(fname, **options)

    caption_height = 0.0  # inches

    def without_captions(self) -> Self:
        """Hides the title and the footnotes, for a paper that has a caption of its own."""
        for text in self.texts:
            text.set(visible=False, in_layout=False)
        self.set_figheight(self.get_figheight() - self.caption_height)
        self.caption_height = 0.0
        return self

    def fix_layout(self) -> None:
        """Lays the figure out once, rather than again for each format."""
        if engine := self.get_layout_engine():
            with paper_style():
                engine.execute(self)
                self.set_layout_engine(None)

    def rendered(self, format: str, **options: Any) -> bytes:
        content = io.BytesIO()
        self.savefig(content, format=format, **options)
        return content.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.rendered("png"), {"width": round(self.get_figwidth() * 100)}


def new_figure(height: float, title: str, notes: Sequence[str] = (), width: float = WIDTH) -> PaperFigure:
    """`height` is for the axes with their labels; the title and the notes add their own."""
    heading = label(title, round(width / 0.088))
    footing = "\n".join(label(note, round(width / 0.056), 4) for note in notes)
    captions = 0.1 + 0.19 * line_count(heading) + 0.125 * line_count(footing)
    figure = PaperFigure(figsize=(width, height + captions), layout="constrained")
    figure.caption_height = captions
    # Not bold: embedding a second font would add half to the time that a PDF takes.
    figure.suptitle(heading, x=0.01, ha="left", fontsize=10.5)
    if footing:
        figure.supxlabel(footing, x=0.01, ha="left", fontsize=7, color=GREY)
    return figure


def label(name: str, width: int = 36, lines: int = 3) -> str:
    """Wrapped; one that is still too long loses its middle, since names in a family differ at the end."""
    parts = textwrap.wrap(printable(" ".join(name.split())), width, break_on_hyphens=False)
    if len(parts) > lines:
        parts = [*parts[: lines - 1], "…" + " ".join(parts)[-(width - 1) :]]
    return "\n".join(parts)


def line_count(text: str) -> int:
    return len(text.splitlines())


def inches_wide(labels: Sequence[str]) -> float:
    return CHARACTER * max((len(line) for one in labels for line in one.splitlines()), default=0)


def line_style(number: int) -> dict[str, Any]:
    dashes = DASHES[number % len(DASHES)]
    return {
        "color": COLOURS[number % len(COLOURS)],
        "marker": MARKERS[number % len(MARKERS)],
        "linestyle": (0, dashes) if dashes else "-",
    }
