"""The languages that a search of the library found."""

from __future__ import annotations

from collections.abc import Iterator

from stressdsl.analysis.language_search import FoundLanguages
from stressdsl.report.document import Block, Code, Columns, Paragraph, notes
from stressdsl.report.wording import counted

MOST_RULES_SHOWN = 4


def languages_view(result: FoundLanguages) -> Iterator[Block]:
    rows = [
        [
            one.language.name + (" *" if one.language.main_stress_only else ""),
            one.language.family or "",
            one.language.code or "",
            one.language.pattern,
            one.library,
        ]
        for one in result.found
    ]
    yield Columns(
        ["language", "family", "code", "pattern", "library"], rows, 5, counted(len(rows), "language")
    )
    if any(language.main_stress_only for language in result.languages):
        yield from notes("* Its secondary stress was not reported, so only its main stress is compared.")
    patterns = {(one.library, one.language.pattern): one for one in result.found}
    if len(patterns) <= MOST_RULES_SHOWN:
        yield from notes(*(f"{one.name}: {one.note}" for one in result.languages if one.note))
        for (library, name), one in patterns.items():
            yield Paragraph("")
            yield Paragraph(f"To study it, write `use {library}` and `patterns {name}`.", "strong")
            yield Paragraph(one.description)
            yield Code(one.rule)
    yield Paragraph("")
    yield from notes(*(f"Source: {citation}" for citation in result.citations))
