"""The languages that learners end with."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from stressdsl.report.document import Block, Cell, Columns, legend
from stressdsl.report.views.simulation.remarks import marked
from stressdsl.report.wording import in_table, stacked_share
from stressdsl.simulation.results import Outcome, Run

_ROWS = 16  # in all, but at least one for each teacher
_WORDS = 7


def outcomes_view(
    run: Run, by_teacher: Mapping[str, Sequence[Outcome]], title: str, table: str
) -> list[Block]:
    """Among many words, it shows those on which a teacher's outcomes differ most."""
    each = max(1, _ROWS // len(by_teacher))
    shown = {
        name: [one for one in own[:each] if one is own[0] or one.share.value >= 0.005]
        for name, own in by_teacher.items()
    }
    variety = {
        word: sum(len({one.forms[word] for one in own}) for own in shown.values()) for word in run.words
    }
    telling = set(sorted(run.words, key=lambda word: -variety[word])[:_WORDS])
    words = [word for word in run.words if word in telling]
    rows: list[list[Cell]] = []
    for teacher, outcomes in shown.items():
        for one in outcomes:
            share = stacked_share(one.share)
            names = [marked(run, teacher) if one is outcomes[0] else "", _name(run, one)]
            rows.append([*names, "yes" if one.attested else "", *(one.forms[word] for word in words), share])
    note = f"These are {len(words)} of the {len(run.words):,} words." if len(words) < len(run.words) else ""
    headers = ["teacher", "outcome", "attested", *words, "share"]
    return [
        Columns(headers, rows, len(headers) - 1, title, note, rest=in_table(table)),
        *legend(
            "An outcome is a learner's likeliest form of each word. If it is none of the file's patterns, "
            "it is named after a pattern of the bundled library that has those forms. It is attested if a "
            "real language is known to have them."
        ),
    ]


def _name(run: Run, outcome: Outcome) -> str:
    if outcome.name is None:
        return "(no name)"
    return outcome.name if outcome.name in run.patterns else f"{outcome.name} (library)"
