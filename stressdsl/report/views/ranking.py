"""Rankings that give a pattern, or why there is none."""

from __future__ import annotations

from collections.abc import Iterator

from stressdsl.analysis.ranking import EXPLAINED, PatternRanking, Rankings
from stressdsl.model.spelling import quote_name
from stressdsl.report.document import Block, Paragraph, Phrases, Styled, legend, notes
from stressdsl.report.views.grid import DETAILED, answers_in, pattern_grid, yes_or_no
from stressdsl.report.wording import listed, params_text, weight_phrases

PARSES_SHOWN = 16


def rankings_view(found: Rankings, everything: bool = False) -> Iterator[Block]:
    every = [(name, params, one) for params, own in found.by_run for name, one in own.items()]
    answers = answers_in(found, "rankable")
    if every:
        yield yes_or_no(answers, "ranking", "gives")
    if len(found.by_run) > 1:
        yield from (pattern_grid("Whether some ranking gives each pattern", answers), Paragraph(""))
        if len(every) > DETAILED and not everything:
            yield from notes("See the rankings and the conflicts with --full or --json.")
            return
    for name, params, one in every:
        yield Paragraph(f"{name}  {params_text(params)}" if len(found.by_run) > 1 else name, "strong")
        yield from _ranked(one, everything or len(every) <= EXPLAINED) if one.rankable else _unranked(one)
    ranked = [one for _, _, one in every if one.rankable]
    if ranked:
        yield from legend("`A >> B` says that A outranks B. Any order within braces gives the pattern.")
    if any(" or " in str(condition) for one in ranked for condition in one.conditions or ()):
        yield from legend("`A or B >> C, D` says that A or B, or each of them, outranks both C and D.")
    if any(one.conditions is None for one in ranked):
        yield from notes("See the necessary conditions with --full, or with `rank --pattern NAME`.")
    if any(one.varies for _, _, one in every):
        yield from legend("Where a word varies, only its likeliest forms have to beat the others.")


def _line(label: str, phrases: list[str]) -> Phrases:
    return Phrases([Styled(label, "muted"), *phrases], indent=2)


def _ranked(found: PatternRanking, detailed: bool) -> Iterator[Block]:
    strata = (", ".join(map(quote_name, stratum)) for stratum in found.strata)
    texts = [f"{{{text}}}" if len(own) > 1 else text for text, own in zip(strata, found.strata, strict=True)]
    yield _line("Ranking:", listed(texts, " >>") or ["no constraint is needed"])
    if detailed:
        parses = [f"{word} {parse}" for word, parse in found.parses.items()]
        more = [f"and {len(parses) - PARSES_SHOWN:,} more"] if len(parses) > PARSES_SHOWN else []
        yield _line("Winners:", listed(parses[:PARSES_SHOWN]) + more)
    if found.conditions is not None:
        yield _line(
            "Any such ranking must have:", listed(list(map(str, found.conditions)), ";") or ["nothing"]
        )
        if not found.dominations_are_complete:
            yield Paragraph(
                "  Time ran out, so more may be necessary. Allow more with --time-limit.", "warning"
            )
        elif found.conditions_are_complete:
            yield Paragraph("  Every ranking that meets these conditions gives the pattern.")
        else:
            yield Paragraph(
                "  No other pair of constraints has a fixed order. But there may be more conditions of the "
                "kind `A or B >> C`."
            )


def _unranked(found: PatternRanking) -> Iterator[Block]:
    if found.rankable is None:
        yield Paragraph("  Undecided in the time. Allow more with --time-limit.", "warning")
        return
    words = listed([f"{word} → {'/'.join(forms)}" for word, forms in found.conflict.items()])
    doubt = [] if found.conflict_is_smallest else ["(time ran out, and fewer words may conflict)"]
    yield Phrases(
        [Styled("No ranking gives all of" if len(words) > 1 else "No ranking gives", "bad"), *words, *doubt],
        2,
    )
    if found.rankable_if_free:
        yield Paragraph("  One that breaks the fixed rankings would.")
    if found.weights is not None:
        yield _line(
            "Weights can:" if found.rankable_if_free else "Only weights can:", weight_phrases(found.weights)
        )
