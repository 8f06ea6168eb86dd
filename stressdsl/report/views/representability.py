"""Whether patterns are representable, and why."""

from __future__ import annotations

from collections.abc import Iterator

from stressdsl.analysis.representability import Representabilities, Representability
from stressdsl.report.document import Block, Cell, Columns, Paragraph, Phrases, Styled, notes
from stressdsl.report.views.grid import ANSWERS, DETAILED, answers_in, pattern_grid
from stressdsl.report.wording import listed, params_text, weight_phrases


def representability_view(found: Representabilities, everything: bool = False) -> Iterator[Block]:
    if len(found.by_run) > 1 and (count := sum(len(verdicts) for _, verdicts in found.by_run)):
        yield pattern_grid("Representable", answers_in(found, "representable"))
        if count > DETAILED and not everything:
            yield from notes("See the weights and the conflicts with --all or --json.")
            return
    for params, verdicts in found.by_run:
        if not verdicts:
            continue
        rows: list[list[Cell]] = [
            [name, ANSWERS[one.representable], *_geometry(one)] for name, one in verdicts.items()
        ]
        title = params_text(params) if len(found.by_run) > 1 else "Patterns"
        yield Columns(["pattern", "representable", "margin", "radius", "mistake bound"], rows, 2, title)
        yield Paragraph("")
        yield from (Phrases([Styled(f"{name}:", "strong"), *_reason(one)]) for name, one in verdicts.items())
        if any(one.varies for one in verdicts.values()):
            yield from notes("Where a word varies, only its likeliest forms have to beat the others.")


def _geometry(verdict: Representability) -> list[str]:
    found = verdict.separation
    if found is None:
        return ["", "", ""]
    least, most = ("", "") if found.exact else ("≥ ", "≤ ")
    bound = int(found.mistake_bound + 1e-6)
    return [f"{least}{found.margin:.3g}", f"{found.radius:.1f}", f"{most}{bound:,}"]


def _reason(verdict: Representability) -> list[str]:
    if verdict.representable is None:
        return ["undecided in the time.", "Allow more with --time-limit."]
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
