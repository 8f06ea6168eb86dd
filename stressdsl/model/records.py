"""The settings of `language` and `source`, and how those records are written in a file."""

from __future__ import annotations

from collections.abc import Mapping

from stressdsl.model.catalogue import AttestedLanguage, Citation
from stressdsl.model.setting_kinds import ValueKind, choice
from stressdsl.model.settings import SETTINGS, Setting
from stressdsl.model.spelling import quote_name, quote_text

_ROWS = {
    "language": [
        Setting("pattern", "The pattern that the language has.", kind=ValueKind(names=("pattern",))),
        Setting("family", "Its family. Leave this out for an isolate, or if the family is not known."),
        Setting("code", "Its code in Ethnologue."),
        Setting(
            "source", "The `source` that reports it, or a list of them.", kind=ValueKind(names=("source",))
        ),
        Setting(
            "secondary",
            "With `unreported`, only the language's main stress is compared.",
            "reported",
            choice(reported=False, unreported=True),
        ),
        Setting("note", "A remark on the language, in quotes."),
    ],
    "source": [
        Setting("authors", "Who wrote the work, in quotes."),
        Setting("year", "When it appeared."),
        Setting("title", "Its title, in quotes."),
        Setting("published", "Where it appeared, in quotes."),
    ],
}
RECORD_SETTINGS = {block: {row.name: row for row in rows} for block, rows in _ROWS.items()}
EVERY_SETTING = SETTINGS | RECORD_SETTINGS  # by the keyword of its block


def _statement(keyword: str, name: str, settings: Mapping[str, object]) -> str:
    given = "; ".join(f"{key} = {value}" for key, value in settings.items() if value)
    return f"{keyword} {quote_name(name)} {{ {given} }}"


def _text(text: str | None) -> str | None:
    return text and quote_text(text)


def citation_text(citation: Citation) -> str:
    """The citation as a declaration."""
    settings = {
        "authors": _text(citation.authors),
        "year": citation.year,
        "title": _text(citation.title),
        "published": _text(citation.published),
    }
    return _statement("source", citation.name, settings)


def language_text(language: AttestedLanguage) -> str:
    """The language as a declaration."""
    sources = ", ".join(quote_name(source.name) for source in language.sources)
    settings = {
        "pattern": quote_name(language.pattern),
        "family": _text(language.family),
        "code": _text(language.code),
        "source": sources and f"{{{sources}}}",
        "secondary": language.main_stress_only and "unreported",
        "note": _text(language.note),
    }
    return _statement("language", language.name, settings)
