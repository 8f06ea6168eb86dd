"""Why a pattern is hard to learn."""

from __future__ import annotations

from collections.abc import Iterator

from stressdsl.phrases import in_words, some
from stressdsl.report.document import Block, Columns, Paragraph, legend
from stressdsl.report.views.simulation.legends import ACCURACY
from stressdsl.report.views.tableaux import Notation
from stressdsl.report.wording import counted, percent
from stressdsl.simulation.difficulty import PULL_PROBABILITY, Difficulty

WORDS_SHOWN, CONFUSIONS_SHOWN, PULLS_SHOWN = 5, 2, 3
SLIGHT = 0.01  # a share of the error, or of the learners


def difficulty_view(found: Difficulty, notation: Notation = str) -> Iterator[Block]:
    is_easy = all(one.accuracy >= PULL_PROBABILITY for one in found.words)
    lead = f"{found.pattern} is not hard: " if is_easy else ""
    yield Paragraph(
        f"{lead}{found.learners:,} learners of {found.pattern} reach an accuracy of "
        f"{percent(found.accuracy)} after {counted(found.data, 'example')}. The seed is {found.seed}.",
        "strong",
    )
    if is_easy:
        return
    if found.representable is False:
        yield Paragraph(
            "No grammar of these constraints gives it, so more data will not help. `check` says more.",
            "warning",
        )
    rows = [
        [
            one.word,
            notation(one.form),
            percent(one.accuracy),
            percent(one.error_share, 0),
            percent(one.data_share),
            f"{one.times_heard:,.1f}",
        ]
        for one in found.words[:WORDS_SHOWN]
        if one.error_share >= SLIGHT or one is found.words[0]
    ]
    headers = ["word", "form", "accuracy", "share of the error", "share of the data", "times heard"]
    yield Columns(headers, rows, 2, "The words that keep the error")
    yield from legend(ACCURACY)
    yield Paragraph("")
    confusions = [one for one in found.confusions[:CONFUSIONS_SHOWN] if one.share >= SLIGHT]
    for one in confusions:
        yield Paragraph(
            f"{percent(one.share, 0)} of the learners take it for {one.pattern}. The two differ in "
            f"{percent(one.data_share)} of the data."
        )
    if not confusions:
        yield Paragraph("Learners seldom end closer to another of the file's patterns.")
    yield from _pulls(found, notation)


def _pulls(found: Difficulty, notation: Notation) -> Iterator[Block]:
    if not found.pulls:
        return
    rows = [
        [one.word, notation(one.parse), some(one.raised, 3), notation(one.rival), some(one.lowered, 3)]
        for one in found.pulls[:PULLS_SHOWN]
    ]
    headers = ["word", "wanted", "preferred by", "rival", "preferred by"]
    yield Columns(headers, rows, 5, "The constraints that pull against each other")
    yield from legend(
        "These are the best parse of the teacher's form and its best rival, under the learners' average "
        "weights. An error raises the constraints that prefer the first, and lowers those that prefer the "
        "second."
    )
    for name, (raising, lowering) in list(found.torn.items())[:PULLS_SHOWN]:
        up, down = (in_words(words) if len(words) < 4 else some(words, 2) for words in (raising, lowering))
        yield Paragraph(f"{name} is raised by errors on {up}, but lowered by errors on {down}.")
