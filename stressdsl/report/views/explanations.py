"""Marks, derivations, differences and comparative tableaux."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from textwrap import shorten

from rich.cells import cell_len

from stressdsl.analysis.explanations.competition import ComparativeTableau
from stressdsl.analysis.explanations.derivation import Derivation
from stressdsl.analysis.explanations.difference import Difference
from stressdsl.analysis.explanations.marks import Marking
from stressdsl.prosody.constraints.terms import Mark
from stressdsl.prosody.tableaux import TableauRow
from stressdsl.report.document import Block, Cell, Columns, Paragraph, Styled, legend, notes
from stressdsl.report.views.tableaux import Notation, forms_text
from stressdsl.report.wording import counted

ROWS_SHOWN = 20


def fine_percent(share: float) -> str:
    """Three figures, so that a rare word does not show as 0%."""
    return f"{share * 100:.3g}%"


def marks_view(marking: Marking, notation: Notation = str) -> Iterator[Block]:
    """The parse, and under it a line for each stretch that violates a constraint."""
    # Each syllable has a column, with the brackets that open before it and close after it.
    syllables = re.findall(r"(\(*)(\d[+-]?)(\)*)", marking.parse)
    parse, places = "", []
    for opens, digit, closes in syllables:
        places.append(cell_len(parse + opens))
        parse += f"{opens}{notation(digit)}{closes} "
    letters = [" "] * cell_len(parse)
    for place, letter in zip(places, marking.shape, strict=True):
        letters[place] = letter
    rows: list[list[Cell]] = [["", "", "".join(letters), ""], ["", "", Styled(parse, "strong"), ""]]
    for name, found in marking.marks.items():
        heading = [name, f"{marking.violations[name]:g}"]
        for mark in found:
            stars = "*" * int(mark.violations) if mark.violations in range(13) else f"*×{mark.violations:g}"
            line = _underline(mark, places, cell_len(parse))
            if mark.start < mark.end and (syllable := marking.lies_on(name, mark)):
                line = f"{line[: places[syllable - 1]]}▲{line[places[syllable - 1] + 1 :]}"
            rows.append([*heading, Styled(line, "bad"), Styled(stars, "bad")])
            heading = ["", ""]
    if len(rows) > 2:
        yield Columns([], rows, 4, is_diagram=True)
    if any(marking.marks[name] for name in marking.directions):
        yield from notes("A directional constraint's violation lies on the syllable marked ▲.")
    if satisfied := [name for name, found in marking.marks.items() if not found]:
        yield from notes(f"{notation(marking.parse)} satisfies {', '.join(satisfied)}.")
    if marking.why_no_candidate:
        yield Paragraph(
            f"{notation(marking.parse)} is not a candidate: {marking.why_no_candidate}.", "warning"
        )


def _underline(mark: Mark, places: Sequence[int], width: int) -> str:
    if mark.start < mark.end:
        return " " * places[mark.start] + "━" * (places[mark.end - 1] - places[mark.start] + 1)
    return " " * (max(places[mark.start] - 1, 0) if mark.start < len(places) else width - 2) + "╵"


def derivation_view(derivation: Derivation, notation: Notation = str) -> Iterator[Block]:
    cells = [[derivation.pattern, derivation.word, ""]]
    before = None
    for stage in derivation.stages:
        step = "  " * stage.depth + shorten(stage.step, 60, placeholder=" …")
        parses = forms_text(stage.outcomes, notation) or "(no form)"
        cells.append([step, parses, "no change" if stage.outcomes == before else ""])
        before = stage.outcomes
    cells.append(["heard as", forms_text(derivation.forms, notation) or "(no form)", ""])
    yield Columns(cells[0], cells[1:], 3)


def difference_view(
    difference: Difference, notation: Notation = str, most: int | None = ROWS_SHOWN
) -> Iterator[Block]:
    contrasts, words = difference.contrasts, counted(difference.word_count, "word")
    if not contrasts:
        yield Paragraph(f"{difference.first} and {difference.second} agree on all {words}: no datum differs.")
        return
    rows = [
        [one.word, forms_text(one.first, notation), forms_text(one.second, notation), fine_percent(one.share)]
        for one in contrasts[:most]
    ]
    note = f"and {len(contrasts) - len(rows):,} rarer words" if len(rows) < len(contrasts) else ""
    yield Columns(["", difference.first, difference.second, "of data"], rows, 3, note=note)
    yield Paragraph(
        f"They differ on {len(contrasts):,} of {words}: {fine_percent(difference.share)} of the "
        "data tells them apart."
    )


def comparison_view(comparison: ComparativeTableau, notation: Notation = str) -> Iterator[Block]:
    """A comparative tableau of the constraints that tell the two apart: W prefers the winner, L the loser."""
    grammar, excess = comparison.grammar, comparison.excess
    sign, winner, loser = 1, comparison.rival, comparison.candidate
    if comparison.margin <= 0:
        sign, winner, loser = -1, loser, winner
    columns = [column for column, extra in enumerate(excess) if extra]
    if grammar.ranked:
        columns.sort(key=lambda column: [not stratum[column] for stratum in grammar.strata])
    else:
        columns.sort(key=lambda column: -grammar.weights[column])
    cells = [["", comparison.word, *(comparison.constraints[column] for column in columns)]]
    for row in (winner, loser):
        counts = (_cell(row, column) or "·" for column in columns)
        cells.append(["☞" if row is winner or not comparison.margin else "", notation(row.parse), *counts])
    cells.append(["", "prefers", *("W" if excess[column] * sign > 0 else "L" for column in columns)])
    if not grammar.ranked:
        for line, last in zip(
            cells, ["harmony", f"{winner.harmony:.2f}", f"{loser.harmony:.2f}", ""], strict=True
        ):
            line.append(last)
        cells.insert(1, ["", "weight", *(f"{grammar.weights[column]:.4g}" for column in columns), ""])
    yield Columns(cells[0], cells[1:], 2, keyed=range(2, 2 + len(columns)))
    yield from legend("W marks a constraint that prefers the winner, and L one that prefers the loser.")
    yield Paragraph(_verdict(comparison, notation))


def _cell(row: TableauRow, constraint: int) -> str:
    if placed := row.placed(constraint):
        return placed.text("·")
    return f"{row.violations[constraint]:g}" if row.violations[constraint] else ""


def _verdict(comparison: ComparativeTableau, notation: Notation) -> str:
    own, rival = notation(comparison.candidate.parse), notation(comparison.rival.parse)
    margin, place = comparison.margin, comparison.deciding_stratum
    names = list(zip(comparison.constraints, comparison.excess, strict=True))
    against = ", ".join(name for name, extra in names if extra > 0)
    favouring = ", ".join(name for name, extra in names if extra < 0)
    if place is None:
        parts = [f"{own} ties with {rival}."]
    else:
        stratum = zip(names, comparison.grammar.strata[place], strict=True)
        deciding = ", ".join(name for (name, extra), weight in stratum if weight and extra * margin > 0)
        how = f"on {deciding}" if comparison.grammar.ranked else f"by {abs(margin):.4g}"
        parts = [f"{own} loses to {rival} {how}." if margin > 0 else f"{own} wins: it beats {rival} {how}."]
    if comparison.probability is not None:
        parts.append(f"The form {notation(comparison.candidate.overt)} has p = {comparison.probability:.3g}.")
    if not against and not favouring:
        parts.append("No constraint tells the two apart.")
    elif comparison.is_bounded:
        parts.append("This parse is harmonically bounded: no constraint prefers it.")
    elif margin >= 0 and comparison.grammar.ranked and against:
        parts.append(f"To favour it, rank one of {favouring} above all of {against}.")
    elif margin >= 0:
        parts.append(f"To favour it, raise {favouring}" + (f"; or lower {against}." if against else "."))
    return " ".join(parts)
