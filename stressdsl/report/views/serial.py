"""A serial derivation, step by step."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

from stressdsl.analysis.explanations.competition import ComparativeTableau
from stressdsl.analysis.serial.tableau import SerialTableau, StepTableau
from stressdsl.analysis.tableau import WordTableau
from stressdsl.report.document import Block, Columns, Paragraph, notes
from stressdsl.report.views.explanations import comparison_view
from stressdsl.report.views.tableaux import Notation, tableau_view
from stressdsl.report.wording import counted

STEPS_SHOWN, DERIVATIONS_SHOWN, OUTPUTS_SHOWN = 100, 10, 10


def step_title(step: StepTableau, notation: Notation) -> str:
    return f"Step {step.number}: {notation(step.input)}"


def serial_view(
    found: SerialTableau, notation: Notation = str, view: Callable[[WordTableau], list[Block]] | None = None
) -> Iterator[Block]:
    """A tableau for each step, and then where they lead. `view` shows one tableau."""
    for step in found.steps[:STEPS_SHOWN]:
        yield Paragraph(step_title(step, notation), "strong")
        yield from view(step.tableau) if view else tableau_view(step.tableau, notation)
        yield from _outcome_of_step(found, step, notation)
        yield Paragraph("")
    if hidden := max(len(found.steps) - STEPS_SHOWN, 0):
        yield from notes(f"Ties lead to {counted(hidden, 'more step')}. See them all with --json.")
    if found.grammar is None:
        yield from notes("This is the first step. Give a ranking or weights to see the whole derivation.")
        return
    yield from _summary(found, notation)
    if found.outputs and not found.aim:
        rows = [[notation(parse), f"{p:.3f}"] for parse, p in islice(found.outputs.items(), OUTPUTS_SHOWN)]
        note = f"These are the likeliest {len(rows):,} of {counted(len(found.outputs), 'output')}."
        yield Columns(["output", "p"], rows, title="Summed over all derivations", note=note)


def serial_comparison_view(found: SerialTableau, notation: Notation = str) -> Iterator[Block]:
    """At each step on the way to a form, its candidate against the best one that leads elsewhere."""
    assert found.grammar
    for step in found.steps:
        yield Paragraph(step_title(step, notation), "strong")
        if step.rival:
            pair = ComparativeTableau(
                found.word, found.constraints, found.grammar, step.choice, step.rival, None
            )
            yield from comparison_view(pair, notation)
        else:
            yield Paragraph(f"{notation(step.taken[0])} has no rival that rules the form out.")
        yield Paragraph("")
    yield from _summary(found, notation)


def _outcome_of_step(found: SerialTableau, step: StepTableau, notation: Notation) -> Iterator[Block]:
    if found.aim and not step.choice.wins:
        yield Paragraph(f"The form needs {notation(step.taken[0])} here, which loses.", "warning")
    elif step.taken == (step.input,):
        yield Paragraph("Nothing changes, so the derivation ends.")


def _summary(found: SerialTableau, notation: Notation) -> Iterator[Block]:
    yield from (Paragraph(line, "strong") for line in _derivations(found, notation))
    yield from map(Paragraph, _verdict(found, notation))


def closing_remarks(found: SerialTableau, notation: Notation) -> Iterator[str]:
    """What follows the tableaux in a paper."""
    yield from _derivations(found, notation)
    yield from _verdict(found, notation)
    if found.outputs and not found.aim:
        likeliest = islice(found.outputs.items(), OUTPUTS_SHOWN)
        shown = ", ".join(f"{notation(parse)} {p:.3f}" for parse, p in likeliest)
        yield f"Summed over all derivations, the likeliest outputs are {shown}."


def _derivations(found: SerialTableau, notation: Notation) -> Iterator[str]:
    shown = found.derivations[:DERIVATIONS_SHOWN]
    yield from (" → ".join(map(notation, derivation)) for derivation in shown)
    if more := found.derivation_count - len(shown):
        yield f"Ties give {counted(more, 'more derivation')}."


def _verdict(found: SerialTableau, notation: Notation) -> Iterator[str]:
    """On a form that was asked about."""
    if not found.aim:
        return
    output = found.steps[-1].input
    others = [notation(one) for one in found.winners if one != output]
    shown = " ~ ".join(others[:OUTPUTS_SHOWN]) + (" ~ …" if others[OUTPUTS_SHOWN:] else "")
    if lost := [step.number for step in found.steps if not step.choice.wins]:
        yield f"This derivation of {notation(output)} loses at step {lost[0]}. The grammar gives {shown}."
    else:
        yield f"{notation(output)} wins at every step" + (f", but ties also give {shown}." if others else ".")
    if found.probability is not None:
        yield f"Summed over all its derivations, {notation(found.aim)} has p = {found.probability:.3g}."
