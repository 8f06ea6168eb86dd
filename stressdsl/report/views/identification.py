"""The library's patterns that are nearest to some forms."""

from __future__ import annotations

from collections.abc import Iterator

from stressdsl.analysis.identification import Identification, Match
from stressdsl.phrases import some
from stressdsl.report.document import Block, Columns, Fields, Paragraph, notes
from stressdsl.report.wording import counted

FAILURES_SHOWN = 3


def identification_view(found: Identification) -> Iterator[Block]:
    rows = [[one.pattern, one.library, f"{one.mismatches:,}", _failures(one)] for one in found.matches]
    title = f"Nearest on {counted(found.word_count, 'word')}"
    yield Columns(["pattern", "library", "mismatches", "instead it gives"], rows, 4, title)
    yield Paragraph("")
    if found.elicit:
        yield Paragraph(f"To tell the best {found.tied:,} apart, elicit {found.elicit.word}:", "strong")
        yield Fields([(form, some(names, 6)) for form, names in found.elicit.answers.items()])
    elif found.tied > 1:
        yield Paragraph(f"No short word of light and heavy syllables tells the best {found.tied:,} apart.")
    if found.may_lack_secondaries:
        yield from notes(
            "No form has a secondary stress. If they are only unmarked, add --set heard=primary."
        )


def _failures(match: Match) -> str:
    texts = [f"{one.word} {' ~ '.join(one.predicted) or 'no form'}" for one in match.failures]
    return some(texts, FAILURES_SHOWN)
