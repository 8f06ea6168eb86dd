"""Names, numbers and lists as a `.stress` file writes them."""

from __future__ import annotations

import re
from collections.abc import Iterable

WIDTH = 100
# A name that is one of these is printed in quotes. A test holds the list to the grammar's.
KEYWORDS = frozenset(
    """
    align always and as at by claim class compare con constraint constraints counts degenerate else
    except extrametrical feet figure foot forms from gen grammar group if in learner lengthen like
    mishear ngrams of or param pattern patterns primary reading remove require secondaries secondary
    shorten skipping study subsets sweep syllable syllables table tableau tableaux teachers times unless
    use when window winners with within words
    """.split()  # noqa: SIM905
)


def quote_name(name: str) -> str:
    """The name as it must be written in a file."""
    if re.fullmatch(r"[^\W\d]\w*", name) and name.lower() not in KEYWORDS and name != "_":
        return name
    return quote_text(name)


def quote_text(text: str) -> str:
    return '"' + re.sub(r'["“”\\]', r"\\\g<0>", text).replace("\r", "\n").replace("\n", "\\n") + '"'


def number_text(number: float) -> str:
    """The shortest text that reads back as the number."""
    return str(int(number)) if number == int(number) and abs(number) < 1e15 else repr(float(number))


def braced(entries: Iterable[str], indent: str = "") -> str:
    """A list on one line if it fits, and otherwise filled over several."""
    lines = [""]
    for entry in entries:
        if lines[-1] and len(indent + lines[-1] + entry) > WIDTH - 10:
            lines.append("")
        lines[-1] += f" {entry},"
    if len(lines) == 1:
        return "{" + lines[0].rstrip(",") + " }"
    return "{\n" + "".join(f"{indent} {line}\n" for line in lines) + indent + "}"
