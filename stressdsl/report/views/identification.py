"""The library's patterns that are nearest to some forms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from stressdsl.analysis.identification import Identification, Match, Question
from stressdsl.phrases import some
from stressdsl.report.document import Block, Columns, Fields, Paragraph, notes
from stressdsl.report.wording import counted

FAILURES_SHOWN, ANSWERS_SHOWN = 3, 12
LANGUAGES_SHOWN, PATTERNS_WITH_LANGUAGES_SHOWN = 8, 5


def identification_view(found: Identification, most: int | None = None) -> Iterator[Block]:
    yield Paragraph(_answer(found), "strong")
    shown = found.matches[:most]
    rows = [
        [_label(one), one.library, f"{len(one.languages) or ''}", f"{one.mismatches:,}", _failures(one)]
        for one in shown
    ]
    title = f"Nearest on {counted(found.word_count, 'word')}"
    left_out = len(found.matches) - len(shown)
    note = f"{left_out:,} more are as near. Give --top {len(found.matches)} to see them." if left_out else ""
    yield Columns(["pattern", "library", "languages", "mismatches", "instead it gives"], rows, 5, title, note)
    yield Paragraph("")
    yield from _nearest_languages(found)
    if found.elicit:
        yield Paragraph(f"To tell the best {found.tied:,} apart, elicit {found.elicit.word}:", "strong")
        yield from _answers(found.elicit)
    elif found.tied > 1:
        yield Paragraph(f"No short word of light and heavy syllables tells the best {found.tied:,} apart.")
    starred = found.elicit and any(found.elicit.on_main_stress.values())
    if starred or any(one.main_stress_only for one in found.matches):
        yield from notes(
            "A star marks languages whose secondary stress was not reported, and is not compared."
        )
    if found.may_lack_secondaries:
        yield from notes(
            "No form has a secondary stress. If they are only unmarked, add --set heard=primary."
        )


def _answer(found: Identification) -> str:
    first = found.matches[0]
    if first.mismatches:
        return (
            f"No pattern in the library fits every word. None is nearer than {first.pattern}, which differs "
            f"in {first.mismatches:,} of {counted(found.word_count, 'word')}."
        )
    if found.tied == 1:
        return f"One pattern in the library fits every word: {first.pattern}."
    return f"{found.tied:,} patterns in the library fit every word."


def _answers(question: Question) -> Iterator[Block]:
    lines = []
    for form, names in question.answers.items():
        starred = question.on_main_stress[form]
        in_full = Counter(names) - Counter(starred)
        lines.append((form, some([*in_full, *(f"{name} *" for name in dict.fromkeys(starred))], 6)))
    yield Fields(lines[:ANSWERS_SHOWN])
    if len(lines) > ANSWERS_SHOWN:
        yield from notes(f"Give --json to see all {len(lines):,} possible answers.")


def _label(match: Match) -> str:
    return match.pattern + (" *" if match.main_stress_only else "")


def _nearest_languages(found: Identification) -> Iterator[Block]:
    real = [one for one in found.matches if one.languages]
    nearest = [one for one in real if one.mismatches == real[0].mismatches]
    if nearest:
        yield Paragraph("The nearest real languages, by pattern:", "strong")
        listed = nearest[:PATTERNS_WITH_LANGUAGES_SHOWN]
        yield Fields([(_label(one), _languages(one)) for one in listed])
        yield from notes(
            "`stressdsl languages NAME` says more about a language, or lists those of a pattern."
        )
        yield Paragraph("")


def _languages(match: Match) -> str:
    """Names such as `Arabic, Cairene` have commas of their own."""
    more = len(match.languages) - LANGUAGES_SHOWN
    return "; ".join(match.languages[:LANGUAGES_SHOWN]) + (f"; and {more:,} more" if more > 0 else "")


def _failures(match: Match) -> str:
    texts = [f"{one.word} {' or '.join(one.predicted) or 'no form'}" for one in match.failures]
    return some(texts, FAILURES_SHOWN)
