"""What a word of the language, or a name in a text, means."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from stressdsl.api.workspace.vocabulary import Definition
from stressdsl.editor import glossary
from stressdsl.language.syntax.errors import example_of
from stressdsl.language.syntax.parser import source_of
from stressdsl.language.syntax.tokens import statement_in_progress, tokenize
from stressdsl.model.records import EVERY_SETTING as SETTINGS


@dataclass(frozen=True)
class Meaning:
    code: str  # a definition or an example; may be empty
    description: str


def meanings(word: str, definitions: Sequence[Definition]) -> list[Meaning]:
    """Every sense of the word, wherever it may stand."""
    found = _of_name(word, definitions) or _of_keyword(word.lower())
    for block, settings in SETTINGS.items():
        if word in settings:
            found.append(Meaning("", f"In `{block}`: {settings[word].help}"))
    return found


def hover(text: str, offset: int, definitions: Sequence[Definition]) -> tuple[range, list[Meaning]] | None:
    """The extent of the word at this place in the text, and what it means there."""
    tokens = tokenize(text[: (text + "\n").find("\n", offset)], text.rfind("\n", 0, offset) + 1)
    found = next((token for token in tokens if token.start <= offset < token.end), None)
    if found is None or found.kind not in ("NAME", "QUOTED"):
        return None
    word = source_of(found.strip("\"“”„'‘’")).text
    before: Sequence[str] = statement_in_progress(text[: found.start])
    settings = SETTINGS.get(before[0] if before else "", {})
    if word in settings and text[found.end :].lstrip().startswith("="):
        senses = [Meaning("", settings[word].help)]
    elif word in glossary.CLASSES and before.count("[") > before.count("]"):
        senses = [Meaning("", glossary.CLASSES[word])]
    else:
        senses = _of_name(word, definitions) or _of_keyword(word) or meanings(word, [])
    return (range(found.start, found.end), senses) if senses else None


def _of_name(name: str, definitions: Sequence[Definition]) -> list[Meaning]:
    named = [one for one in definitions if name in (one.name, f"{one.library}.{one.name}")]
    own = [one for one in named if not one.library]
    return [
        Meaning(
            one.statement.span.text,
            f"{one.comment} From {one.library}.".strip() if one.library else one.comment,
        )
        for one in own or named
    ]


def _of_keyword(word: str) -> list[Meaning]:
    if word in glossary.STATEMENTS:
        return [Meaning(example_of(word) or "", glossary.STATEMENTS[word])]
    description = (glossary.CLASSES | glossary.VALUES | glossary.KEYWORDS).get(word)
    return [Meaning("", description)] if description else []
