"""The patterns that a theory generates and that no observed language has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stressdsl.analysis.typology.overgeneration import NearPattern, Unobserved
from stressdsl.analysis.typology.scores import TheoryScore
from stressdsl.report.document import Block, Columns, Paragraph, legend
from stressdsl.report.views.tableaux import Notation
from stressdsl.report.wording import clipped, counted, in_table

TIES_SHOWN = 4
NAME_WIDTH, EXAMPLE_WIDTH = 28, 74


def tied_text(forms: Sequence[str], notation: Notation, most: int = TIES_SHOWN, count: int = 0) -> str:
    """`count` is how many there are, if the `forms` are only the first few."""
    hidden = max(count, len(forms)) - most
    more = [f"{hidden:,} more"] if hidden > 0 else []
    return " or ".join([*map(notation, forms[:most]), *more]) or "no form"


def _difference(language: Unobserved, group: NearPattern, notation: Notation, words: int, ties: int) -> str:
    parts = [
        f"{word} is {tied_text(forms, notation, ties)}, not {tied_text(group.forms[word], notation, ties)}"
        for word, forms in list(language.forms.items())[:words]
    ]
    more = language.differing_words - len(parts)
    return "; ".join(parts) + (f"; and {counted(more, 'more word')}" if more else "")


def by_nearest_pattern(groups: Sequence[NearPattern], notation: Notation, most: int) -> Iterator[Block]:
    """A row for each group, of which the terminal shows so many."""
    if not groups:
        return
    rows = [
        [
            clipped(group.pattern, NAME_WIDTH),
            f"{len(group.languages):,}",
            clipped(_difference(group.languages[0], group, notation, 1, 2), EXAMPLE_WIDTH),
        ]
        for group in groups
    ]
    headers = ["most like", "patterns", "how the closest of them differs"]
    yield Columns(headers, rows, len(headers), rest=in_table("overgenerated"), most_rows=most)
    yield from legend(
        "Each overgenerated pattern is counted under the observed pattern that it is most like."
    )


def one_by_one(groups: Sequence[NearPattern], notation: Notation) -> Iterator[Block]:
    rows = [
        [group.pattern, one.name, _difference(one, group, notation, len(one.forms), TIES_SHOWN)]
        for group in groups
        for one in group.languages
    ]
    if rows:
        yield Columns(["most like", "name", "where it differs"], rows, 3, "Every overgenerated pattern")


def overgeneration_view(score: TheoryScore, subject: str, notation: Notation, most: int) -> Iterator[Block]:
    """`subject` begins the sentence, with its verb."""
    if score.overgenerated is None:
        return
    count, every = score.overgenerated_count, counted(score.overt_count or 0, "stress pattern")
    verb, them = ("is", "it") if count == 1 else ("are", "them")
    which = f"of which {count:,} {verb} overgenerated: no observed language has {them}"
    yield Paragraph("")
    yield Paragraph(f"{subject} {every}, {which if count else 'and overgenerate none'}.", "strong")
    yield from by_nearest_pattern(score.overgenerated, notation, most)
