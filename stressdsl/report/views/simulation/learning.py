"""Weights, their winners and single steps of learning."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stressdsl.analysis.explanations.competition import TIES_KEPT, Winners, agrees, form_probability, winners
from stressdsl.model import Grammar, Model
from stressdsl.phrases import in_words
from stressdsl.prosody.tableaux import TableauRow
from stressdsl.report.document import Bar, Block, Columns, Paragraph, Styled, notes
from stressdsl.report.views.tableaux import Notation
from stressdsl.report.wording import counted
from stressdsl.simulation.stepping import LearningStep

WORDS_SHOWN, CHANGES_SHOWN = 60, 12


def _tie(forms: tuple[str, ...], notation: Notation) -> str:
    shown = list(map(notation, forms[: TIES_KEPT - 1])) + ["others"] * (len(forms) >= TIES_KEPT)
    return in_words(shown) + " tie" * (len(forms) > 1)


def _more_words(count: int) -> str:
    return f"and {count:,} more words" if count > 0 else ""


def weights_view(constraints: Sequence[str], grammar: Grammar) -> list[Block]:
    if grammar.ranked:
        strata = [[name for name, one in zip(constraints, row, strict=True) if one] for row in grammar.strata]
        return [Paragraph(" >> ".join(", ".join(stratum) for stratum in strata if stratum))]
    ordered = sorted(zip(constraints, grammar.weights, strict=True), key=lambda entry: -entry[1])
    heaviest = max(grammar.weights, default=0) or 1
    return [Columns([], [[name, f"{weight:.5g}", Bar(weight / heaviest, 20)] for name, weight in ordered])]


def winners_view(model: Model, grammar: Grammar, notation: Notation = str) -> Iterator[Block]:
    best = winners(model, grammar)
    headers, rows = (
        ["word", "winner"],
        [[word, _tie(best[word], notation)] for word in model.words[:WORDS_SHOWN]],
    )
    if not grammar.ranked:
        headers.append("p")
        for row in rows:
            row.append(f"{form_probability(model.space, row[0], best[row[0]][0], grammar):.3f}")
    yield Columns(headers, rows, 2, note=_more_words(len(best) - WORDS_SHOWN))
    yield from agreement_view(model, best)


def changes_view(before: Winners, after: Winners, notation: Notation = str) -> list[Block]:
    changed = [word for word in after if word in before and before[word] != after[word]]
    if not changed:
        return notes("No winner changes.")
    rows = [
        [word, _tie(before[word], notation), _tie(after[word], notation)] for word in changed[:CHANGES_SHOWN]
    ]
    return [
        Columns(["word", "won before", "wins now"], rows, 3, note=_more_words(len(changed) - CHANGES_SHOWN))
    ]


def agreement_view(model: Model, best: Winners) -> Iterator[Block]:
    """Which pattern the winners are, or are nearest."""
    right = {one.name: sum(agrees(best[word], one.forms[word]) for word in best) for one in model.patterns}
    most = max(right.values(), default=0)
    names = ", ".join([name for name, count in right.items() if count == most][:4])
    if most == len(best):
        yield Paragraph(f"The winners are those of {names}.", "good")
    elif most:
        yield Paragraph(
            f"The closest pattern is {names}, which wins in {most:,} of {counted(len(best), 'word')}.",
            "muted",
        )


def _violations(row: TableauRow, constraint: int) -> str:
    placed = row.placed(constraint)
    return placed.text("·") or "0" if placed else f"{row.violations[constraint]:g}"


def step_view(constraints: Sequence[str], step: LearningStep, notation: Notation = str) -> Iterator[Block]:
    misheard = f" (misheard for {notation(step.said)})" if step.heard != step.said else ""
    produced = notation(step.produced.parse)
    line = f"{step.number}. {step.word}: hears {notation(step.heard)}{misheard}, would say {produced}"
    if step.parsed is None:
        erred = step.produced.overt != step.heard
        yield Paragraph(f"{line}: {'error, but it finds no parse' if erred else 'no error'}")
        return
    yield Paragraph(f"{line}: error; parses it as {notation(step.parsed.parse)}", "strong")
    pair = step.parting or (step.produced, step.parsed)
    if step.parting:
        yield Paragraph("     The two derivations part at this step.", "muted")
    columns = zip(constraints, pair[0].excess(pair[1]), step.change, step.weights, strict=True)
    rows = [
        [
            f"     {name}",
            *(_violations(row, place) for row in pair),
            f"{change:+.3g}" if change else "0",
            f"{weight:.5g}",
        ]
        for place, (name, excess, change, weight) in enumerate(columns)
        if excess or (step.parting and change)
    ]
    header = [
        Styled(cell, "muted") for cell in ("", *(notation(row.parse) for row in pair), "update", "weight")
    ]
    idle = Paragraph("     No constraint tells the two apart, so nothing changes.", "muted")
    yield Columns([], [header, *rows]) if rows else idle
