"""Columns of tableaux that only label their rows, with words or with running numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from stressdsl.formats.tables.delimited import is_spreadsheet_error, looks_like_violations

_NUMBER_WORD = "#|no|nr|num|number|id|index"
_NUMBERS_SOMETHING = re.compile(
    rf"(cand|candidate|output|input|item|tab|tableau|row|line)({_NUMBER_WORD})|row|unnamed\d+"
)
# Each of these could also name a constraint, as `Id` does.
_MAY_NUMBER = re.compile(rf"{_NUMBER_WORD}|n|x|\d*|item|line|tableau")
# Ways of marking a violation that are not read. Taking them for words would lose a constraint.
_MARK = re.compile(r"(?i)x+|y|n|yes|no|true|false|na|nan|inf|none|null|ok")
_LONG_RUN = 6  # rows: no constraint is violated once more by each of so many candidates, across inputs


def has_violations(cells: Sequence[str]) -> bool:
    return any(map(looks_like_violations, set(cells)))


def is_text(cells: Sequence[str]) -> bool:
    """Whether there is something in the cells, and never a number or a star."""
    filled = [cell for cell in set(cells) if cell not in ("", "NA") and not is_spreadsheet_error(cell)]
    return bool(filled) and not has_violations(filled)


def is_words(cells: Sequence[str]) -> bool:
    """Whether the cells are text that cannot be another way to mark violations, such as `x` or `W`."""

    def is_word(cell: str) -> bool:
        letters = sum(map(str.isalpha, cell))
        return letters > 1 and not (_MARK.fullmatch(cell) or is_spreadsheet_error(cell))

    return is_text(cells) and any(map(is_word, set(cells)))


def says_numbering(heading: str) -> bool:
    """As in `Cand#` or `row number`."""
    return bool(_NUMBERS_SOMETHING.fullmatch(_plain(heading)))


def may_say_numbering(heading: str) -> bool:
    return bool(_MAY_NUMBER.fullmatch(_plain(heading)))


def is_number_word(heading: str) -> bool:
    """As in `No.` or `#`. Among constraints, `Id` is Ident."""
    return bool(re.fullmatch(_NUMBER_WORD, _plain(heading))) and _plain(heading) != "id"


def _plain(heading: str) -> str:
    return re.sub(r"[\s._:()-]", "", heading.lower())


def numbers_rows(cells: Sequence[str], fewest: int = _LONG_RUN) -> bool:
    """Whether the cells count up from 0 or 1 without a break, for at least so many rows."""
    first = 0 if cells and cells[0] == "0" else 1
    return len(cells) >= fewest and all(cell == str(number) for number, cell in enumerate(cells, first))


def numbers_candidates(cells: Sequence[str]) -> bool:
    """Whether the cells count up from 1, perhaps afresh in each tableau, or run 1.1, 1.2, 2.1."""
    matches = [re.fullmatch(r"(?:(\d{1,9})[.,])?(\d{1,9})", cell) for cell in cells]
    numbers = [(int(match[1] or 0), int(match[2])) for match in matches if match]
    if len(numbers) < len(cells) or not any(candidate == 2 for _, candidate in numbers):
        return False
    return numbers[0] in ((0, 1), (1, 1)) and all(
        following in ((tableau, candidate + 1), (tableau + 1 if tableau else 0, 1))
        for (tableau, candidate), following in pairwise(numbers)
    )
