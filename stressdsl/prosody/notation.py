"""Forms and parses as text: `10200`, `(10)(20)0`, `(σ́σ)(σ̀σ)σ`.

A `+` after a syllable says that it has become heavy, and a `-` that it has become light: `(01+)0`.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from stressdsl.errors import StressError
from stressdsl.prosody.syllables import Role

_ACCENTS = {"0": "", "1": "\u0301", "2": "\u0300"}


MORA_MARKS = {0: "", 1: "+", -1: "-"}
_MORAS = {"+": 1, "-": -1}


def split_form(form: str) -> list[str]:
    """Its syllables: a digit each, with any mark of weight."""
    return re.findall(r".[+-]?", form)


def stresses_of(form: str) -> str:
    """A form without its changes of weight."""
    return form.replace("+", "").replace("-", "")


def form_text(roles: Sequence[Role]) -> str:
    """What is heard of a candidate, as in `010`."""
    return "".join(f"{role.stress}{MORA_MARKS[role.moras]}" for role in roles)


def parse_text(roles: Sequence[Role]) -> str:
    """A candidate with its feet, as in `0(10)`."""
    return "".join(
        f"{'(' * role.opens}{role.stress}{MORA_MARKS[role.moras]}{')' * role.closes}" for role in roles
    )


def read_parse(text: str) -> tuple[Role, ...]:
    """The roles that a parse such as `((10)0)(20)` spells. Raises ValueError with the cause."""
    roles: list[Role] = []
    starts: list[int] = []
    for character in text.replace(" ", ""):
        if character == "(":
            starts.append(len(roles))
        elif character in _ACCENTS:
            roles.append(Role(int(character), len(starts), starts.count(len(roles))))
        elif character in _MORAS and roles and not roles[-1].moras:
            roles[-1] = roles[-1]._replace(moras=_MORAS[character])
        elif character != ")":
            raise ValueError(
                "a parse has only the digits 0, 1, 2, round brackets and a + or - after a digit, "
                f"not `{character}`"
            )
        elif not starts or starts[-1] == len(roles):
            raise ValueError("there is a `)` with no `(` before it")
        else:
            start = starts.pop()
            roles[-1] = roles[-1]._replace(closes=roles[-1].closes + 1)
            if not starts and any(role.depth > 1 for role in roles[start:]):
                roles[start:] = [role._replace(adjunct=role.depth == 1) for role in roles[start:]]
    if starts:
        raise ValueError("a `(` is never closed")
    return tuple(roles)


def with_accents(parse: str, word: Sequence[str] | None = None) -> str:
    """A form or parse with acute and grave accents, on σ or on the word's own letters."""
    letters = iter(word or "σ" * len(parse))
    return "".join(next(letters) + _ACCENTS[mark] if mark in _ACCENTS else mark for mark in parse)


def in_digits(parse: str) -> str:
    """A form or parse written with σ́, σ̀ and σ, in digits. One in digits stays as it is."""
    decomposed = unicodedata.normalize("NFD", parse)
    return decomposed.replace("σ\u0301", "1").replace("σ\u0300", "2").replace("σ", "0")


def roles_of(parse: str) -> tuple[Role, ...]:
    """Of a parse as a user types it, in digits or with accents. Raises StressError."""
    try:
        return read_parse(in_digits(parse))
    except ValueError as error:
        raise StressError(f"`{parse}` is not a parse: {error}", hint="For example: (10)(20)0") from None
