"""Whether patterns are representable, and why."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from stressdsl.analysis.representability import Representabilities, Representability
from stressdsl.report.document import Block, Cell, Columns, Paragraph, Phrases, Styled, legend, notes
from stressdsl.report.views.grid import ANSWERS, DETAILED, answers_in, pattern_grid, yes_or_no
from stressdsl.report.wording import listed, params_text, weight_phrases

REASONS_SHOWN = 20


def representability_view(found: Representabilities, everything: bool = False) -> Iterator[Block]:
    """`everything` adds the margins, and the reason for every answer."""
    answers = answers_in(found, "representable")
    if not (count := sum(len(own) for _, own in answers)):
        return
    yield yes_or_no(answers, "weights", "give")
    if len(answers) > 1:
        yield pattern_grid("Whether some weights give each pattern", answers)
        if count > DETAILED and not everything:
            yield from notes("--full shows the weights and the conflicts.")
            return
    for params, verdicts in found.by_run:
        yield Paragraph("")
        if len(answers) > 1:
            yield Paragraph(params_text(params), "strong")
        # Failures come first, as a long list is cut short.
        ordered = sorted(verdicts.items(), key=lambda entry: entry[1].representable is True)
        for name, one in ordered[: None if everything else REASONS_SHOWN]:
            yield Phrases([Styled(f"{name}:", "strong"), *_reason(one)])
        if not everything and len(ordered) > REASONS_SHOWN:
            yield from notes(f"--full shows {len(ordered) - REASONS_SHOWN:,} more.")
        if everything and any(one.separation for one in verdicts.values()):
            yield from _margins(verdicts)
    every = [one for _, verdicts in found.by_run for one in verdicts.values()]
    if any(one.weights for one in every):
        yield from legend("These weights are only an example, and a constraint that is not listed weighs 0.")
    if any(one.varies for one in every):
        yield from legend("Where a word varies, only its likeliest forms have to beat the others.")


def _margins(verdicts: Mapping[str, Representability]) -> Iterator[Block]:
    rows: list[list[Cell]] = [
        [name, ANSWERS[one.representable], *_geometry(one)] for name, one in verdicts.items()
    ]
    yield Columns(["pattern", "representable", "margin", "radius", "mistake bound"], rows, 2, "Margins")
    yield from legend(
        "The margin is the most by which every winner can beat its rivals, with weights of length 1. The "
        "radius is the greatest distance between the violations of a winner and a rival. A perceptron "
        "learner makes no more errors than the mistake bound, which is (radius / margin)²."
    )


def _geometry(verdict: Representability) -> list[str]:
    found = verdict.separation
    if found is None:
        return ["", "", ""]
    least, most = ("", "") if found.exact else ("≥ ", "≤ ")
    bound = int(found.mistake_bound + 1e-6)
    return [f"{least}{found.margin:.3g}", f"{found.radius:.1f}", f"{most}{bound:,}"]


def _reason(verdict: Representability) -> list[str]:
    if verdict.representable is None:
        return ["undecided in the time allowed.", "Allow more with --time-limit."]
    if verdict.weights is not None:
        return ["wins with", *weight_phrases(verdict.weights)]
    conflict = zip(verdict.conflict, verdict.conflict_forms, strict=True)
    words = listed([f"{word} → {'/'.join(forms)}" for word, forms in conflict])
    if verdict.why_no_candidate and not any(verdict.conflict_forms):
        return [verdict.why_no_candidate]
    if verdict.why_no_candidate:
        return ["gen has no candidate", f"{words[0]}:", verdict.why_no_candidate]
    if len(words) == 1:
        return ["no weights make", *words, "win outright"]
    if verdict.conflict_is_smallest:
        return ["no weights give all of", *words]
    known = "none can be left out, but" if verdict.conflict_is_irreducible else "time ran out, and"
    return ["no weights give all of", *words, f"({known} fewer words may conflict)"]
