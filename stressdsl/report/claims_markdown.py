"""Verdicts on claims as the Markdown that `reproduce --out` saves."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from stressdsl.claims.replication import VARIANTS, Finding, Replication
from stressdsl.errors import printable
from stressdsl.report.views.replication import KEY, MARKS, VERDICTS, found, published, tallies, time_taken


def _plain(words: str) -> str:
    """As Markdown that shows these very characters."""
    return re.sub(r"[\\`*_\[\]|~$!]|&(?=[\w#])|<(?! )", r"\\\g<0>", printable(" ".join(words.split())))


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [list(map(_plain, headers)), ["---"] * len(headers), *(list(map(_plain, row)) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def as_markdown(studies: Sequence[Replication], method: str, pictures: Mapping[str, Sequence[str]]) -> str:
    """`pictures` are each study's files, in the order of its drawings."""
    counts = [[name, *map(str, counts.values())] for name, counts in tallies(studies).items()]
    parts = [
        "# Claims and verdicts",
        _plain(f"{method} Took: {time_taken(studies)}."),
        _table(["", *VERDICTS], counts),
        _plain(f"Brackets hold 95% intervals. The variants are {', '.join(VARIANTS)}: {KEY}, · not tried."),
    ]
    for study in studies:
        parts += [f"## {_plain(study.name)}", _plain(study.description.partition("\n")[0]), *_tables(study)]
        for drawing, path in zip(study.drawings, pictures.get(study.name, ()), strict=False):
            parts.append(f"![{_plain(drawing.figure.place)}]({path})")
        parts += [_plain(f"{place} is not drawn: {why}.") for place, why in study.not_drawn.items()]
    return "\n\n".join(filter(None, parts)) + "\n"


def _tables(study: Replication) -> Iterator[str]:
    def variants(finding: Finding) -> str:
        tried = finding.variants
        marks = (MARKS[tried[name].verdict] if name in tried else "·" for name in VARIANTS)
        return " ".join(marks) if tried else ""

    rows = [
        [
            one.place,
            f"{one.says}. {one.note}",
            published(one.judgement),
            "; ".join(filter(None, [found(one.judgement), one.judgement.reason])),
            one.judgement.verdict,
            variants(one),
        ]
        for one in study.findings
    ]
    yield _table(["where", "claim", "paper", "here", "verdict", "variants"], rows)
    readings = [
        [one.place, one.says, name, found(other) or other.reason, other.verdict]
        for one in study.findings
        for name, other in one.readings.items()
    ]
    if readings:
        yield _table(["where", "claim", "reading", "here", "verdict"], readings)
